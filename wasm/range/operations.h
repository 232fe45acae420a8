// The jobs of range proofs, whose subject is a vector_scheme. Each list ends with an entry whose
// name is NULL.
#pragma once

#include "proofs/vectors.h"

// What every range proof needs beside vector_operations: the argument's prover, and batches.
extern const operation argument_operations[];
// The aggregate proof about ciphertexts.
extern const operation aggregate_operations[];
// With key_operations, these let a sender encrypt without ElGamal's own module.
extern const operation encryption_operations[];
