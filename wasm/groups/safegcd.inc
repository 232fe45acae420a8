// Inversion modulo a prime p by the Bernstein-Yang gcd ("safegcd"), starting from delta = 1/2.
// Constant-time, unless a name says otherwise. A field includes this once, having defined:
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
#include <stdbool.h>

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

// The same round, several steps at a time. A row of the matrix is one word: the factor of f, plus
// 2^32 times that of g.
static inline matrix divsteps_vartime(int32_t *minus_delta, uint32_t f, uint32_t g) {
  uint64_t of_f = 1, of_g = (uint64_t)1 << 32;
  int32_t count = *minus_delta;
  for (int32_t left = LIMB_BITS;;) {
    const int32_t halvings = __builtin_ctz(g | 1U << left);
    g >>= halvings;
    of_f <<= halvings;
    count -= halvings;
    left -= halvings;
    if (left == 0) {
      break;
    }
    if (count < 0) {
      const uint32_t old_f = f;
      const uint64_t old_row = of_f;
      f = g, g = 0 - old_f;
      of_f = of_g, of_g = 0 - old_row;
      count = ~count;
    }
    // The next count + 1 steps swap nothing, so together they add the multiple of f that clears as
    // many low bits of g. f * (f^2 - 2) is -1/f modulo 2^6.
    const uint32_t cleared = ((1U << MIN(count + 1, left)) - 1) & 63;
    const uint32_t times = (g * f * ((f * f) - 2)) & cleared;
    g += times * f;
    of_g += times * of_f;
  }
  *minus_delta = count;
  // Adding 2^31 gives back what a negative low half has borrowed.
  return (matrix){(int32_t)of_f, (int32_t)((of_f + (1U << 31)) >> 32), (int32_t)of_g,
                  (int32_t)((of_g + (1U << 31)) >> 32)};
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

// d with the sign of f, which is +-1 in the end.
static inline signed_limbs signed_like(const signed_limbs *d, const signed_limbs *f) {
  const mask is_negated = mask_is_negative(f->limbs[LIMBS - 1]);
  signed_limbs out;
  int32_t carry = 0;
  for (int i = 0; i < LIMBS; i++) {
    carry += (int32_t)mask_negate(is_negated, (uint32_t)d->limbs[i]);
    out.limbs[i] = i < LIMBS - 1 ? carry & LIMB_MASK : carry;
    carry >>= LIMB_BITS;
  }
  return out;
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
  return signed_like(&de[0], &fg[0]);
}

static inline bool is_zero_vartime(const signed_limbs *a) {
  for (int i = 0; i < LIMBS; i++) {
    if (a->limbs[i] != 0) {
      return false;
    }
  }
  return true;
}

// Inverts a public number as safegcd_invert does, and stops as soon as g is zero.
static inline signed_limbs safegcd_invert_vartime(signed_limbs a, signed_limbs prime) {
  signed_limbs fg[2] = {prime, a};
  signed_limbs de[2] = {{{0}}, {{1}}};
  int32_t minus_delta = -1;
  while (!is_zero_vartime(&fg[1])) {
    const matrix m =
        divsteps_vartime(&minus_delta, (uint32_t)fg[0].limbs[0], (uint32_t)fg[1].limbs[0]);
    apply_matrix(fg, &m);
    apply_matrix(de, &m);
  }
  return signed_like(&de[0], &fg[0]);
}
