// The jobs of exponential ElGamal, whose subject is a tuple_scheme of width ELGAMAL_WIDTH.
#pragma once

#include "schemes/tuple.h"

enum { ELGAMAL_WIDTH = 2 };

// Each list ends with an entry whose name is NULL.
extern const operation elgamal_operations[];
// The jobs for elements of thousands of bits, which have smaller chunks and `spend_zero`.
extern const operation wide_elgamal_operations[];
