#include "groups/curve/fe.h"

#include "base/integer.h"

enum {
  LIMB_MASK = (1 << FE_LIMB_BITS) - 1,
  HALF_LIMB = 1 << (FE_LIMB_BITS - 1),
  TOP_BITS = PRIME_BITS - (8 * FE_LIMB_BITS),
  COLUMNS = (2 * FE_LIMBS) - 1,
  // Nine limbs end at 2^261, which is WRAP_0 + WRAP_1 * 2^29 modulo p.
  WRAP_0 = GAP_LOW << (261 - PRIME_BITS),
  WRAP_1 = GAP_HIGH << (261 - PRIME_BITS + 32 - 29),
};

// Carries nine columns, and `overflow` of weight 2^261, down to magnitude 1. Adding HALF_LIMB
// before each carry and taking it off afterwards leaves limbs centred on zero.
//
// With columns below 2^62 and overflow below 2^38, the second pass wraps less than 2^39 and hands
// limb 2 less than 2^19: well inside the sixteenth that a magnitude allows for.
ALWAYS_INLINE void carry_columns(fe *out, const int64_t columns[FE_LIMBS], int64_t overflow) {
  int64_t limbs[FE_LIMBS];
  int64_t carry = 0;
  UNROLLED for (int k = 0; k < FE_LIMBS; k++) {
    carry += columns[k] + HALF_LIMB;
    limbs[k] = carry & LIMB_MASK;
    carry >>= FE_LIMB_BITS;
  }
  overflow += carry;
  limbs[0] += overflow * WRAP_0;
  limbs[1] += overflow * WRAP_1;
  UNROLLED for (int k = 0; k < 2; k++) {
    limbs[k + 1] += limbs[k] >> FE_LIMB_BITS;
    limbs[k] &= LIMB_MASK;
  }
  UNROLLED for (int k = 0; k < FE_LIMBS; k++) { out->limbs[k] = (int32_t)(limbs[k] - HALF_LIMB); }
  SET_MAGNITUDE(out, 1);
}

// A column is at most 9 * 4 * (17/16 * 2^28)^2 < 2^61.4. The upper ones are carried into digits,
// all below 2^29.2, and wrapped onto the lower ones, which adds less than 2^45.
ALWAYS_INLINE void reduce(fe *out, int64_t columns[COLUMNS]) {
  int64_t upper[FE_LIMBS];
  int64_t carry = 0;
  UNROLLED for (int k = 0; k < FE_LIMBS - 1; k++) {
    carry += columns[FE_LIMBS + k];
    upper[k] = carry & LIMB_MASK;
    carry >>= FE_LIMB_BITS;
  }
  upper[FE_LIMBS - 1] = carry;
  UNROLLED for (int k = 0; k < FE_LIMBS; k++) {
    columns[k] += (upper[k] * WRAP_0) + (k > 0 ? upper[k - 1] * WRAP_1 : 0);
  }
  carry_columns(out, columns, upper[FE_LIMBS - 1] * WRAP_1);
}

NEVER_INLINE void fe_mul(fe *out, const fe *a, const fe *b) {
  CHECK_PRODUCT(a, b);
  int64_t columns[COLUMNS] = {0};
  UNROLLED for (int i = 0; i < FE_LIMBS; i++) {
    UNROLLED for (int j = 0; j < FE_LIMBS; j++) {
      columns[i + j] += (int64_t)a->limbs[i] * b->limbs[j];
    }
  }
  reduce(out, columns);
}

NEVER_INLINE void fe_square(fe *out, const fe *a) {
  CHECK_PRODUCT(a, a);
  int64_t columns[COLUMNS] = {0};
  UNROLLED for (int i = 0; i < FE_LIMBS; i++) {
    UNROLLED for (int j = 0; j < FE_LIMBS; j++) {
      if (i <= j) {
        columns[i + j] += (int64_t)a->limbs[i] * (i == j ? 1 : 2) * a->limbs[j];
      }
    }
  }
  reduce(out, columns);
}

NEVER_INLINE void fe_scale(fe *out, const fe *a, int factor) {
  CHECK(factor >= 1 && factor <= MAX_SCALE_FACTOR);
  int64_t columns[FE_LIMBS];
  UNROLLED for (int k = 0; k < FE_LIMBS; k++) { columns[k] = (int64_t)a->limbs[k] * factor; }
  carry_columns(out, columns, 0);
}

