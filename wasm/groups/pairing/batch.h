// The functions of groups/group.h, for any of the three laws. Each lane takes an item of a batch,
// except in a fixed sum, whose summands are spread over the lanes. All are constant-time.
#pragma once

#include "groups/pairing/law.h"

// A table has the multiples 1 to 2^(ROW_BITS - 1) of 2^(ROW_BITS * row) times its base, as values
// with a row in each lane.
enum {
  PAIRING_ORDER_BITS = 255,
  BATCH_ROW_BITS = 5,
  BATCH_ROW_ENTRIES = 1 << (BATCH_ROW_BITS - 1),
  BATCH_ROWS = (PAIRING_ORDER_BITS / BATCH_ROW_BITS) + 1,
  BATCH_TABLE_VALUES = BATCH_ROWS / FP_LANES * BATCH_ROW_ENTRIES,
};

// Unless `is_trusted`, it checks that each element is in the subgroup of order r.
size_t batch_decode(const law *l, fp_stored *out, const encoding *in, size_t count, bool is_trusted,
                    arena scratch);
void batch_negate(const law *l, fp_stored *out, const fp_stored *in, size_t count, arena scratch);
void batch_add(const law *l, fp_stored *out, const fp_stored *a, const fp_stored *b, size_t count,
               arena scratch);
void batch_sum(const law *l, fp_stored *out, const fp_stored *in, size_t count, arena scratch);
void batch_multiply(const law *l, fp_stored *out, const fp_stored *in, integers k, size_t count,
                    arena scratch);
void batch_dot(const law *l, fp_stored *out, const fp_stored *in, integers k, size_t count,
               arena scratch);
void batch_build_table(const law *l, fp *table, const fp_stored *base, arena scratch);
void batch_multiply_fixed(const law *l, fp_stored *out, const fixed_sum *sums, size_t count,
                          arena scratch);

// out[i] = (i + 1) * base for i < count, a multiple of FP_LANES.
void batch_multiples(const law *l, fp_stored *out, const fp_stored *base, size_t count,
                     arena scratch);
