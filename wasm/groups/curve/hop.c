// Kangaroo hops by batched affine addition: five multiplications and a square each, and one shared
// inversion. Positions stay in the field's limbs from hop to hop.
#include "groups/curve/hop.h"

#include <string.h>

#include "groups/curve/point.h"
#include "groups/curve/weierstrass.h"

// The positions of LANES kangaroos. x has magnitude 1, and y 2 at most.
typedef struct {
  lanes x, y;
} position_lanes;

_Static_assert(sizeof(affine_point) == sizeof(affine), "the two have the same layout");
_Static_assert(sizeof(position_lanes) <= LANES * sizeof(position), "the limbs fit their room");

static void to_affine(affine_point *out, const element *in, size_t count, arena scratch) {
  memcpy(out, weierstrass_images(in, count, &scratch), count * sizeof *out);
}

static void put(position *positions, size_t index, const affine_point *at) {
  position_lanes *into = (position_lanes *)positions + (index / LANES);
  mask choice[LANES] = {0};
  choice[index % LANES] = ~(mask)0;
  lanes coordinate;
  field_broadcast(&coordinate, (const u256 *)at->x);
  field_move_if(&into->x, &coordinate, choice);
  field_broadcast(&coordinate, (const u256 *)at->y);
  field_move_if(&into->y, &coordinate, choice);
}

static void get(affine_point *out, const position *positions, size_t index) {
  const position_lanes *from = (const position_lanes *)positions + (index / LANES);
  u256 values[LANES];
  field_store(values, &from->x);
  memcpy(out->x, &values[index % LANES], sizeof out->x);
  field_store(values, &from->y);
  memcpy(out->y, &values[index % LANES], sizeof out->y);
}

// One coordinate of LANES jumps. Lanes past the last jump repeat it.
ALWAYS_INLINE void load_jumps(lanes *out, const affine_point *const *by, size_t count, bool of_y) {
  const u256 *values[LANES];
  UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
    const affine_point *jump = by[MIN(lane, count - 1)];
    values[lane] = (const u256 *)(of_y ? jump->y : jump->x);
  }
  field_load(out, values);
}

// Gives the lanes past the last kangaroo the x of the identity, which no jump has.
static void clear_spare_lanes(lanes *x, size_t used) {
  static const lanes zero;
  mask is_spare[LANES];
  for (size_t lane = 0; lane < LANES; lane++) {
    is_spare[lane] = lane < used ? 0 : ~(mask)0;
  }
  field_move_if(x, &zero, is_spare);
}

// Moves a herd of kangaroos on a curve by one jump each.
static void hop_vartime(landing *out, position *positions, const affine_point *const *by,
                        size_t count, arena scratch) {
  position_lanes *at = (position_lanes *)positions;
  const size_t vectors = DIVIDE_UP(count, LANES);
  lanes *to_x = ARENA_ARRAY(&scratch, lanes, vectors);
  lanes *denominators = ARENA_ARRAY(&scratch, lanes, vectors);
  lanes *inverses = ARENA_ARRAY(&scratch, lanes, vectors);
  if (count % LANES != 0) {
    clear_spare_lanes(&at[vectors - 1].x, count % LANES);
  }
  for (size_t v = 0, first = 0; v < vectors; v++, first += LANES) {
    load_jumps(&to_x[v], by + first, count - first, false);
    field_sub(&denominators[v], &to_x[v], &at[v].x);
  }
  points_invert_all_vartime(inverses, denominators, vectors);

  for (size_t v = 0, first = 0; v < vectors; v++, first += LANES) {
    lanes to_y, slope, t;
    load_jumps(&to_y, by + first, count - first, true);
    field_sub(&slope, &to_y, &at[v].y);
    field_mul(&slope, &slope, &inverses[v]);
    field_square(&t, &slope);
    field_sub(&t, &t, &at[v].x);
    field_sub(&t, &t, &to_x[v]);
    field_carry(&at[v].x, &t);
    field_sub(&t, &to_x[v], &at[v].x);
    field_mul(&t, &t, &slope);
    field_sub(&at[v].y, &t, &to_y);

    uint32_t x_low[LANES][4], y_parity[LANES];
    field_low_bits_vartime(x_low, y_parity, &at[v].x, &at[v].y);
    for (size_t lane = 0; lane < MIN(LANES, count - first); lane++) {
      memcpy(out[first + lane].x, x_low[lane], sizeof x_low[lane]);
      out[first + lane].y_parity = y_parity[lane];
    }
  }
}

const group_hop curve_hop = {
    .to_affine = to_affine,
    .put = put,
    .get = get,
    .hop_vartime = hop_vartime,
};
