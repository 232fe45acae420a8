// Division steps take (f, g) from (p, a) to (+-1, 0): for 256-bit inputs, 590 are known to suffice.
// (d, e) follow along modulo p, keeping d * a = f and e * a = g, so in the end 1/a = +-d.
#include "groups/curve/invert.h"

#include "groups/curve/fe.h"
#include "groups/division_steps.h"

enum { LIMBS = 9, STEPS = 30, LIMB_MASK = (1 << STEPS) - 1, ROUNDS = 20 };

// Limbs in [0, 2^30), but for the last, which has the sign.
typedef struct {
  int32_t limbs[LIMBS];
} signed270;

static const int32_t PRIME_LIMBS[LIMBS] = {-GAP_LOW, -4 * GAP_HIGH, [8] = 1 << (PRIME_BITS - 240)};

// out = (s * x + t * y + k * p) / 2^30, with the k in [0, 2^30) that makes the division exact. For
// f and g that k is 0. For d and e it lets the bound grow by p a round, to 21p at most.
ALWAYS_INLINE signed270 combine(int32_t s, const signed270 *x, int32_t t, const signed270 *y) {
  const uint32_t low =
      ((uint32_t)s * (uint32_t)x->limbs[0]) + ((uint32_t)t * (uint32_t)y->limbs[0]);
  const int64_t k = (low * MINUS_INVERSE_OF_PRIME) & LIMB_MASK;
  signed270 out;
  int64_t carry = 0;
  UNROLLED for (int i = 0; i < LIMBS; i++) {
    carry += ((int64_t)s * x->limbs[i]) + ((int64_t)t * y->limbs[i]) + (k * PRIME_LIMBS[i]);
    if (i > 0) {
      out.limbs[i - 1] = (int32_t)(carry & LIMB_MASK);
    }
    carry >>= STEPS;
  }
  out.limbs[LIMBS - 1] = (int32_t)carry;
  return out;
}

static NEVER_INLINE void apply(signed270 *x, signed270 *y, const matrix *m) {
  const signed270 first = combine(m->ff, x, m->fg, y);
  *y = combine(m->gf, x, m->gg, y);
  *x = first;
}

static signed270 from_words(const u256 *a) {
  signed270 out;
  for (int i = 0; i < LIMBS; i++) {
    // Limb i starts 2i bits below word i.
    const uint64_t pair = (i < 8 ? (uint64_t)a->words[i] << 32 : 0) | (i > 0 ? a->words[i - 1] : 0);
    out.limbs[i] = (int32_t)((pair >> (32 - (2 * i))) & LIMB_MASK);
  }
  return out;
}

// The canonical residue of an a with |a| < 2^261, by way of the field's limbs.
static void to_residue(u256 *out, const signed270 *a) {
  fe regrouped;
  for (int i = 0; i < LIMBS; i++) {
    // Field limb i starts i bits below limb i.
    const int64_t high = (int64_t)a->limbs[i] * (1 << i);
    const int64_t limb = high + (i > 0 ? a->limbs[i - 1] >> (STEPS - i) : 0);
    regrouped.limbs[i] = (int32_t)(i < LIMBS - 1 ? limb & ((1 << FE_LIMB_BITS) - 1) : limb);
  }
  SET_MAGNITUDE(&regrouped, 2);
  fe_store(out, &regrouped);
}

void invert_modulo_prime(u256 *out, const u256 *a) {
  signed270 f = from_words(&FIELD_PRIME);
  signed270 g = from_words(a);
  signed270 d = {{0}};
  signed270 e = {{1}};
  int32_t minus_delta = -1;
  for (int round = 0; round < ROUNDS; round++) {
    const matrix m =
        take_division_steps(STEPS, &minus_delta, (uint32_t)f.limbs[0], (uint32_t)g.limbs[0]);
    apply(&f, &g, &m);
    apply(&d, &e, &m);
  }
  to_residue(out, &d);
  u256_negate_if(out, &FIELD_PRIME, mask_is_negative(f.limbs[LIMBS - 1]));
}
