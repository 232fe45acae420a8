#include "exports/module.h"
#include "groups/ristretto255/ristretto255.h"
#include "payments/operations.h"

const module_definition this_module = {
    .subject = &(const payment_scheme){{&ristretto255, BALANCE_WIDTH}, shape_hash_ristretto255},
    .operation_lists = {tuple_operations, payment_operations},
};
