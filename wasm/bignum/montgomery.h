// Montgomery's reduction on the signed limbs of limbs.h, for the SIMD kernel. Constant-time.
//
// With R = 2^(13 n) >= 16 m and |q| barely above R / 2, (t + q * m) / R stays within 0.7 m for any
// |t| <= 2 m^2, and within m if t gains another R / 2. So no result needs a final subtraction, and
// limbs that are right modulo R are exactly right.
#pragma once

#include "base/arena.h"
#include "base/compiler.h"
#include "bignum/limbs.h"

typedef struct {
  size_t n;
  limb_pair *modulus;
  limb_pair *minus_inverse; // -1/m modulo R
} montgomery;

static inline size_t montgomery_limb_count(size_t modulus_bits) {
  enum { SPARE_BITS = 4 };
  return 8 * DIVIDE_UP(modulus_bits + SPARE_BITS, 8 * (size_t)LIMB_BITS);
}

// out = (t + q * m) / R, for the q of n limbs that makes this exact. It uses up the columns of t.
void montgomery_reduce(int16_t *out, int16_t *q, const montgomery *m, int32_t *t, arena scratch);
