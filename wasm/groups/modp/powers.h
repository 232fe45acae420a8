// Powers with signed exponents: the multiplications of group.h. All are constant-time in the
// exponents. Those named `vartime` invert their bases by Euclid's algorithm.
#pragma once

#include "groups/group.h"

// Raises public elements to secret signed exponents, after inverting each by Euclid's algorithm.
void modp_multiply_vartime(element *out, const element *in, integers k, size_t count,
                           arena scratch);
// Computes a multi-exponentiation of public elements, whose product it inverts by Euclid's
// algorithm.
void modp_dot_vartime(element *out, const element *in, integers k, size_t count, arena scratch);

size_t modp_table_size(void);
// Builds the Lim-Lee combs of a public base, which it inverts by Euclid's algorithm.
void modp_build_table_vartime(void *table, const element *base, arena scratch);
void modp_multiply_fixed(element *out, const fixed_sum *sums, size_t count, arena scratch);
