#include "exports/module.h"
#include "groups/secp256k1/secp256k1.h"
#include "proofs/operations.h"
#include "schemes/elgamal/elgamal.h"
#include "schemes/elgamal/secp256k1_blocks.h"
#include "schemes/keys.h"

const module_definition this_module = {
    .subject = &(const tuple_scheme){&secp256k1, ELGAMAL_WIDTH},
    .operation_lists = {tuple_operations, key_operations, elgamal_operations, proof_operations,
                        secp256k1_operations},
};