// Every limb hands on its own carry, of 3 at most, so none waits for another. The last one wraps to
// less than 2^17.
NEVER_INLINE void fe_carry(fe *out, const fe *a) {
  CHECK(a->magnitude <= MAX_CARRY_MAGNITUDE);
  const int32_t overflow = (a->limbs[FE_LIMBS - 1] + HALF_LIMB) >> FE_LIMB_BITS;
  int32_t carry = overflow * WRAP_0;
  UNROLLED for (int k = 0; k < FE_LIMBS; k++) {
    const int32_t raised = a->limbs[k] + HALF_LIMB;
    out->limbs[k] = (raised & LIMB_MASK) - HALF_LIMB + carry + (k == 1 ? overflow * WRAP_1 : 0);
    carry = raised >> FE_LIMB_BITS;
  }
  SET_MAGNITUDE(out, 1);
}

void fe_add(fe *out, const fe *a, const fe *b) {
  SET_MAGNITUDE(out, a->magnitude + b->magnitude);
  UNROLLED for (int k = 0; k < FE_LIMBS; k++) { out->limbs[k] = a->limbs[k] + b->limbs[k]; }
}

void fe_sub(fe *out, const fe *a, const fe *b) {
  SET_MAGNITUDE(out, a->magnitude + b->magnitude);
  UNROLLED for (int k = 0; k < FE_LIMBS; k++) { out->limbs[k] = a->limbs[k] - b->limbs[k]; }
}

void fe_move_if(fe *out, const fe *a, const mask choice[1]) {
  SET_MAGNITUDE(out, MAX(out->magnitude, a->magnitude));
  const mask chosen = choice[0];
  UNROLLED for (int k = 0; k < FE_LIMBS; k++) {
    out->limbs[k] = (int32_t)mask_select(chosen, (uint32_t)a->limbs[k], (uint32_t)out->limbs[k]);
  }
}

NEVER_INLINE void fe_load(fe *out, const u256 *const in[1]) {
  uint32_t words[9] = {0};
  UNROLLED for (int i = 0; i < 8; i++) { words[i] = in[0]->words[i]; }
  UNROLLED for (unsigned k = 0; k < FE_LIMBS; k++) {
    out->limbs[k] = integer_digit(words, k, FE_LIMB_BITS);
  }
  SET_MAGNITUDE(out, 1);
}

// digits = a - q * p, with every digit but the last in [0, 2^29).
ALWAYS_INLINE void subtract_primes(int64_t digits[FE_LIMBS], const fe *a, int64_t q) {
  int64_t carry = q * GAP_LOW;
  UNROLLED for (int k = 0; k < FE_LIMBS - 1; k++) {
    carry += a->limbs[k] + (k == 1 ? q * (GAP_HIGH << (32 - FE_LIMB_BITS)) : 0);
    digits[k] = carry & LIMB_MASK;
    carry >>= FE_LIMB_BITS;
  }
  digits[FE_LIMBS - 1] = carry + a->limbs[FE_LIMBS - 1] - (q * (1 << TOP_BITS));
}

// The lower limbs move the top one by less than 4, so rounding it gives floor(a / p) or one more.
// The sign of the remainder tells which.
ALWAYS_INLINE void to_words(u256 *out, const fe *a) {
  int64_t digits[FE_LIMBS];
  const int64_t estimate = ((int64_t)a->limbs[FE_LIMBS - 1] + (1 << (TOP_BITS - 1))) >> TOP_BITS;
  subtract_primes(digits, a, estimate);
  subtract_primes(digits, a, estimate + (int32_t)mask_is_negative((int32_t)digits[FE_LIMBS - 1]));
  UNROLLED for (int i = 0; i < 8; i++) {
    // Word i starts at bit 3i of digit i.
    out->words[i] = (uint32_t)((digits[i] | digits[i + 1] << FE_LIMB_BITS) >> (3 * i));
  }
}

NEVER_INLINE void fe_store(u256 out[1], const fe *a) { to_words(out, a); }

void fe_square_sub_low_vartime(uint64_t out[1], const fe *a, const fe *b) {
  fe whole;
  u256 value;
  fe_square(&whole, a);
  fe_sub(&whole, &whole, b);
  to_words(&value, &whole);
  out[0] = u256_low_64(&value);
}

void fe_low_bits_vartime(uint32_t x_low[1][4], uint32_t y_parity[1], const fe *x, const fe *y) {
  u256 value;
  to_words(&value, x);
  UNROLLED for (int i = 0; i < 4; i++) { x_low[0][i] = value.words[i]; }
  to_words(&value, y);
  y_parity[0] = value.words[0] % 2;
}

mask fe_invert(fe *out, const fe *a, inverter *invert) {
  u256 value;
  fe_store(&value, a);
  invert(&value, &value);
  fe_load(out, (const u256 *[]){&value});
  return ~u256_is_zero(&value);
}
