// GT, the subgroup of order r in Fp12, written additively like every group here.
//
// A value has magnitude 1. A stored element is its value less 1, so that the identity is zeros.
// The working encoding is its twelve coefficients. The compact one (torus compression), for
// a + b w, is the six of (1 + a) / b, and zeros for the identity.
#pragma once

#include "groups/pairing/law.h"

extern const law gt_law;

void target_write(const law *l, uint8_t *out, const fp_stored *in, encoding_form as);
