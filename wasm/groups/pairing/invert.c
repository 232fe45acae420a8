// By division steps, as in groups/curve/invert.c, on this field's limbs. An input of n bits needs
// at most (45907 n + 26313) / 19929 of them: here 879.
#include "groups/pairing/invert.h"

#include "groups/division_steps.h"

enum { STEPS = FP_LIMB_BITS, ROUNDS = DIVIDE_UP(879, STEPS), SPARE_BITS = 32 - STEPS };

static fp_rest prime_limbs;
static uint32_t minus_inverse_of_prime;

void fp_rest_set_up(const fp_rest *prime, uint32_t minus_inverse) {
  prime_limbs = *prime;
  minus_inverse_of_prime = minus_inverse;
}

// (s pair[0] + t pair[1] + k p) / 2^26, for the k within 2^25 of zero that makes the division
// exact. |s| + |t| is 2^26 at most, so a round adds at most p/2 to a bound on the pair.
static NEVER_INLINE void mix(fp_rest *out, int64_t s, int64_t t, const fp_rest pair[2]) {
  int64_t total = (s * pair[0].limbs[0]) + (t * pair[1].limbs[0]);
  const int64_t k = (int32_t)((uint32_t)total * minus_inverse_of_prime << SPARE_BITS) >> SPARE_BITS;
  total = (total + (k * prime_limbs.limbs[0])) >> STEPS;
  UNROLLED for (int i = 1; i < FP_LIMBS; i++) {
    total += (s * pair[0].limbs[i]) + (t * pair[1].limbs[i]) + (k * prime_limbs.limbs[i]);
    out->limbs[i - 1] = (int32_t)(total & FP_LIMB_MASK);
    total >>= STEPS;
  }
  out->limbs[FP_LIMBS - 1] = (int32_t)total;
}

void fp_rest_invert(fp_rest *out, const fp_rest *a) {
  // (f, g), then (d, e) with d a = f and e a = g; twice, as each round writes beside what it reads.
  fp_rest states[2][4] = {{prime_limbs, *a, {{0}}, {{1}}}};
  int32_t minus_delta = -1;
  for (int round = 0; round < ROUNDS; round++) {
    const fp_rest *now = states[round % 2];
    fp_rest *next = states[(round + 1) % 2];
    const matrix m = take_division_steps(STEPS, &minus_delta, (uint32_t)now[0].limbs[0],
                                         (uint32_t)now[1].limbs[0]);
    for (size_t i = 0; i < 4; i += 2) {
      mix(&next[i], m.ff, m.fg, &now[i]);
      mix(&next[i + 1], m.gf, m.gg, &now[i]);
    }
  }
  // Now g = 0 and f = +-1.
  const fp_rest *last = states[ROUNDS % 2];
  const mask is_negated = mask_is_negative(last[0].limbs[FP_LIMBS - 1]);
  for (size_t i = 0; i < FP_LIMBS; i++) {
    out->limbs[i] = (int32_t)mask_negate(is_negated, (uint32_t)last[2].limbs[i]);
  }
}
