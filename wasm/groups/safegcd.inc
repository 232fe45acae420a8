// Inversion modulo a prime p by the Bernstein-Yang gcd ("safegcd"), starting from delta = 1/2.
// Constant-time. A field includes this once, having defined:
//
//   signed_limbs             a struct with `int32_t limbs[LIMBS]`
//   LIMBS, LIMB_BITS         limbs are in [0, 2^LIMB_BITS), except the last, which has the sign;
//                            LIMB_BITS is 30 at most
//   DIVSTEPS                 how many division steps suffice for numbers as long as p
//   PRIME_LIMBS              p, as LIMBS limbs of either sign
//   MINUS_INVERSE_OF_PRIME   -1/p modulo 2^LIMB_BITS
//
// Division steps take (f, g) from (p, a) to (+-1, 0). The pair (d, e) follows along modulo p,
// keeping d * a = f and e * a = g, so in the end 1/a = +-d. A step looks only at the lowest bits of
// (f, g), so a round of LIMB_BITS steps runs on single words, and gives a matrix for the whole
// numbers.
#include "base/compiler.h"
#include "base/mask.h"

enum {
  LIMB_MASK = (1 << LIMB_BITS) - 1,
  SPARE_BITS = 32 - LIMB_BITS,
  ROUNDS = DIVIDE_UP(DIVSTEPS, LIMB_BITS),
};

// The transition matrix of a round: (f, g) becomes (ff * f + fg * g, gf * f + gg * g) /
// 2^LIMB_BITS. The absolute values in a row add up to 2^LIMB_BITS at most.
typedef struct {
  int32_t ff, fg, gf, gg;
} matrix;

// `minus_delta` is -delta - 1/2, so it is negative exactly when delta > 0. It starts at -1.
static inline matrix divsteps(int32_t *minus_delta, uint32_t f, uint32_t g) {
  uint32_t ff = 1;
  uint32_t fg = 0;
  uint32_t gf = 0;
  uint32_t gg = 1;
  int32_t count = *minus_delta;
  for (int step = 0; step < LIMB_BITS; step++) {
    // An odd g gains f, or loses it if delta > 0. In that last case f then becomes the old g.
    const mask positive = value_barrier((uint32_t)(count >> 31));
    const mask odd = value_barrier(0 - (g & 1));
    const mask swap = positive & odd;
    g += mask_negate(positive, f) & odd;
    gf += mask_negate(positive, ff) & odd;
    gg += mask_negate(positive, fg) & odd;
    f += g & swap;
    ff += gf & swap;
    fg += gg & swap;
    count = (int32_t)((uint32_t)count ^ swap) - 1;
    // g is halved; the matrix doubles its other row instead, and is divided at the end.
    g >>= 1;
    ff <<= 1;
    fg <<= 1;
  }
  *minus_delta = count;
  return (matrix){(int32_t)ff, (int32_t)fg, (int32_t)gf, (int32_t)gg};
}

// (s * pair[0] + t * pair[1] + k * p) / 2^LIMB_BITS, for the k nearest to zero that makes the
// division exact. For (f, g) that k is 0. For (d, e) it adds at most p/2 a round to their bound.
ALWAYS_INLINE signed_limbs apply_row(int64_t s, int64_t t, const signed_limbs pair[2]) {
  int64_t total = (s * pair[0].limbs[0]) + (t * pair[1].limbs[0]);
  const int64_t k = (int32_t)((uint32_t)total * MINUS_INVERSE_OF_PRIME << SPARE_BITS) >> SPARE_BITS;
  total = (total + (k * PRIME_LIMBS[0])) >> LIMB_BITS;
  signed_limbs out;
  UNROLLED for (int i = 1; i < LIMBS; i++) {
    total += (s * pair[0].limbs[i]) + (t * pair[1].limbs[i]) + (k * PRIME_LIMBS[i]);
    out.limbs[i - 1] = (int32_t)(total & LIMB_MASK);
    total >>= LIMB_BITS;
  }
  out.limbs[LIMBS - 1] = (int32_t)total;
  return out;
}

static NEVER_INLINE void apply_matrix(signed_limbs pair[2], const matrix *m) {
  const signed_limbs first = apply_row(m->ff, m->fg, pair);
  pair[1] = apply_row(m->gf, m->gg, pair);
  pair[0] = first;
}

// A number within (ROUNDS / 2 + 1) * p of zero whose product with `a` is 1 modulo p, for a < p.
// Zero gives zero.
static signed_limbs safegcd_invert(signed_limbs a, signed_limbs prime) {
  signed_limbs fg[2] = {prime, a};
  signed_limbs de[2] = {{{0}}, {{1}}};
  int32_t minus_delta = -1;
  for (int round = 0; round < ROUNDS; round++) {
    const matrix m = divsteps(&minus_delta, (uint32_t)fg[0].limbs[0], (uint32_t)fg[1].limbs[0]);
    apply_matrix(fg, &m);
    apply_matrix(de, &m);
  }
  // d takes the sign of f, which is +-1.
  const mask is_negated = mask_is_negative(fg[0].limbs[LIMBS - 1]);
  signed_limbs inverse;
  int32_t carry = 0;
  for (int i = 0; i < LIMBS; i++) {
    carry += (int32_t)mask_negate(is_negated, (uint32_t)de[0].limbs[i]);
    inverse.limbs[i] = i < LIMBS - 1 ? carry & LIMB_MASK : carry;
    carry >>= LIMB_BITS;
  }
  return inverse;
}
