// Bernstein-Yang inversion in the field's own limbs.
#include "groups/pairing/invert.h"

// An input of n bits needs at most (45907 n + 26313) / 19929 division steps.
enum { LIMBS = FP_LIMBS, LIMB_BITS = FP_LIMB_BITS, DIVSTEPS = 879 };

typedef fp_stored signed_limbs;

static fp_stored field_prime;
static uint32_t minus_inverse_of_prime;

#define PRIME_LIMBS field_prime.limbs
#define MINUS_INVERSE_OF_PRIME minus_inverse_of_prime
#include "groups/safegcd.inc"

void fp_stored_set_up(const fp_stored *prime, uint32_t minus_inverse) {
  field_prime = *prime;
  minus_inverse_of_prime = minus_inverse;
}

void fp_stored_invert(fp_stored *out, const fp_stored *a) {
  *out = safegcd_invert(*a, field_prime);
}
