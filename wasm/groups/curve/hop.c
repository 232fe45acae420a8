// Kangaroo hops by batched affine addition: five multiplications and a square each, and one shared
// inversion.
#include "groups/curve/hop.h"

#include <string.h>

#include "groups/curve/point.h"
#include "groups/curve/weierstrass.h"

_Static_assert(sizeof(affine_point) == sizeof(affine), "the two have the same layout");

static void to_affine(affine_point *out, const element *in, size_t count, arena scratch) {
  memcpy(out, weierstrass_images(in, count, &scratch), count * sizeof *out);
}

// One coordinate of both ends of LANES chords. Lanes past the last chord repeat it.
ALWAYS_INLINE void load_ends(lanes *from, lanes *to, const affine_point *at,
                             const affine_point *const *by, size_t count, bool of_y) {
  const u256 *froms[LANES], *tos[LANES];
  for (size_t lane = 0; lane < LANES; lane++) {
    const size_t i = MIN(lane, count - 1);
    froms[lane] = (const u256 *)(of_y ? at[i].y : at[i].x);
    tos[lane] = (const u256 *)(of_y ? by[i]->y : by[i]->x);
  }
  field_load(from, froms);
  field_load(to, tos);
}

// Moves a herd of kangaroos on a curve by one jump each.
static void hop_vartime(affine_point *at, const affine_point *const *by, size_t count,
                        arena scratch) {
  const size_t vectors = DIVIDE_UP(count, LANES);
  lanes *from_x = ARENA_ARRAY(&scratch, lanes, vectors);
  lanes *to_x = ARENA_ARRAY(&scratch, lanes, vectors);
  lanes *denominators = ARENA_ARRAY(&scratch, lanes, vectors);
  lanes *inverses = ARENA_ARRAY(&scratch, lanes, vectors);
  for (size_t v = 0, first = 0; v < vectors; v++, first += LANES) {
    load_ends(&from_x[v], &to_x[v], at + first, by + first, count - first, false);
    field_sub(&denominators[v], &to_x[v], &from_x[v]);
  }
  points_invert_all(inverses, denominators, vectors);

  for (size_t v = 0, first = 0; v < vectors; v++, first += LANES) {
    lanes from_y, to_y, slope, x, y;
    load_ends(&from_y, &to_y, at + first, by + first, count - first, true);
    field_sub(&slope, &to_y, &from_y);
    field_mul(&slope, &slope, &inverses[v]);
    field_square(&x, &slope);
    field_sub(&x, &x, &from_x[v]);
    field_sub(&x, &x, &to_x[v]);
    field_sub(&y, &to_x[v], &x);
    field_mul(&y, &y, &slope);
    field_sub(&y, &y, &to_y);

    u256 xs[LANES], ys[LANES];
    field_store(xs, &x);
    field_store(ys, &y);
    for (size_t lane = 0; lane < MIN(LANES, count - first); lane++) {
      memcpy(at[first + lane].x, &xs[lane], sizeof(u256));
      memcpy(at[first + lane].y, &ys[lane], sizeof(u256));
    }
  }
}

const group_hop curve_hop = {.to_affine = to_affine, .hop_vartime = hop_vartime};
