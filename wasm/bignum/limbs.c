#include "bignum/limbs.h"

#include "base/simd.h"

#ifdef BLINDSUM_SIMD

enum { VECTORS = BLOCK_COLUMNS / 4, MAX_ROWS = 120, LIMB_MASK = (1 << LIMB_BITS) - 1 };

_Static_assert((int64_t)MAX_ROWS * LIMB_BOUND * LIMB_BOUND < INT32_MAX, "a lane cannot overflow");

// Lanes move up by one, and the last of `below` comes in.
ALWAYS_INLINE i32x4 shift_in(i32x4 below, i32x4 lanes) {
  return __builtin_shufflevector(below, lanes, 3, 4, 5, 6);
}

ALWAYS_INLINE i16x8 broadcast_pair(const int16_t *a) {
  uint32_t pair = 0;
  __builtin_memcpy(&pair, a, sizeof pair);
  return (i16x8)(u32x4){pair, pair, pair, pair};
}

void limbs_lay_out(limb_pair *out, const int16_t *b, size_t n) {
  UNROLLED for (size_t j = 0; j < PAIR_MARGIN; j += 4) {
    simd_store(out + j, (u32x4){0});
    simd_store(out + PAIR_MARGIN + n + 8 + j, (u32x4){0});
  }
  i16x8 below = {0};
  for (size_t j = 0; j <= n; j += 8) {
    const i16x8 own = j < n ? (i16x8)simd_load(b + j) : (i16x8){0};
    const i16x8 previous = __builtin_shufflevector(below, own, 7, 8, 9, 10, 11, 12, 13, 14);
    limb_pair *to = out + PAIR_MARGIN + j;
    simd_store(to, (u32x4)__builtin_shufflevector(own, previous, 0, 8, 1, 9, 2, 10, 3, 11));
    simd_store(to + 4, (u32x4)__builtin_shufflevector(own, previous, 4, 12, 5, 13, 6, 14, 7, 15));
    below = own;
  }
}

// Adds rows 0, 1, 4 and 5 of every eight. Rows that are four apart read the same vectors of pairs,
// one place apart, so this takes seven loads for eight products and still fits the registers.
// `pairs` is what row 4 needs for the first column.
ALWAYS_INLINE void add_half_the_rows(i32x4 sums[VECTORS], const int16_t *a, const limb_pair *pairs,
                                     size_t rows) {
  const int16_t *end = a + rows;
  _Pragma("clang loop unroll(disable)") do {
    const i16x8 near = broadcast_pair(a);
    const i16x8 far = broadcast_pair(a + 4);
    UNROLLED for (size_t v = 0; v < VECTORS; v++) {
      sums[v] += simd_barrier(simd_dot(far, (i16x8)simd_load(pairs + (4 * v))) +
                              simd_dot(near, (i16x8)simd_load(pairs + (4 * (v + 1)))));
    }
    a += 8;
    pairs -= 8;
  }
  while (a != end)
    ;
}

// columns += sums * 2^doublings, loosely.
ALWAYS_INLINE void store_sums(int32_t *columns, const i32x4 sums[VECTORS], int doublings) {
  i32x4 below = {0};
  UNROLLED for (size_t v = 0; v <= VECTORS; v++) {
    const i32x4 sum = v < VECTORS ? sums[v] : (i32x4){0};
    const i32x4 carries = sum >> LIMB_BITS;
    const u32x4 loose = (u32x4)((sum & LIMB_MASK) + shift_in(below, carries));
    simd_store(columns + (4 * v), simd_load(columns + (4 * v)) + (loose << doublings));
    below = carries;
  }
}

// Adds the rows from `row` to `end` - 1, both multiples of 8, to the block at `column`.
ALWAYS_INLINE void add_block(int32_t *columns, size_t column, const int16_t *a, const limb_pair *b,
                             size_t row, size_t end, int doublings) {
  for (; row < end; row += MAX_ROWS) {
    const size_t rows = MIN(end - row, MAX_ROWS);
    const limb_pair *pairs = b + (PAIR_MARGIN + column - row - 4);
    i32x4 sums[VECTORS] = {0};
    add_half_the_rows(sums, a + row, pairs, rows);
    add_half_the_rows(sums, a + row + 2, pairs - 2, rows);
    store_sums(columns + column, sums, doublings);
  }
}

