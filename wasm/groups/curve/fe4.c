#include "groups/curve/fe4.h"

#include "groups/curve/fe4_steps.h"

#ifdef BLINDSUM_SIMD

// The state of carrying twenty columns down to magnitude 1. Adding HALF_LIMB before each carry and
// taking it off afterwards leaves limbs centred on zero.
typedef struct {
  fe4 *out;
  i32x4 limbs[FE4_LIMBS];
  i32x4 carry;
} carry_state;

// The overflow wraps onto this many of the lowest pairs, so they are written last.
enum { WAITING_PAIRS = 3 };

ALWAYS_INLINE void write_pair(const carry_state *s, size_t k) {
  ((volatile i16x8 *)s->out->pairs)[k] =
      make_pair(s->limbs[2 * k], s->limbs[(2 * k) + 1]) - HALF_LIMB;
}

ALWAYS_INLINE void carry_column(carry_state *s, int k, i32x4 value) {
  s->limbs[k] = carry_through(&s->carry, value + HALF_LIMB);
  if (k % 2 == 1 && k / 2 >= WAITING_PAIRS) {
    write_pair(s, k / 2);
  }
}

// Takes up to two more columns, of weight 2^260 and 2^273.
//
// The overflow becomes digits whose last is below 1,200. Wrapped, that is under 1200 * WRAP_2 in
// its highest column, so the limb above gains less than 160 of the 256 that a magnitude allows for.
// Without WRAP_2 it is far less.
ALWAYS_INLINE void carry_overflow(carry_state *s, const i32x4 *columns, int count) {
  i32x4 overflow[3];
  UNROLLED for (int k = 0; k < count; k++) { overflow[k] = carry_through(&s->carry, columns[k]); }
  overflow[count] = s->carry;

  const int reach = count == 2 ? 5 : 3;
  i32x4 carry = ZERO;
  UNROLLED for (int k = 0; k < reach; k++) {
    s->limbs[k] = carry_through(&carry, s->limbs[k] + wrap(overflow, count + 1, k));
  }
  s->limbs[reach] += carry; // an odd limb, the high half of its pair, so it may be negative
  UNROLLED for (size_t k = 0; k < WAITING_PAIRS; k++) { write_pair(s, k); }
  SET_MAGNITUDE(s->out, 1);
}

// A column is at most 20 * 4 * 4352^2 < 1.52e9. The upper ones are carried into digits, the last
// below 9,300, and wrapped onto the lower ones, which adds less than 0.16e9. So all stay below
// 2^31.
static NEVER_INLINE void reduce(fe4 *out, const column columns[COLUMNS]) {
  i32x4 upper[FE4_LIMBS], spill[SPILL];
  i32x4 carry = ZERO;
  carry_state s = {.out = out};
  UNROLLED for (int k = 0; k < FE4_LIMBS; k++) {
    upper[k] = k < FE4_LIMBS - 1 ? carry_through(&carry, columns[FE4_LIMBS + k]) : carry;
    carry_column(&s, k, columns[k] + wrap(upper, FE4_LIMBS, k));
  }
  UNROLLED for (int k = 0; k < SPILL; k++) { spill[k] = wrap(upper, FE4_LIMBS, FE4_LIMBS + k); }
  carry_overflow(&s, spill, SPILL);
}

// Columns n and n + 2 read the same entries of `falling`, so they are made together, while `a`
// stays in registers.
ALWAYS_INLINE void multiply(fe4 *out, const fe4 *a, const fe4 *b, bool is_square) {
  CHECK_PRODUCT(a, b);
  volatile i16x8 falling[FE4_LIMBS + 1];
  column columns[COLUMNS + 1];
  i16x8 pairs[FE4_PAIRS];
  pair_downwards(falling, b);
  UNROLLED for (int k = 0; k < FE4_PAIRS; k++) {
    pairs[k] = ((const volatile i16x8 *)a->pairs)[k];
    pairs[k] += is_square ? pairs[k] : (i16x8)ZERO;
  }

  UNROLLED for (int i = 0; i < FE4_LIMBS; i++) {
    const int n = (4 * (i / 2)) + (i % 2);
    i32x4 sums[2] = {0};
    UNROLLED for (int j = n % 2; j <= FE4_LIMBS; j += 2) {
      if (meets(j, n, is_square) || meets(j, n + 2, is_square)) {
        const i16x8 entry = falling[j];
        UNROLLED for (int side = 0; side < 2; side++) {
          if (meets(j, n + (2 * side), is_square)) {
            sums[side] += simd_dot(factor_of(pairs, j, n + (2 * side), is_square), entry);
          }
        }
      }
    }
    columns[n] = sums[0];
    columns[n + 2] = sums[1];
  }
  reduce(out, columns);
}

NEVER_INLINE void fe4_mul(fe4 *out, const fe4 *a, const fe4 *b) { multiply(out, a, b, false); }
NEVER_INLINE void fe4_square(fe4 *out, const fe4 *a) { multiply(out, a, a, true); }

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
  carry_state s = {.out = out};
  UNROLLED for (int k = 0; k < FE4_LIMBS; k++) { carry_column(&s, k, columns[k]); }
  carry_overflow(&s, NULL, 0);
}

// Every limb hands on its own carry, so none waits for another, and all stays in 16 bits. The last
// limb's carry, of 3 at most, is wrapped first: no limb then passes 5 * 4352 + 3 * WRAP_2 < 2^15 -
// 2^12.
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
  i32x4 carry = ZERO;
  UNROLLED for (int k = 0; k < FE4_LIMBS - 1; k++) {
    digits[k] = carry_through(&carry, limbs[k] + gap_times(q, k));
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
  UNROLLED for (int i = 0; i < 8; i++) { words[i] = word_of(digits, FE4_LIMBS, i); }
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

// 1/a = bcd / abcd, in each lane with its own three neighbours.
mask fe4_invert(fe4 *out, const fe4 *a, inverter *invert) {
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
  invert(value, value);
  fe4_load(&all, (const u256 *[]){value, value, value, value});
  fe4_mul(out, &all, &others);
  return ~u256_is_zero(value);
}

#endif
