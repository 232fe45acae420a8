#include "groups/curve/fe4.h"

#include <stdbool.h>

#include "groups/curve/invert.h"

#ifdef BLINDSUM_SIMD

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
  const i32x4 total = *carry + column;
  *carry = total >> FE4_LIMB_BITS;
  return total & LIMB_MASK;
}

// Carries twenty columns, and up to two more of weight 2^260 and 2^273, down to magnitude 1. Adding
// HALF_LIMB before each carry and taking it off afterwards leaves limbs centred on zero.
//
// The overflow becomes digits whose last is below 1,200. Wrapped, that is under 1200 * WRAP_2 in
// its highest column, so the limb above gains less than 160 of the 256 that a magnitude allows for.
// Without WRAP_2 it is far less.
ALWAYS_INLINE void settle(fe4 *out, const i32x4 *columns, int overflow_columns) {
  i32x4 limbs[FE4_LIMBS];
  i32x4 overflow[3];
  i32x4 carry = ZERO;
  UNROLLED for (int k = 0; k < FE4_LIMBS; k++) {
    limbs[k] = carry_through(&carry, columns[k] + HALF_LIMB);
  }
  UNROLLED for (int k = 0; k < overflow_columns; k++) {
    overflow[k] = carry_through(&carry, columns[FE4_LIMBS + k]);
  }
  overflow[overflow_columns] = carry;

  const int reach = overflow_columns == 2 ? 5 : 3;
  carry = ZERO;
  UNROLLED for (int k = 0; k < reach; k++) {
    limbs[k] = carry_through(&carry, limbs[k] + wrap(overflow, overflow_columns + 1, k));
  }
  limbs[reach] += carry; // an odd limb, the high half of its pair, so it may be negative
  UNROLLED for (size_t k = 0; k < FE4_PAIRS; k++) {
    out->pairs[k] = make_pair(limbs[2 * k], limbs[(2 * k) + 1]) - HALF_LIMB;
  }
  SET_MAGNITUDE(out, 1);
}

// A column is at most 20 * 4 * 4352^2 < 1.52e9. The upper ones are carried into digits, the last
// below 9,300, and wrapped onto the lower ones, which adds less than 0.16e9. So all stay below
// 2^31.
ALWAYS_INLINE void reduce(fe4 *out, const i32x4 columns[COLUMNS]) {
  i32x4 upper[FE4_LIMBS];
  i32x4 carry = ZERO;
  UNROLLED for (int k = 0; k < FE4_LIMBS - 1; k++) {
    upper[k] = carry_through(&carry, columns[FE4_LIMBS + k]);
  }
  upper[FE4_LIMBS - 1] = carry;

  i32x4 lower[FE4_LIMBS + SPILL];
  UNROLLED for (int k = 0; k < FE4_LIMBS + SPILL; k++) {
    lower[k] = (k < FE4_LIMBS ? columns[k] : ZERO) + wrap(upper, FE4_LIMBS, k);
  }
  settle(out, lower, SPILL);
}

// falling[j] = (b[j], b[j - 1]). Its dot with the pair (a[2k], a[2k + 1]) is two products of
// column 2k + j.
ALWAYS_INLINE void pair_downwards(i16x8 falling[FE4_LIMBS + 1], const fe4 *b) {
  UNROLLED for (size_t k = 0; k <= FE4_PAIRS; k++) {
    const i16x8 here = k < FE4_PAIRS ? b->pairs[k] : (i16x8)ZERO;
    const i16x8 below = k > 0 ? b->pairs[k - 1] : (i16x8)ZERO;
    falling[2 * k] = __builtin_shufflevector(here, below, 0, 9, 2, 11, 4, 13, 6, 15);
    if (k < FE4_PAIRS) {
      falling[(2 * k) + 1] = __builtin_shufflevector(here, here, 1, 0, 3, 2, 5, 4, 7, 6);
    }
  }
}

