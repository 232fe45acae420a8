#include <string.h>

#include "exports/module.h"
#include "groups/secp256k1/secp256k1.h"
#include "payments/operations.h"

// Turns a hash into a candidate encoding: the hash is x, and y is even.
static void shape_hash(uint8_t *out, const uint8_t hash[SHA256_BYTES]) {
  out[0] = 2;
  memcpy(&out[1], hash, SHA256_BYTES);
}

const module_definition this_module = {
    .subject = &(const payment_scheme){{&secp256k1, BALANCE_WIDTH}, shape_hash},
    .operation_lists = {tuple_operations, payment_operations},
};
