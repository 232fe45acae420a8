#include "exports/module.h"
#include "groups/secp256k1/secp256k1.h"
#include "linear/operations.h"
#include "schemes/elgamal/elgamal.h"

const module_definition this_module = {
    .subject = &(const linear_scheme){{&secp256k1, ELGAMAL_WIDTH}, secp256k1_horner_vartime},
    .operation_lists = {linear_operations},
};
