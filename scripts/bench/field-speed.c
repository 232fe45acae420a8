// A module for the benchmark alone, which times secp256k1's field products. Unlike the tests' probe
// it is built without BLINDSUM_CHECKED, whose assertions would slow them.
#include "exports/module.h"
#include "groups/curve/field.h"

// Chains that do not wait for each other, so that the time is that of throughput, not of latency.
enum { CHAINS = 4 };

// out = a * b^rounds in each lane of each chain, by CHAINS * rounds calls of the kernel
#define PRODUCTS(kernel, width, work)                                                              \
  const uint32_t rounds = *(const uint32_t *)chunk_input(work, 0);                                 \
  kernel chains[CHAINS], factor;                                                                   \
  field_broadcast(&factor, chunk_input(work, 2));                                                  \
  for (size_t i = 0; i < CHAINS; i++) {                                                            \
    field_broadcast(&chains[i], chunk_input(work, 1));                                             \
  }                                                                                                \
  for (uint32_t round = 0; round < rounds; round++) {                                              \
    for (size_t i = 0; i < CHAINS; i++) {                                                          \
      field_mul(&chains[i], &chains[i], &factor);                                                  \
    }                                                                                              \
  }                                                                                                \
  for (size_t i = 0; i < CHAINS; i++) {                                                            \
    field_store((u256 *)chunk_output(work) + (i * (width)), &chains[i]);                           \
  }

// (rounds, a, b) -> CHAINS elements
static status serial_products(chunk *work) {
  PRODUCTS(fe, 1, work)
  return STATUS_OK;
}

// (rounds, a, b) -> CHAINS * LANES elements
static status lane_products(chunk *work) {
  PRODUCTS(lanes, LANES, work)
  return STATUS_OK;
}

static const operation speed_operations[] = {
    {"serial_products", 1, serial_products, DETERMINISTIC},
    {"lane_products", 1, lane_products, DETERMINISTIC},
    {0},
};

const module_definition this_module = {.operation_lists = {speed_operations}};
