#include "exports/module.h"
#include "groups/secp256k1/comb.h"
#include "groups/secp256k1/secp256k1.h"
#include "range/operations.h"
#include "schemes/elgamal/elgamal.h"
#include "schemes/keys.h"

const module_definition this_module = {
    .subject = &(
        const vector_scheme){{&secp256k1, ELGAMAL_WIDTH}, shape_hash_secp256k1, secp256k1_comb_sum},
    .operation_lists = {vector_operations, argument_operations, aggregate_operations,
                        key_operations, encryption_operations},
};
