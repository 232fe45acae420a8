// Bernstein-Yang inversion in nine limbs of 30 bits.
#include "groups/curve/invert.h"

#include "groups/curve/fe.h"

// For inputs of 256 bits, 590 division steps are known to suffice.
enum { LIMBS = 9, LIMB_BITS = 30, DIVSTEPS = 590 };

typedef struct {
  int32_t limbs[LIMBS];
} signed_limbs;

static const int32_t PRIME_LIMBS[LIMBS] = {-GAP_LOW, -4 * GAP_HIGH, [8] = 1 << (PRIME_BITS - 240)};

#include "groups/safegcd.inc"

static signed_limbs from_words(const u256 *a) {
  signed_limbs out;
  for (int i = 0; i < LIMBS; i++) {
    // Limb i starts 2i bits below word i.
    const uint64_t pair = (i < 8 ? (uint64_t)a->words[i] << 32 : 0) | (i > 0 ? a->words[i - 1] : 0);
    out.limbs[i] = (int32_t)((pair >> (32 - (2 * i))) & LIMB_MASK);
  }
  return out;
}

// The canonical residue of an a with |a| < 2^261, by way of the field's limbs.
static void to_residue(u256 *out, const signed_limbs *a) {
  fe regrouped;
  for (int i = 0; i < LIMBS; i++) {
    // Field limb i starts i bits below limb i.
    const int64_t high = (int64_t)a->limbs[i] * (1 << i);
    const int64_t limb = high + (i > 0 ? a->limbs[i - 1] >> (LIMB_BITS - i) : 0);
    regrouped.limbs[i] = (int32_t)(i < LIMBS - 1 ? limb & ((1 << FE_LIMB_BITS) - 1) : limb);
  }
  SET_MAGNITUDE(&regrouped, 2);
  fe_store(out, &regrouped);
}

void invert_modulo_prime(u256 *out, const u256 *a) {
  const signed_limbs inverse = safegcd_invert(from_words(a), from_words(&FIELD_PRIME));
  to_residue(out, &inverse);
}

void invert_modulo_prime_vartime(u256 *out, const u256 *a) {
  const signed_limbs inverse = safegcd_invert_vartime(from_words(a), from_words(&FIELD_PRIME));
  to_residue(out, &inverse);
}
