#include "groups/curve/point.h"

#include <stdbool.h>

#include "groups/curve/scalar.h"

enum { WINDOW_BITS = 4, WINDOW_MULTIPLES = 1 << (WINDOW_BITS - 1) };

// The longest multiplier of one term.
#if CURVE_HAS_GLV
enum { TERM_BITS = GLV_BITS };
#else
enum { TERM_BITS = 255 };
#endif

#define POINT point
#define FIELD fe
#define WIDTH 1
#define NAME(name) point_##name
#include "groups/curve/point_common.inc"
#include "groups/curve/point_multi_mul.inc"
#include CURVE_FORMULAS
#undef POINT
#undef FIELD
#undef WIDTH
#undef NAME

#define POINT points
#define FIELD lanes
#define WIDTH LANES
#define NAME(name) points_##name
#include "groups/curve/point_common.inc"
#include "groups/curve/point_multi_mul.inc"
#include CURVE_FORMULAS

mask points_invert_all_vartime(lanes *out, const lanes *in, size_t count) {
  return points_invert_all_by(out, in, count, invert_modulo_prime_vartime);
}

void points_fold(points *a) {
  for (int distance = 1; distance < LANES; distance *= 2) {
    points rotated = *a;
    for (int i = 0; i < distance; i++) {
#define ROTATE(c) field_rotate(&rotated.c, &rotated.c)
      EACH_COORDINATE(ROTATE);
#undef ROTATE
    }
    points_add(a, a, &rotated);
  }
}

void points_place(points *out, size_t index, const points *a) {
  if (index % LANES == 0) {
    out[index / LANES] = *a;
  } else {
    mask choice[LANES] = {0};
    choice[index % LANES] = ~(mask)0;
    points_move_if(&out[index / LANES], a, choice);
  }
}

void points_multiples(affine *out, const points *base, size_t count, arena scratch) {
  points *multiples = ARENA_ARRAY(&scratch, points, count / LANES);
  points step = *base;
  multiples[0] = step;
  for (size_t lane = 1; lane < LANES; lane++) {
    points_add(&step, &step, base);
    points_place(multiples, lane, &step);
  }
  for (size_t v = 1; v < count / LANES; v++) {
    points_add(&multiples[v], &multiples[v - 1], &step);
  }
  points_store(out, multiples, count, scratch);
}

void points_broadcast(points *out, const affine *in) {
  affine copies[LANES];
  for (size_t lane = 0; lane < LANES; lane++) {
    copies[lane] = *in;
  }
  points_load(out, copies, LANES);
}
