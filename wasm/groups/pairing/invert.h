// Bernstein-Yang inversion of one number modulo p, for fp.c. Constant-time.
#pragma once

#include "groups/pairing/fp.h"

// `minus_inverse` is -1/p modulo 2^26.
void fp_stored_set_up(const fp_stored *prime, uint32_t minus_inverse);

// A number within 18p of zero whose product with `a` is 1, for 0 < a < p. `out` may be `a`.
void fp_stored_invert(fp_stored *out, const fp_stored *a);
