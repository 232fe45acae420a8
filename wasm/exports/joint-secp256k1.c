#include "exports/module.h"
#include "groups/secp256k1/secp256k1.h"
#include "joint/elementwise.h"
#include "joint/shuffle.h"
#include "joint/vectors.h"
#include "schemes/elgamal/elgamal.h"
#include "schemes/keys.h"

const module_definition this_module = {
    .subject = &(const tuple_scheme){&secp256k1, ELGAMAL_WIDTH},
    .operation_lists = {key_operations, vector_operations, shuffle_operations,
                        elementwise_operations},
};
