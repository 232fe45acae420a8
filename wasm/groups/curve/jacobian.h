// Running totals in Jacobian coordinates, (X : Y : Z) for (X/Z^2, Y/Z^3), on a Weierstrass curve.
// They take an affine point for a fifth less work than the complete law, but not one that equals
// the total. Constant-time.
#pragma once

#include "groups/curve/chords.h"

// Coordinates have magnitude 1.
typedef struct {
  lanes x, y, z;
  mask is_empty[LANES]; // all summands so far were the identity
} jacobian;

void jacobian_start(jacobian *out, const affine_lanes *first);

// total += next, as chords_load gave it. Only the last summand may be the negative of the total.
void jacobian_add(jacobian *total, const affine_lanes *next);

void jacobian_finish(points *out, const jacobian *total);