// Whether column n has a product with falling[j], for a j of its parity.
ALWAYS_INLINE bool meets(int j, int n) { return n >= j && n - j < FE4_LIMBS; }

// Columns n and n + 2 read the same entries of `falling`, so they are made together. `volatile`
// fixes the order of the reads and writes, which lets an engine keep `a` in registers throughout;
// left to itself it spills them.
NEVER_INLINE void fe4_mul(fe4 *out, const fe4 *a, const fe4 *b) {
  CHECK_PRODUCT(a, b);
  volatile i16x8 falling[FE4_LIMBS + 1];
  volatile i32x4 sums[COLUMNS + 1];
  i16x8 pairs[FE4_PAIRS];
  i16x8 prepared[FE4_LIMBS + 1];
  pair_downwards(prepared, b);
  UNROLLED for (int j = 0; j <= FE4_LIMBS; j++) { falling[j] = prepared[j]; }
  UNROLLED for (int k = 0; k < FE4_PAIRS; k++) { pairs[k] = ((const volatile i16x8 *)a->pairs)[k]; }

  UNROLLED for (int i = 0; i < FE4_LIMBS; i++) {
    const int n = (4 * (i / 2)) + (i % 2);
    i32x4 near = ZERO, far = ZERO;
    UNROLLED for (int j = n % 2; j <= FE4_LIMBS; j += 2) {
      if (meets(j, n) || meets(j, n + 2)) {
        const i16x8 entry = falling[j];
        near += meets(j, n) ? simd_dot(pairs[(n - j) / 2], entry) : ZERO;
        far += meets(j, n + 2) ? simd_dot(pairs[(n + 2 - j) / 2], entry) : ZERO;
      }
    }
    sums[n] = near;
    sums[n + 2] = far;
  }

  i32x4 columns[COLUMNS];
  UNROLLED for (int i = 0; i < COLUMNS; i++) {
    const int n = (FE4_LIMBS + i) % COLUMNS; // in the order that `reduce` takes them
    columns[n] = sums[n];
  }
  reduce(out, columns);
}

// Only the products a[i] * a[n - i] with i <= n - i are made. Pairs below k = n / 4 count twice.
// Pair k meets the diagonal, and n % 4 decides how often each of its two products counts.
NEVER_INLINE void fe4_square(fe4 *out, const fe4 *a) {
  CHECK_PRODUCT(a, a);
  const i16x8 none = (i16x8)ZERO, low = repeat_pair(-1, 0), both = repeat_pair(-1, -1);
  const i16x8 once[4] = {low, both, both, both};
  const i16x8 twice[4] = {none, none, low, both};
  i16x8 falling[FE4_LIMBS + 1];
  i16x8 doubled[FE4_PAIRS];
  i32x4 columns[COLUMNS];
  pair_downwards(falling, a);
  UNROLLED for (int k = 0; k < FE4_PAIRS; k++) { doubled[k] = a->pairs[k] + a->pairs[k]; }
  UNROLLED for (int n = 0; n < COLUMNS; n++) {
    const int k = n / 4;
    const i16x8 weighted = (a->pairs[k] & once[n % 4]) + (a->pairs[k] & twice[n % 4]);
    columns[n] = simd_dot(weighted, falling[n - (2 * k)]);
    UNROLLED for (int below = 0; below < FE4_PAIRS; below++) {
      if (below < k && n - (2 * below) <= FE4_LIMBS) {
        columns[n] += simd_dot(doubled[below], falling[n - (2 * below)]);
      }
    }
  }
  reduce(out, columns);
}

ALWAYS_INLINE void spread(i32x4 limbs[FE4_LIMBS], const fe4 *a, int16_t factor) {
  UNROLLED for (size_t k = 0; k < FE4_PAIRS; k++) {
    limbs[2 * k] = simd_dot(a->pairs[k], repeat_pair(factor, 0));
    limbs[(2 * k) + 1] = simd_dot(a->pairs[k], repeat_pair(0, factor));
  }
}

