// G1 on y^2 = x^3 + 4 over Fp, and G2 on y^2 = x^3 + 4 xi over Fp2, by the same formulas.
//
// A value is (X : Y : Z) for (X/Z, Y/Z), with the identity at (0 : 1 : 0). A stored point is
// (x, y), and the identity (0, 0). Encodings are Zcash's (docs/formats/keys.md).
#pragma once

#include "groups/pairing/law.h"

// Computes the constant of G1's endomorphism. Call it after tower_set_up.
void curve_set_up(void);

extern const law g1_law, g2_law;

void curve_write(const law *l, uint8_t *out, const fp_stored *in, encoding_form as);

// The steps of Miller's loop, on a point t of G2. `line` gets the tangent at t, or the chord from t
// to q = (x, y, 1), as its coefficients of 1, x and y, with magnitudes of 3 at most.
void curve_tangent_step(fp line[6], fp t[6]);
void curve_chord_step(fp line[6], fp t[6], const fp q[6]);