static size_t first_row(size_t column, size_t n) { return column > n ? column - n : 0; }

void limbs_add_product(int32_t *columns, const int16_t *a, const limb_pair *b, size_t n,
                       size_t first, size_t end) {
  for (size_t column = first; column < end; column += BLOCK_COLUMNS) {
    add_block(columns, column, a, b, first_row(column, n), MIN(column + BLOCK_COLUMNS, n), 0);
  }
}

void limbs_add_twice_the_product(int32_t *columns, const int16_t *a, const limb_pair *b, size_t n) {
  for (size_t column = 0; column < 2 * n; column += BLOCK_COLUMNS) {
    add_block(columns, column, a, b, first_row(column, n), MIN(column + BLOCK_COLUMNS, n), 1);
  }
}

void limbs_add_multiple(int32_t *columns, const int16_t *a, int16_t sign, size_t n) {
  for (size_t j = 0; j < n; j += 8) {
    const i16x8 limbs = (i16x8)simd_load(a + j) * sign;
    const i16x8 halves[2] = {__builtin_shufflevector(limbs, limbs, 0, 0, 1, 1, 2, 2, 3, 3),
                             __builtin_shufflevector(limbs, limbs, 4, 4, 5, 5, 6, 6, 7, 7)};
    UNROLLED for (size_t h = 0; h < 2; h++) {
      int32_t *to = columns + j + (4 * h);
      simd_store(to, simd_load(to) + (u32x4)((i32x4)halves[h] >> 16));
    }
  }
}

// The block at twice `middle` has the terms a[i] * a[j] with i < middle, those with j < middle,
// which mirror them, and this triangle, where both are at least `middle`. Masks hide the limbs of a
// that lie below it.
ALWAYS_INLINE void add_triangle(int32_t *columns, const int16_t *a, const limb_pair *pairs,
                                size_t middle, size_t n) {
  const i16x8 from_lane_0 = {-1, 0, -1, -1, -1, -1, -1, -1};
  const i16x8 from_lane_2 = {0, 0, 0, 0, -1, 0, -1, -1};
  const limb_pair *start = pairs + PAIR_MARGIN + middle;
  i32x4 sums[VECTORS] = {0};
  UNROLLED for (int row = 0; row < BLOCK_COLUMNS; row += 2) {
    if (row == 8 && middle + 8 == n) {
      break;
    }
    const i16x8 pair = broadcast_pair(a + middle + row);
    UNROLLED for (int v = row / 4; v < VECTORS; v++) {
      const int offset = (4 * v) - row;
      i16x8 others = (i16x8)simd_load(start + offset);
      if (offset <= 0) {
        others &= offset == 0 ? from_lane_0 : from_lane_2;
      }
      sums[v] += simd_dot(pair, others);
    }
  }
  store_sums(columns + (2 * middle), sums, 0);
}

void limbs_add_square(int32_t *columns, const int16_t *a, const limb_pair *pairs, size_t n) {
  for (size_t column = 0; column < 2 * n; column += BLOCK_COLUMNS) {
    add_block(columns, column, a, pairs, first_row(column, n), column / 2, 1);
    add_triangle(columns, a, pairs, column / 2, n);
  }
}

// One round of carries, rounding to the nearest. The first leaves less than 2^13, so the second
// carries at most 1.
ALWAYS_INLINE i32x4 carry_once(i32x4 columns, i32x4 *below) {
  const i32x4 carries = (columns + (1 << (LIMB_BITS - 1))) >> LIMB_BITS;
  const i32x4 result = columns - (i32x4)((u32x4)carries << LIMB_BITS) + shift_in(*below, carries);
  *below = carries;
  return result;
}

void limbs_from_columns(int16_t *out, const int32_t *columns, size_t n) {
  i32x4 first_carries = {0}, second_carries = {0};
  for (size_t j = 0; j < n; j += 8) {
    i32x4 halves[2];
    UNROLLED for (size_t h = 0; h < 2; h++) {
      const i32x4 loose = (i32x4)simd_load(columns + j + (4 * h));
      halves[h] = carry_once(carry_once(loose, &first_carries), &second_carries);
    }
    simd_store(out + j, (u32x4)simd_narrow(halves[0], halves[1]));
    for (size_t i = j; i < j + 8; i++) {
      CHECK(out[i] >= -LIMB_BOUND && out[i] <= LIMB_BOUND);
    }
  }
}

#endif
