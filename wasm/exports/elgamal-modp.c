#include "exports/module.h"
#include "groups/modp/modp.h"
#include "proofs/operations.h"
#include "schemes/elgamal/elgamal.h"
#include "schemes/keys.h"

const module_definition this_module = {
    .subject = &(const tuple_scheme){&modp, ELGAMAL_WIDTH},
    .operation_lists = {modp_operations, wide_tuple_operations, key_operations,
                        wide_elgamal_operations, wide_proof_operations},
};
