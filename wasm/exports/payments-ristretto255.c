#include "exports/module.h"
#include "groups/ristretto255/ristretto255.h"
#include "payments/operations.h"

const module_definition this_module = {
    .subject =
        &(const vector_scheme){{&ristretto255, BALANCE_WIDTH}, shape_hash_ristretto255, NULL},
    .operation_lists = {tuple_operations, vector_operations, argument_operations,
                        payment_operations},
};