NEVER_INLINE void fe4_scale(fe4 *out, const fe4 *a, int factor) {
  CHECK(factor >= 1 && factor <= MAX_SCALE_FACTOR);
  i32x4 columns[FE4_LIMBS];
  spread(columns, a, (int16_t)factor);
  settle(out, columns, 0);
}

// Every limb hands on its own carry, so none waits for another, and all stays in 16 bits. The last
// limb's carry, of 3 at most, is wrapped first: no limb then passes 5 * 4352 + 3 * WRAP_2 < 2^15 - 2^12.
NEVER_INLINE void fe4_carry(fe4 *out, const fe4 *a) {
  CHECK(a->magnitude <= MAX_CARRY_MAGNITUDE);
  enum { WRAP_1 = (WRAP_0 + HALF_LIMB) >> FE4_LIMB_BITS };
  const u32x4 top = (u32x4)((a->pairs[FE4_PAIRS - 1] + HALF_LIMB) >> FE4_LIMB_BITS) >> 16;
  const i16x8 overflow = (i16x8)(top | top << 16);
  const i16x8 wrapped[FE4_PAIRS] = {
      overflow * repeat_pair(WRAP_0 - (WRAP_1 << FE4_LIMB_BITS), WRAP_1),
      overflow * repeat_pair(WRAP_2, 0),
  };
  u32x4 below = {0};
  UNROLLED for (int k = 0; k < FE4_PAIRS; k++) {
    const i16x8 raised = a->pairs[k] + wrapped[k] + HALF_LIMB;
    const u32x4 carries = (u32x4)(raised >> FE4_LIMB_BITS);
    out->pairs[k] = (raised & LIMB_MASK) - HALF_LIMB + (i16x8)(carries << 16 | below >> 16);
    below = carries;
  }
  SET_MAGNITUDE(out, 1);
}

void fe4_add(fe4 *out, const fe4 *a, const fe4 *b) {
  SET_MAGNITUDE(out, a->magnitude + b->magnitude);
  UNROLLED for (int k = 0; k < FE4_PAIRS; k++) { out->pairs[k] = a->pairs[k] + b->pairs[k]; }
}

void fe4_sub(fe4 *out, const fe4 *a, const fe4 *b) {
  SET_MAGNITUDE(out, a->magnitude + b->magnitude);
  UNROLLED for (int k = 0; k < FE4_PAIRS; k++) { out->pairs[k] = a->pairs[k] - b->pairs[k]; }
}

void fe4_move_if(fe4 *out, const fe4 *a, const mask choice[4]) {
  SET_MAGNITUDE(out, MAX(out->magnitude, a->magnitude));
  const i16x8 chosen = (i16x8)simd_load(choice);
  UNROLLED for (int k = 0; k < FE4_PAIRS; k++) {
    out->pairs[k] = (a->pairs[k] & chosen) | (out->pairs[k] & ~chosen);
  }
}

