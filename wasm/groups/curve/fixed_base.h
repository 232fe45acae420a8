// Fixed-base multiplication by signed windows. Row i of a table holds 1 to 32 times 2^(6i) * base,
// so a product is one signed entry from each row, with no doubling. Contracts are in
// groups/group.h.
#pragma once

#include "base/simd.h"
#include "groups/curve/affine.h"
#include "groups/group.h"

enum { ROW_BITS = 6, ROW_ENTRIES = 1 << (ROW_BITS - 1), ROWS = (256 / ROW_BITS) + 1 };

typedef struct {
  affine rows[ROWS][ROW_ENTRIES];
} fixed_table;

// row[|digit| - 1] with the digit's sign, reading the whole row whatever the digit. Zero gives the
// identity.
static inline void row_look_up(affine *out, const affine row[ROW_ENTRIES], int32_t digit) {
  const mask negative = mask_is_negative(digit);
  const uint32_t absolute = mask_negate(negative, (uint32_t)digit);
  u32x4 found[4] = {0}, place = {0};
  _Pragma("clang loop unroll_count(2)") for (size_t i = 0; i < ROW_ENTRIES; i++) {
    place += 1;
    const u32x4 chosen = simd_is_equal(place, (u32x4){absolute, absolute, absolute, absolute});
    UNROLLED for (size_t part = 0; part < 4; part++) {
      found[part] |= simd_load((const uint8_t *)&row[i] + (16 * part)) & chosen;
    }
  }
  memcpy(out, found, sizeof *out);
  affine_negate_if(out, negative);
}

void curve_build_table(void *table, const element *base, arena scratch);
void curve_multiply_fixed(element *out, const fixed_sum *sums, size_t count, arena scratch);
