// Batched affine addition on a Weierstrass curve, by the chord rule. The additions share one
// inversion by Montgomery's trick, and so cost six multiplications each where the complete law
// takes twelve. Either point may be the identity, but two points with the same x have no chord.
// Constant-time; the caller learns whether all chords existed.
#pragma once

#include "groups/curve/point.h"

// x has magnitude 1, and y at most 2.
typedef struct {
  lanes x, y;
  mask is_identity[LANES];
} affine_lanes;

// total += next, in every lane. `next` is as chords_load gave it.
typedef struct {
  affine_lanes *total;
  const affine_lanes *next;
} chord;

// Fills the lanes from in[0 .. count), and any that remain with the identity.
void chords_load(affine_lanes *out, const affine *in, size_t count);

// Writes the first `count` lanes of the array `in`.
void chords_store(affine *out, const affine_lanes *in, size_t count);

// Makes count >= 1 additions. If the mask is clear a chord was missing, and no total is valid.
mask chords_add(const chord *additions, size_t count, arena scratch);
