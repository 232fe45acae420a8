#include "exports/module.h"
#include "groups/ristretto255/ristretto255.h"
#include "range/operations.h"
#include "schemes/elgamal/elgamal.h"
#include "schemes/keys.h"

const module_definition this_module = {
    .subject =
        &(const vector_scheme){{&ristretto255, ELGAMAL_WIDTH}, shape_hash_ristretto255, NULL},
    .operation_lists = {vector_operations, argument_operations, aggregate_operations,
                        key_operations, encryption_operations},
};
