// The inner loop of FastECDLP: the two functions of a group_walk on a short Weierstrass curve,
// where an element's hash comes from its x alone.
//
// For a centre C and a multiple R of the step, the chords to C + R and C - R have the same
// denominator, x(R) - x(C), and neither sum needs its y. All denominators of a block share one
// inversion by Montgomery's trick. So one inverse (three multiplications), two slopes and two
// squares make two hashes, for 3.5 multiplications each.
//
// A group includes this once, having defined:
//
//   CURVE_GROUP, affine                       its `group`, and its element with members x and y
//   lanes, LANES                              a vector of field elements, and how many it holds
//   field_add, _sub, _mul and _broadcast      as in groups/curve/field.h
//   field_invert_all(out, in, count)          Montgomery's trick; false if any input is zero
//   field_square_sub_low_vartime(out, a, b)   the hash of x = a^2 - b in each lane
//   hash(point)                               the hash of one point's x
//   weierstrass_images(in, count, scratch)    elements as points of the Weierstrass curve
//   load_coordinates(x, y, points)            LANES points, into two vectors
//   first_multiples(out, step, scratch)       1 to WALK_MAX_REACH times the step
#include "groups/walk.h"

typedef struct {
  lanes x[WALK_MAX_REACH / LANES]; // of the elements' Weierstrass images
  lanes y[WALK_MAX_REACH / LANES];
  affine elements[WALK_MAX_REACH];
} step_multiples;

static void build_step_multiples(void *memory, const element *step, arena scratch) {
  step_multiples *out = memory;
  first_multiples(out->elements, step, scratch);
  const affine *images = weierstrass_images(out->elements, WALK_MAX_REACH, &scratch);
  for (size_t v = 0; v < WALK_MAX_REACH / LANES; v++) {
    load_coordinates(&out->x[v], &out->y[v], &images[v * LANES]);
  }
}

// Writes the hash of x = (dy / dx)^2 - x_sum in each lane to every other place of `out`.
static void hash_chords(uint64_t *out, const lanes *dy, const lanes *inverse_dx,
                        const lanes *x_sum) {
  lanes slope;
  uint64_t hashes[LANES];
  field_mul(&slope, dy, inverse_dx);
  field_square_sub_low_vartime(hashes, &slope, x_sum);
  for (size_t lane = 0; lane < LANES; lane++) {
    out[2 * lane] = hashes[lane];
  }
}

// Hashes each C + R and C - R, given the image of C. Returns false if some R is C or -C, since one
// of its chords does not exist.
static bool hash_by_chords(uint64_t *out, const affine *centre, const step_multiples *steps,
                           size_t reach, arena scratch) {
  const size_t vectors = DIVIDE_UP(reach, LANES);
  lanes *dx = ARENA_ARRAY(&scratch, lanes, vectors);
  lanes *inverses = ARENA_ARRAY(&scratch, lanes, vectors);
  lanes x, y;
  field_broadcast(&x, &centre->x);
  field_broadcast(&y, &centre->y);
  for (size_t v = 0; v < vectors; v++) {
    field_sub(&dx[v], &steps->x[v], &x);
  }
  if (!field_invert_all(inverses, dx, vectors)) {
    return false;
  }
  for (size_t v = 0; v < vectors; v++) {
    lanes x_sum, dy;
    field_add(&x_sum, &steps->x[v], &x);
    field_sub(&dy, &steps->y[v], &y);
    hash_chords(&out[2 * v * LANES], &dy, &inverses[v], &x_sum);
    field_add(&dy, &steps->y[v], &y);
    hash_chords(&out[(2 * v * LANES) + 1], &dy, &inverses[v], &x_sum);
  }
  return true;
}

// Hashes each C + R and C - R by the complete addition law, which is five times slower than chords
// but right for every centre.
static void hash_by_sums(uint64_t *out, const affine *centre, const step_multiples *steps,
                         size_t reach, arena scratch) {
  affine *sums = ARENA_ARRAY(&scratch, affine, reach);
  affine centres[2] = {*centre};
  CURVE_GROUP.negate(&centres[1], centre, 1, scratch); // C - R hashes as R - C does
  for (size_t side = 0; side < 2; side++) {
    for (size_t i = 0; i < reach; i++) {
      sums[i] = centres[side];
    }
    CURVE_GROUP.add(sums, sums, steps->elements, reach, scratch);
    arena rest = scratch;
    const affine *images = weierstrass_images(sums, reach, &rest);
    for (size_t i = 0; i < reach; i++) {
      out[(2 * i) + side] = hash(&images[i]);
    }
  }
}

// Hashes a block of evenly spaced points of a curve, for baby-step giant-step.
static void hash_vartime(uint64_t out[WALK_MAX_HASHES], const element *centre, const void *steps,
                         size_t reach, arena scratch) {
  CHECK(reach <= WALK_MAX_REACH);
  const affine *image = weierstrass_images(centre, 1, &scratch);
  out[0] = hash(image);
  if (reach > 0 && (element_is_identity(&CURVE_GROUP, image) ||
                    !hash_by_chords(out + 1, image, steps, reach, scratch))) {
    hash_by_sums(out + 1, centre, steps, reach, scratch);
  }
}
