// The FastECDLP walk on this curve. An element's hash is the low 64 bits of the x of its
// Weierstrass image, and 0 for the identity. The SIMD kernel finds those bits from half of a
// square, which brings a hash down to about 3 multiplications.
#include "groups/curve/chords.h"
#include "groups/curve/hop.h"
#include "groups/curve/weierstrass.h"

#define field_invert_all points_invert_all

static uint64_t hash(const affine *a) { return u256_low_64(&a->x); }

static void load_coordinates(lanes *x, lanes *y, const affine in[LANES]) {
  affine_lanes loaded;
  chords_load(&loaded, in, LANES);
  *x = loaded.x;
  *y = loaded.y;
}

static void first_multiples(affine *out, const element *step, arena scratch) {
  points base;
  points_broadcast(&base, step);
  points_multiples(out, &base, WALK_MAX_REACH, scratch);
}

#include "groups/fastecdlp.inc"

const group_walk CURVE_WALK = {
    .group = &CURVE_GROUP,
    .step_multiples_size = sizeof(step_multiples),
    .build_step_multiples = build_step_multiples,
    .hash_vartime = hash_vartime,
    .hop = &curve_hop,
};
