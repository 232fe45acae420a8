#include "exports/module.h"
#include "groups/secp256k1/comb.h"
#include "groups/secp256k1/secp256k1.h"
#include "joint/elementwise.h"
#include "joint/shuffle.h"
#include "proofs/vectors.h"
#include "schemes/elgamal/elgamal.h"
#include "schemes/keys.h"

const module_definition this_module = {
    .subject = &(
        const vector_scheme){{&secp256k1, ELGAMAL_WIDTH}, shape_hash_secp256k1, secp256k1_comb_sum},
    .operation_lists = {key_operations, vector_operations, shuffle_operations,
                        elementwise_operations},
};
