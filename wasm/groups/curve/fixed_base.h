// Fixed-base multiplication by signed windows. Row i of a table holds 1 to 32 times 2^(6i) * base,
// so a product is one signed entry from each row, with no doubling. Contracts are in
// groups/group.h.
#pragma once

#include "groups/curve/affine.h"
#include "groups/group.h"

enum { ROW_BITS = 6, ROW_ENTRIES = 1 << (ROW_BITS - 1), ROWS = (256 / ROW_BITS) + 1 };

typedef struct {
  affine rows[ROWS][ROW_ENTRIES];
} fixed_table;

void curve_build_table(void *table, const element *base, arena scratch);
void curve_multiply_fixed(element *out, const fixed_sum *sums, size_t count, arena scratch);
