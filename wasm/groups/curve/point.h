// Points in projective coordinates, (X : Y : Z) for (X/Z, Y/Z); an Edwards curve adds T = XY/Z.
// There are two types with the same functions: `point` is one point on the serial kernel, and
// `points` is LANES of them on the widest. Coordinates have magnitude 1. All is constant-time and
// right for every input, equal, opposite or the identity; `out` may be an input.
#pragma once

#include "base/arena.h"
#include "base/integer.h"
#include "groups/curve/affine.h"
#include "groups/curve/field.h"

#if CURVE_IS_EDWARDS
#define COORDINATES x, y, z, t
#define EACH_COORDINATE(action) (action(x), action(y), action(z), action(t))
#else
#define COORDINATES x, y, z
#define EACH_COORDINATE(action) (action(x), action(y), action(z))
#endif

typedef struct {
  fe COORDINATES;
} point;

typedef struct {
  lanes COORDINATES;
} points;

// Fills the lanes from in[0 .. count), and any that remain with the identity.
void point_load(point *out, const affine *in, size_t count);
void points_load(points *out, const affine *in, size_t count);

// Writes the first `count` lanes of the array `in` as elements, which share their inversions.
void point_store(affine *out, const point *in, size_t count, arena scratch);
void points_store(affine *out, const points *in, size_t count, arena scratch);

void point_add(point *out, const point *a, const point *b);
void points_add(points *out, const points *a, const points *b);

void point_double(point *out, const point *a);
void points_double(points *out, const points *a);

void point_move_if(point *out, const point *a, const mask choice[1]);
void points_move_if(points *out, const points *a, const mask choice[LANES]);

// out[i] = 1 / in[i] by Montgomery's trick: three multiplications each, and one inversion. If any
// input is zero, all outputs are zero and the mask is clear. Needs count >= 1 and magnitude 2 at
// most; `out` may not overlap `in`.
mask point_invert_all(fe *out, const fe *in, size_t count);
mask points_invert_all(lanes *out, const lanes *in, size_t count);
mask points_invert_all_vartime(lanes *out, const lanes *in, size_t count);

// Multi-scalar multiplication by Straus's method. Lane l becomes the sum of k[i] * in[i] over the i
// < count with i % lanes = l.
void point_multi_mul(point *out, const affine *in, integers k, size_t count, arena scratch);
void points_multi_mul(points *out, const affine *in, integers k, size_t count, arena scratch);

// Puts the sum of all lanes in every lane.
void points_fold(points *a);

// Copies lane `index % LANES` of `a` to place `index` of the array `out`. Places are filled in
// order.
void points_place(points *out, size_t index, const points *a);

// out[i] = (i + 1) * base for i < count, a multiple of LANES. `base` is the same in every lane.
void points_multiples(affine *out, const points *base, size_t count, arena scratch);

void points_broadcast(points *out, const affine *in);
