#include "exports/module.h"
#include "groups/ristretto255/ristretto255.h"
#include "linear/operations.h"
#include "schemes/elgamal/elgamal.h"

const module_definition this_module = {
    .subject = &(const linear_scheme){{&ristretto255, ELGAMAL_WIDTH}, ristretto255_horner_vartime},
    .operation_lists = {linear_operations},
};