void fe4_rotate(fe4 *out, const fe4 *a) {
  SET_MAGNITUDE(out, a->magnitude);
  UNROLLED for (int k = 0; k < FE4_PAIRS; k++) {
    const i32x4 lanes = (i32x4)a->pairs[k];
    out->pairs[k] = (i16x8)__builtin_shufflevector(lanes, lanes, 1, 2, 3, 0);
  }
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

// Limbs are Booth digits, as in integer_digit: a window read as signed, plus the bit below it.
NEVER_INLINE void fe4_load(fe4 *out, const u256 *const in[4]) {
  u32x4 words[10] = {0}; // with a zero word at each end
  UNROLLED for (size_t half = 0; half < 2; half++) {
    u32x4 *four = &words[1 + (4 * half)];
    UNROLLED for (int lane = 0; lane < 4; lane++) {
      four[lane] = simd_load(&in[lane]->words[4 * half]);
    }
    transpose(four);
  }
  UNROLLED for (int k = 0; k < FE4_PAIRS; k++) {
    const int start = (2 * FE4_LIMB_BITS * k) + 31; // of the bit below the pair; odd
    const u32x4 bits = words[start / 32] >> (start % 32) | words[(start / 32) + 1]
                                                               << (32 - (start % 32));
    // Both 14-bit windows, each at the top of its half.
    const i16x8 windows =
        __builtin_shufflevector((i16x8)(bits << 2), (i16x8)(bits << 5), 0, 9, 2, 11, 4, 13, 6, 15);
    out->pairs[k] = ((windows >> 2) + 1) >> 1;
  }
  SET_MAGNITUDE(out, 1);
}

// digits = limbs - q * p, with every digit but the last in [0, 2^13).
ALWAYS_INLINE void subtract_primes(i32x4 digits[FE4_LIMBS], const i32x4 limbs[FE4_LIMBS], i32x4 q) {
  i32x4 carry = q * GAP_LOW;
  UNROLLED for (int k = 0; k < FE4_LIMBS - 1; k++) {
    const i32x4 of_2_32 = k == 2 ? q * (GAP_HIGH << (32 - (2 * FE4_LIMB_BITS))) : ZERO;
    digits[k] = carry_through(&carry, limbs[k] + of_2_32);
  }
  digits[FE4_LIMBS - 1] = carry + limbs[FE4_LIMBS - 1] - (q * (1 << TOP_BITS));
}

// The lower limbs move the top one by less than 4, so rounding it gives floor(a / p) or one more.
// The sign of the remainder tells which.
ALWAYS_INLINE void to_words(u32x4 words[8], const fe4 *a) {
  i32x4 limbs[FE4_LIMBS];
  i32x4 digits[FE4_LIMBS];
  spread(limbs, a, 1);
  const i32x4 estimate = (limbs[FE4_LIMBS - 1] + (1 << (TOP_BITS - 1))) >> TOP_BITS;
  subtract_primes(digits, limbs, estimate);
  subtract_primes(digits, limbs, estimate + (digits[FE4_LIMBS - 1] >> 31));
  UNROLLED for (int i = 0; i < 8; i++) {
    words[i] = (u32x4)ZERO;
    UNROLLED for (int k = 0; k < FE4_LIMBS; k++) {
      const int shift = (FE4_LIMB_BITS * k) - (32 * i);
      if (shift > -FE4_LIMB_BITS && shift < 32) {
        words[i] |= shift >= 0 ? (u32x4)digits[k] << shift : (u32x4)digits[k] >> -shift;
      }
    }
  }
}

NEVER_INLINE void fe4_store(u256 out[4], const fe4 *a) {
  u32x4 words[8];
  to_words(words, a);
  UNROLLED for (size_t half = 0; half < 2; half++) {
    transpose(&words[4 * half]);
    UNROLLED for (size_t lane = 0; lane < 4; lane++) {
      simd_store(&out[lane].words[4 * half], words[(4 * half) + lane]);
    }
  }
}

void fe4_store_low(uint64_t out[4], const fe4 *a) {
  u32x4 words[8];
  to_words(words, a);
  simd_store(&out[0], __builtin_shufflevector(words[0], words[1], 0, 4, 1, 5));
  simd_store(&out[2], __builtin_shufflevector(words[0], words[1], 2, 6, 3, 7));
}

// 1/a = bcd / abcd, in each lane with its own three neighbours.
mask fe4_invert(fe4 *out, const fe4 *a) {
  fe4 neighbour;
  fe4_rotate(&neighbour, a);
  fe4 others = neighbour;
  for (int i = 0; i < 2; i++) {
    fe4_rotate(&neighbour, &neighbour);
    fe4_mul(&others, &others, &neighbour);
  }
  fe4 all;
  u256 value[4];
  fe4_mul(&all, &others, a);
  fe4_store(value, &all);
  invert_modulo_prime(value, value);
  fe4_load(&all, (const u256 *[]){value, value, value, value});
  fe4_mul(out, &all, &others);
  return ~u256_is_zero(value);
}

#endif
