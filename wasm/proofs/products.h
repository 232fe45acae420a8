// Lists of k * base + l * G for secret k and l, which is all that provers and trustees compute.
// Constant-time in k and l.
#pragma once

#include "base/job.h"
#include "groups/group.h"

typedef struct {
  const void *table;   // of the base, or NULL
  const uint8_t *base; // in the compact form; read only if there is no table, and no `decoded`
  const element *decoded;
  const uint32_t *k;
  const uint32_t *l; // or NULL; if it is given, k must be uniform, as multiply_fixed says
  unsigned l_bits;   // its bound, as in `integers`
  uint8_t *out;      // in the compact form
} product;

// Fails if a base does not decode.
status products_compute(const group *g, const void *generator_table, const product *list,
                        size_t count, arena scratch);
