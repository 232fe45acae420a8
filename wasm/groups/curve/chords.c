#include "groups/curve/chords.h"

void chords_load(affine_lanes *out, const affine *in, size_t count) {
  const u256 *xs[LANES], *ys[LANES];
  for (size_t lane = 0; lane < LANES; lane++) {
    const affine *source = lane < count ? &in[lane] : &AFFINE_IDENTITY;
    out->is_identity[lane] = affine_is_identity(source);
    xs[lane] = &source->x;
    ys[lane] = &source->y;
  }
  field_load(&out->x, xs);
  field_load(&out->y, ys);
}

void chords_store(affine *out, const affine_lanes *in, size_t count) {
  for (size_t first = 0; first < count; first += LANES) {
    u256 x[LANES], y[LANES];
    field_store(x, &in[first / LANES].x);
    field_store(y, &in[first / LANES].y);
    for (size_t lane = 0; lane < MIN(LANES, count - first); lane++) {
      out[first + lane] = (affine){x[lane], y[lane]};
    }
  }
}

// The denominator of the slope. Where either point is the identity no chord is needed, and it is 1.
static void denominator_of(lanes *out, chord ends, const lanes *one) {
  mask trivial[LANES];
  for (size_t lane = 0; lane < LANES; lane++) {
    trivial[lane] = ends.total->is_identity[lane] | ends.next->is_identity[lane];
  }
  field_sub(out, &ends.next->x, &ends.total->x);
  field_move_if(out, one, trivial);
}

static void add_by_chord(affine_lanes *total, const affine_lanes *next, const lanes *inverse_dx) {
  lanes slope, x, y;
  field_sub(&slope, &next->y, &total->y);
  field_mul(&slope, &slope, inverse_dx);
  field_square(&x, &slope);
  field_sub(&x, &x, &total->x);
  field_sub(&x, &x, &next->x);
  field_carry(&x, &x);
  field_sub(&y, &next->x, &x);
  field_mul(&y, &y, &slope);
  field_sub(&y, &y, &next->y);

  field_move_if(&x, &next->x, total->is_identity);
  field_move_if(&y, &next->y, total->is_identity);
  mask moves[LANES];
  for (size_t lane = 0; lane < LANES; lane++) {
    moves[lane] = ~next->is_identity[lane];
    total->is_identity[lane] &= next->is_identity[lane];
  }
  field_move_if(&total->x, &x, moves);
  field_move_if(&total->y, &y, moves);
}

mask chords_add(const chord *additions, size_t count, arena scratch) {
  lanes *denominators = ARENA_ARRAY(&scratch, lanes, count);
  lanes *inverses = ARENA_ARRAY(&scratch, lanes, count);
  lanes one;
  field_set_small(&one, 1);
  for (size_t i = 0; i < count; i++) {
    denominator_of(&denominators[i], additions[i], &one);
  }
  const mask all_exist = points_invert_all(inverses, denominators, count);
  for (size_t i = 0; i < count; i++) {
    add_by_chord(additions[i].total, additions[i].next, &inverses[i]);
  }
  return all_exist;
}
