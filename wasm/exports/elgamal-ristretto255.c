#include "exports/module.h"
#include "groups/ristretto255/ristretto255.h"
#include "proofs/operations.h"
#include "schemes/elgamal/elgamal.h"
#include "schemes/keys.h"

const module_definition this_module = {
    .subject = &(const tuple_scheme){&ristretto255, ELGAMAL_WIDTH},
    .operation_lists = {tuple_operations, key_operations, elgamal_operations, proof_operations},
};
