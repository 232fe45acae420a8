// The optimal ate pairing e: G1 x G2 -> GT. The Miller loop and the final exponentiation are apart,
// so that a sum of many pairings pays for the second only once. The exponent is 3 (p^12 - 1) / r,
// as in other libraries. Constant-time.
#pragma once

#include "groups/group.h"

// A Miller loop's result is an element of Fp12 that is held like one of GT, and may go to its `add`
// and `sum_vartime`, but to nothing else.
//
// For i < count, out[i] becomes the result for the sum over j < terms of e(p[n], q[n]), where
// n = j * count + i.
void pairing_miller_loop(element *out, const element *p, const element *q, size_t count,
                         size_t terms, arena scratch);

// The final exponentiation, from results to elements of GT. `out` may be `in`.
void pairing_final_exponentiation(element *out, const element *in, size_t count, arena scratch);
