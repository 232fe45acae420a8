// Powers of forms. The order of the group is unknown, so an exponent is never reduced. Time and
// memory accesses depend on the exponents.
#pragma once

#include "groups/classgroup/form.h"

// The most bases in one product of powers. Their exponents have at most 65,536 bits together.
enum { POWERS_MAX_BASES = 16 };

// Computes a product of powers of quadratic forms. Their signed sliding windows (wNAF) share the
// squarings.
void form_multi_power_vartime(form *out, const class_group *group, const form *bases,
                              const zint *exponents, size_t count, arena scratch);

// Raises a quadratic form to a signed power.
static inline void form_power_vartime(form *out, const class_group *group, const form *base,
                                      zint exponent, arena scratch) {
  form_multi_power_vartime(out, group, base, &exponent, 1, scratch);
}

// Lim and Lee's comb, for a base that is used again and again with exponents in [0, 2^bits): about
// bits / 8 compositions and bits / 32 squarings. Its table has FORM_COMB_SIZE forms. A longer
// exponent costs a squaring more for each bit more.
enum { FORM_COMB_TEETH = 8, FORM_COMB_BLOCKS = 4 };
enum { FORM_COMB_SIZE = FORM_COMB_BLOCKS << FORM_COMB_TEETH };

void form_comb_build(form *comb, const class_group *group, const form *base, size_t bits,
                     arena scratch);
// Raises a fixed quadratic form to a power, by its Lim-Lee comb.
void form_comb_power_vartime(form *out, const class_group *group, const form *comb,
                             natural exponent, size_t bits, arena scratch);
