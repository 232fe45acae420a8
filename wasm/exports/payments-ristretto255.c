#include <string.h>

#include "exports/module.h"
#include "groups/ristretto255/ristretto255.h"
#include "payments/operations.h"

// Turns a hash into a candidate encoding, which must be even and below 2^255.
static void shape_hash(uint8_t *out, const uint8_t hash[SHA256_BYTES]) {
  memcpy(out, hash, SHA256_BYTES);
  out[0] &= 0xfe;
  out[SHA256_BYTES - 1] &= 0x7f;
}

const module_definition this_module = {
    .subject = &(const payment_scheme){{&ristretto255, BALANCE_WIDTH}, shape_hash},
    .operation_lists = {tuple_operations, payment_operations},
};
