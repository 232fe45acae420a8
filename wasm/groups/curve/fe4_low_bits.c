// The low bits of canonical values, which are all that a search looks at. They depend only on the
// lowest and the highest limbs.
#include "groups/curve/fe4_steps.h"

#ifdef BLINDSUM_SIMD

ALWAYS_INLINE void store_low(uint64_t out[4], u32x4 first, u32x4 second) {
  simd_store(&out[0], __builtin_shufflevector(first, second, 0, 4, 1, 5));
  simd_store(&out[2], __builtin_shufflevector(first, second, 2, 6, 3, 7));
}

ALWAYS_INLINE i32x4 limb_of(const fe4 *a, int k) {
  return simd_dot(a->pairs[k / 2], k % 2 == 0 ? repeat_pair(1, 0) : repeat_pair(0, 1));
}

// Column n of a square, given its doubled pairs.
ALWAYS_INLINE i32x4 square_column(const i16x8 *pairs, const volatile i16x8 *falling, int n) {
  i32x4 sum = ZERO;
  UNROLLED for (int j = n % 2; j <= FE4_LIMBS; j += 2) {
    if (meets(j, n, true)) {
      sum += simd_dot(factor_of(pairs, j, n, true), falling[j]);
    }
  }
  return sum;
}

// Tries to find the low 64 bits of a^2 - b from half of the square's columns.
//
// Those bits need only the lowest limbs and the quotient by p, and the quotient only the highest
// limbs. So this leaves out the middle of fe4.c's `reduce`, and the columns that go there. What is
// left out comes to less than 32 * 2^234: under 1.7e9 in each limb up to 16, and column 33 times
// 2^36. It returns false if that could change the quotient.
static NEVER_INLINE bool try_low_bits_vartime(uint64_t out[4], const fe4 *a, const fe4 *b) {
  enum { LOW = 5, HIGH = 17, HIGH_UPPER = 14, MARGIN = 64 };
  CHECK_PRODUCT(a, a);
  volatile i16x8 falling[FE4_LIMBS + 1];
  column lower[FE4_LIMBS], upper[FE4_LIMBS];
  i16x8 pairs[FE4_PAIRS];
  pair_downwards(falling, a);
  UNROLLED for (int k = 0; k < FE4_PAIRS; k++) { pairs[k] = a->pairs[k] + a->pairs[k]; }
  UNROLLED for (int k = 0; k < FE4_LIMBS; k++) {
    if (k < LOW || k >= HIGH) {
      lower[k] = square_column(pairs, falling, k) - limb_of(b, k);
    }
    if (k < LOW || (k >= HIGH_UPPER && k < FE4_LIMBS - 1)) {
      upper[k] = square_column(pairs, falling, FE4_LIMBS + k);
    }
  }

  i32x4 digits[FE4_LIMBS] = {0}, limbs[FE4_LIMBS + SPILL + 1];
  i32x4 carry = ZERO;
  UNROLLED for (int k = HIGH_UPPER; k < FE4_LIMBS; k++) {
    digits[k] = k < FE4_LIMBS - 1 ? carry_through(&carry, upper[k]) : carry;
  }
  carry = ZERO;
  UNROLLED for (int k = HIGH; k < FE4_LIMBS + SPILL; k++) {
    limbs[k] =
        carry_through(&carry, (k < FE4_LIMBS ? lower[k] : ZERO) + wrap(digits, FE4_LIMBS, k));
  }
  limbs[FE4_LIMBS + SPILL] = carry;
  const i32x4 q = limbs[FE4_LIMBS - 1] >> TOP_BITS; // the limbs above are wrapped instead

  i32x4 upper_carry = ZERO;
  carry = ZERO;
  UNROLLED for (int k = 0; k < LOW; k++) {
    digits[k] = carry_through(&upper_carry, upper[k]);
    const i32x4 wrapped = wrap(digits, FE4_LIMBS, k) + wrap(&limbs[FE4_LIMBS], SPILL + 1, k);
    limbs[k] = carry_through(&carry, lower[k] + wrapped + gap_times(q, k));
  }
  store_low(out, word_of(limbs, LOW, 0), word_of(limbs, LOW, 1));

  const i32x4 top = (limbs[FE4_LIMBS - 1] << FE4_LIMB_BITS) + limbs[FE4_LIMBS - 2];
  const i32x4 fraction = (top + MARGIN) & ((1 << (TOP_BITS + FE4_LIMB_BITS)) - 1);
  return !simd_any_vartime(fraction < 2 * MARGIN);
}

void fe4_square_sub_low_vartime(uint64_t out[4], const fe4 *a, const fe4 *b) {
  if (!try_low_bits_vartime(out, a, b)) {
    fe4 whole;
    u256 values[4];
    fe4_square(&whole, a);
    fe4_sub(&whole, &whole, b);
    fe4_store(values, &whole);
    for (size_t lane = 0; lane < 4; lane++) {
      out[lane] = u256_low_64(&values[lane]);
    }
  }
}

// floor(a / p), from the top two limbs. The others move those by less than 4, and lanes in which
// that could change the quotient are set in `is_unsure`.
ALWAYS_INLINE i32x4 quotient_of(i32x4 *is_unsure, const fe4 *a) {
  enum { FRACTION_BITS = TOP_BITS + FE4_LIMB_BITS, MARGIN = 8 };
  const i32x4 top = simd_dot(a->pairs[FE4_PAIRS - 1], repeat_pair(1, 1 << FE4_LIMB_BITS));
  *is_unsure |= ((top + MARGIN) & ((1 << FRACTION_BITS) - 1)) < 2 * MARGIN;
  return top >> FRACTION_BITS;
}

static NEVER_INLINE void exact_low_bits(uint32_t x_low[4][4], uint32_t y_parity[4], const fe4 *x,
                                        const fe4 *y) {
  u256 xs[4], ys[4];
  fe4_store(xs, x);
  fe4_store(ys, y);
  for (size_t lane = 0; lane < 4; lane++) {
    simd_store(x_low[lane], simd_load(xs[lane].words));
    y_parity[lane] = ys[lane].words[0] % 2;
  }
}

void fe4_low_bits_vartime(uint32_t x_low[4][4], uint32_t y_parity[4], const fe4 *x, const fe4 *y) {
  enum { LOW = 10 };
  i32x4 is_unsure = ZERO;
  const i32x4 of_x = quotient_of(&is_unsure, x), of_y = quotient_of(&is_unsure, y);
  if (simd_any_vartime(is_unsure)) {
    exact_low_bits(x_low, y_parity, x, y);
    return;
  }
  simd_store(y_parity, (u32x4)(((i32x4)y->pairs[0] ^ of_y) & 1)); // since p is odd

  i32x4 digits[LOW];
  i32x4 carry = ZERO;
  UNROLLED for (int k = 0; k < LOW; k++) {
    digits[k] = carry_through(&carry, limb_of(x, k) + gap_times(of_x, k));
  }
  u32x4 words[4];
  UNROLLED for (int i = 0; i < 4; i++) { words[i] = word_of(digits, LOW, i); }
  transpose(words);
  UNROLLED for (int lane = 0; lane < 4; lane++) { simd_store(x_low[lane], words[lane]); }
}

#endif
