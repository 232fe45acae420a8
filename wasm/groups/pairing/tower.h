// The extensions above Fp2, as arrays of their coefficients, lowest first:
//
//   Fp6 = Fp2[v] / (v^3 - xi), for xi = 1 + u        Fp12 = Fp6[w] / (w^2 - v)
//
// Unless noted, functions take magnitudes up to 2 and give 1. All are constant-time, and `out` may
// be any input.
#pragma once

#include "groups/pairing/fp.h"

// Computes the constants of Frobenius's map. Call it after fp_set_up.
void tower_set_up(void);

// xi^(k (p - 1) / 6), by which Frobenius's map multiplies w^k.
extern fp frobenius_factors[6][2];

// fpn is Fp or Fp2, by `degree`. Magnitudes are as in fp.h.
void fpn_mul(size_t degree, fp *out, const fp *a, const fp *b);
void fpn_square(size_t degree, fp *out, const fp *a);
// a[i] b[j] + a[j] b[i] for arrays of such elements, given products[k] = a[k] b[k]. It has
// magnitude 3, and `out` is not an input.
void fpn_cross(size_t degree, fp *out, const fp *a, const fp *b, const fp *products, size_t i,
               size_t j);
// out[i] = 1 / in[i] for count >= 1 elements, by Montgomery's trick. A zero turns its own lane of
// every output to zero. `out` may not overlap `in`.
void fpn_invert_all(size_t degree, fp *out, const fp *in, size_t count);
// A square root if there is one, which the caller checks.
void fpn_sqrt(size_t degree, fp *out, const fp *a);

// out = xi * a. Its magnitude is the sum of those of the two coefficients.
void fp2_times_xi(fp out[2], const fp a[2]);
// out = a^p, which keeps the magnitude.
void fp2_conjugate(fp out[2], const fp a[2]);

// out = a * b. It takes magnitudes up to 6, and gives 7.
void fp6_mul(fp out[6], const fp a[6], const fp b[6]);
// out = 1/a. Zero gives zero, here and in Fp12.
void fp6_invert(fp out[6], const fp a[6]);

// Where the coefficient of w^k starts.
static inline size_t fp12_place_of(size_t k) { return (6 * (k % 2)) + (2 * (k / 2)); }

void fp12_set_one(fp out[12]);
void fp12_mul(fp out[12], const fp a[12], const fp b[12]);
void fp12_square(fp out[12], const fp a[12]);
void fp12_invert(fp out[12], const fp a[12]);
// a^(p^6), which keeps the magnitude.
void fp12_conjugate(fp out[12], const fp a[12]);
// a^p
void fp12_frobenius(fp out[12], const fp a[12]);
// a *= line[0] + line[1] v + line[2] v w, for coefficients in Fp2 of magnitude 3 at most.
void fp12_mul_by_line(fp a[12], const fp line[6]);
// The square of an `a` of magnitude 1 whose order divides p^4 - p^2 + 1.
void fp12_cyclotomic_square(fp out[12], const fp a[12]);
