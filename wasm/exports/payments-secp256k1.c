#include "exports/module.h"
#include "groups/secp256k1/secp256k1.h"
#include "payments/operations.h"

const module_definition this_module = {
    .subject = &(const payment_scheme){{&secp256k1, BALANCE_WIDTH}, shape_hash_secp256k1},
    .operation_lists = {tuple_operations, payment_operations},
};
