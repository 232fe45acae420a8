// Powers in a ring. They are constant-time in bases and exponents; an exponent's bound, 2^bits, is
// public. `out` may be a base.
#pragma once

#include "bignum/ring.h"

// a^(2^count)
void ring_square_times(residue *out, const ring *r, const residue *a, size_t count, arena scratch);

// out = base^exponent, by fixed windows.
void ring_power(residue *out, const ring *r, const residue *base, natural exponent, size_t bits,
                arena scratch);

// The Lim-Lee comb, for fixed-base exponentiation: about bits / 6 multiplications.
size_t comb_residue_count(size_t bits);
void comb_build(residue *comb, const ring *r, const residue *base, size_t bits, arena scratch);
void comb_power(residue *out, const ring *r, const residue *comb, natural exponent, size_t bits,
                arena scratch);

// Multi-exponentiation by Pippenger's bucket method: the product of bases[i]^exponents[i]. Here
// `out` is not a base.
void ring_multi_power(residue *out, const ring *r, const residue *bases, const natural *exponents,
                      size_t count, size_t bits, arena scratch);
