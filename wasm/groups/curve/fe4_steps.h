// The steps of products and carries that the two files of the SIMD field kernel share.
#pragma once

#include "groups/curve/fe4.h"

enum {
  LIMB_MASK = (1 << FE4_LIMB_BITS) - 1,
  HALF_LIMB = 1 << (FE4_LIMB_BITS - 1),
  TOP_BITS = PRIME_BITS - (19 * FE4_LIMB_BITS),
  COLUMNS = (2 * FE4_LIMBS) - 1,
  // Twenty limbs end at 2^260, which is WRAP_0 + WRAP_2 * 2^26 modulo p.
  WRAP_0 = GAP_LOW << (260 - PRIME_BITS),
  WRAP_2 = GAP_HIGH << (260 - PRIME_BITS + 32 - 26),
  // Columns past the twentieth, once a product is wrapped. The last carry needs one even if the
  // wrap does not.
  SPILL = WRAP_2 != 0 ? 2 : 1,
};

static const i32x4 ZERO = {0};

ALWAYS_INLINE i16x8 repeat_pair(int16_t low, int16_t high) {
  return (i16x8){low, high, low, high, low, high, low, high};
}

// `low` must lie in [0, 2^16).
ALWAYS_INLINE i16x8 make_pair(i32x4 low, i32x4 high) {
  return (i16x8)((u32x4)low | (u32x4)high << 16);
}

// What digits of weight 2^260 and up add to column k. All digits fit 16 signed bits, and only the
// last of them may be negative.
ALWAYS_INLINE i32x4 wrap(const i32x4 *digits, int digit_count, int k) {
  const i32x4 by_wrap_0 = k < digit_count ? digits[k] : ZERO;
  if (WRAP_2 == 0) {
    return k < digit_count ? simd_dot((i16x8)by_wrap_0, repeat_pair(WRAP_0, 0)) : ZERO;
  }
  const i32x4 by_wrap_2 = k >= 2 && k - 2 < digit_count ? digits[k - 2] : ZERO;
  const i16x8 pair = make_pair(k == digit_count - 1 ? by_wrap_0 & 0xffff : by_wrap_0, by_wrap_2);
  return simd_dot(pair, repeat_pair(WRAP_0, WRAP_2));
}

// Leaves the low 13 bits of column + carry, and the rest in `carry`.
ALWAYS_INLINE i32x4 carry_through(i32x4 *carry, i32x4 column) {
  const i32x4 total = *carry + simd_barrier(column);
  *carry = total >> FE4_LIMB_BITS;
  return total & LIMB_MASK;
}

// An engine makes all the reads that precede a write before any arithmetic, and then runs out of
// registers. So columns are read, and limbs written, as `volatile`: that keeps them in step.
typedef volatile i32x4 column;

// falling[j] = (b[j], b[j - 1]). Its dot with the pair (a[2k], a[2k + 1]) is two products of
// column 2k + j.
ALWAYS_INLINE void pair_downwards(volatile i16x8 falling[FE4_LIMBS + 1], const fe4 *b) {
  u32x4 below = {0};
  UNROLLED for (size_t k = 0; k < FE4_PAIRS; k++) {
    const i16x8 here = b->pairs[k];
    falling[2 * k] = __builtin_shufflevector(here, (i16x8)below, 0, 9, 2, 11, 4, 13, 6, 15);
    falling[(2 * k) + 1] = __builtin_shufflevector(here, here, 1, 0, 3, 2, 5, 4, 7, 6);
    below = (u32x4)here;
  }
  falling[FE4_LIMBS] = (i16x8)(below & 0xffff0000);
}

// Whether column n has a product with falling[j], for a j of its parity. A square makes only the
// products a[i] * a[n - i] with i <= n - i, which end in pair n / 4.
ALWAYS_INLINE bool meets(int j, int n, bool is_square) {
  return n >= j && n - j < FE4_LIMBS && !(is_square && (n - j) / 2 > n / 4);
}

// The pair that meets falling[j] in column n. A square's pairs are doubled, but pair n / 4 meets
// the diagonal, and n % 4 decides how often each of its two products counts.
ALWAYS_INLINE i16x8 factor_of(const i16x8 pairs[FE4_PAIRS], int j, int n, bool is_square) {
  const i16x8 pair = pairs[(n - j) / 2];
  if (!is_square || (n - j) / 2 < n / 4) {
    return pair;
  }
  const i16x8 once = pair >> 1, low = once & repeat_pair(-1, 0);
  return (i16x8[]){low, once, once + low, pair}[n % 4];
}

ALWAYS_INLINE void transpose(u32x4 v[4]) {
  const u32x4 low01 = __builtin_shufflevector(v[0], v[1], 0, 4, 1, 5);
  const u32x4 low23 = __builtin_shufflevector(v[2], v[3], 0, 4, 1, 5);
  const u32x4 high01 = __builtin_shufflevector(v[0], v[1], 2, 6, 3, 7);
  const u32x4 high23 = __builtin_shufflevector(v[2], v[3], 2, 6, 3, 7);
  v[0] = __builtin_shufflevector(low01, low23, 0, 1, 4, 5);
  v[1] = __builtin_shufflevector(low01, low23, 2, 3, 6, 7);
  v[2] = __builtin_shufflevector(high01, high23, 0, 1, 4, 5);
  v[3] = __builtin_shufflevector(high01, high23, 2, 3, 6, 7);
}

// What q * (2^PRIME_BITS - p) adds to column k.
ALWAYS_INLINE i32x4 gap_times(i32x4 q, int k) {
  return q * ((k == 0) * GAP_LOW + (k == 2) * (GAP_HIGH << (32 - (2 * FE4_LIMB_BITS))));
}

// Word i of the number that `count` digits in [0, 2^13) make.
ALWAYS_INLINE u32x4 word_of(const i32x4 *digits, int count, int i) {
  u32x4 word = {0};
  UNROLLED for (int k = 0; k < count; k++) {
    const int shift = (FE4_LIMB_BITS * k) - (32 * i);
    if (shift > -FE4_LIMB_BITS && shift < 32) {
      word |= shift >= 0 ? (u32x4)digits[k] << shift : (u32x4)digits[k] >> -shift;
    }
  }
  return word;
}
