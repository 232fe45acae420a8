#include "groups/curve/fixed_base.h"

#include "base/declassify.h"
#include "groups/curve/jacobian.h"
#include "groups/curve/totals.h"

// From this many sums on, each is given a SIMD lane of its own. Batched affine addition needs that
// many to repay its inversion for each row.
enum { LANE_PER_SUM_FROM = CURVE_IS_EDWARDS ? 16 : 32 };

void curve_build_table(void *table, const element *base, arena scratch) {
  fixed_table *out = table;
  points row_base;
  points_broadcast(&row_base, base);
  for (size_t row = 0; row < ROWS; row++) {
    points_multiples(out->rows[row], &row_base, ROW_ENTRIES, scratch);
    points_broadcast(&row_base, &out->rows[row][ROW_ENTRIES - 1]);
    points_double(&row_base, &row_base);
  }
}

static unsigned rows_used(const fixed_term *term) {
  return term->table == NULL ? 0 : integer_digit_count(term->bits, ROW_BITS);
}

// A sum is a list of summands: its start, then one for each row of each term.
static unsigned summand_count(const fixed_sum *sum) {
  return (sum->start != NULL) + rows_used(&sum->terms[0]) + rows_used(&sum->terms[1]);
}

// One summand of a sum; or the identity, past the end of its list.
static void summand(affine *out, const fixed_sum *sum, unsigned index) {
  if (sum->start != NULL && index-- == 0) {
    *out = *(const affine *)sum->start;
    return;
  }
  for (const fixed_term *term = sum->terms; term < sum->terms + 2; term++) {
    if (index < rows_used(term)) {
      const fixed_table *table = term->table;
      row_look_up(out, table->rows[index], integer_digit(term->k, index, ROW_BITS));
      return;
    }
    index -= rows_used(term);
  }
  *out = AFFINE_IDENTITY;
}

// The summands from `first` on, one for each lane.
static void pick_summands(affine out[LANES], const fixed_sum *sum, unsigned first) {
  for (unsigned lane = 0; lane < LANES; lane++) {
    summand(&out[lane], sum, first + lane);
  }
}

// A running total in each lane. Its first part is copied, which saves an addition.
typedef struct {
  points total;
  bool has_begun;
} accumulator;

static void accumulate(accumulator *to, const points *part) {
  if (to->has_begun) {
    points_add(&to->total, &to->total, part);
  } else {
    *to = (accumulator){*part, true};
  }
}

#if !CURVE_IS_EDWARDS
_Static_assert(ORDER_BITS == 256, "the argument below needs an order n just under 2^256");

// Adds a long term to the accumulator, and removes it from its sum. It uses mixed Jacobian
// addition, which is cheaper but fails on equal points. Those cannot occur: a lane's rows so far
// add up to less than any entry of the next, so the two could be equal only modulo n, as 2^256 - n
// and the last row's 2^256. That takes a |k| of 2^257 - n, past the bound; and with several lanes,
// the last row's lane has only even multiples.
static void take_if_long(accumulator *to, fixed_term *term) {
  enum { LONG_ROWS = 16 };
  if (rows_used(term) < LONG_ROWS) {
    return;
  }
  const fixed_sum alone = {.terms = {*term}};
  jacobian total;
  for (unsigned first = 0; first < rows_used(term); first += LANES) {
    affine picked[LANES];
    affine_lanes next;
    pick_summands(picked, &alone, first);
    chords_load(&next, picked, LANES);
    if (first == 0) {
      jacobian_start(&total, &next);
    } else {
      jacobian_add(&total, &next);
    }
  }
  points product;
  jacobian_finish(&product, &total);
  accumulate(to, &product);
  term->table = NULL;
}
#endif

// Computes a few sums, one after another. The lanes share the summands of one sum, and no input is
// an exception.
static void add_up_in_turn(affine *out, const fixed_sum *sums, size_t count, arena scratch) {
  points *results = ARENA_ARRAY(&scratch, points, DIVIDE_UP(count, LANES));
  for (size_t i = 0; i < count; i++) {
    fixed_sum rest = sums[i];
    accumulator so_far = {.has_begun = false};
#if !CURVE_IS_EDWARDS
    take_if_long(&so_far, &rest.terms[0]);
    take_if_long(&so_far, &rest.terms[1]);
#endif
    for (unsigned first = 0; !so_far.has_begun || first < summand_count(&rest); first += LANES) {
      affine picked[LANES];
      points next;
      pick_summands(picked, &rest, first);
      points_load(&next, picked, LANES);
      accumulate(&so_far, &next);
    }
    points_fold(&so_far.total);
    points_place(results, i, &so_far.total);
  }
  points_store(out, results, count, scratch);
}

static void load_summands(summands *out, const fixed_sum *sums, size_t count, unsigned index) {
  affine picked[LANES];
  for (size_t lane = 0; lane < MIN(LANES, count); lane++) {
    summand(&picked[lane], &sums[lane], index);
  }
  totals_load(out, picked, count);
}

// Computes many sums. Each has a lane, and all take their next summand together. Returns false,
// having written nothing, if a chord was missing: a total had the x of its next summand. Within one
// term that cannot happen, as the rows so far add up to less than any entry of the next; across
// terms it has the odds of guessing one of them.
static bool add_up_lane_per_sum(affine *out, const fixed_sum *sums, size_t count, arena scratch) {
  const size_t vectors = DIVIDE_UP(count, LANES);
  summands *totals = ARENA_ARRAY(&scratch, summands, vectors);
  summands *nexts = ARENA_ARRAY(&scratch, summands, vectors);
  addition *additions = ARENA_ARRAY(&scratch, addition, vectors);
  unsigned *lengths = ARENA_ARRAY(&scratch, unsigned, vectors); // of each vector's longest list

  unsigned longest = 0;
  for (size_t i = 0; i < count; i++) {
    if (i % LANES == 0) {
      load_summands(&totals[i / LANES], &sums[i], count - i, 0);
      lengths[i / LANES] = 0;
    }
    lengths[i / LANES] = MAX(lengths[i / LANES], summand_count(&sums[i]));
    longest = MAX(longest, lengths[i / LANES]);
  }

  mask all_chords = ~(mask)0;
  for (unsigned index = 1; index < longest; index++) {
    size_t active = 0;
    for (size_t v = 0; v < vectors; v++) {
      if (index < lengths[v]) {
        load_summands(&nexts[v], &sums[v * LANES], count - (v * LANES), index);
        additions[active++] = (addition){&totals[v], &nexts[v]};
      }
    }
    all_chords &= totals_add(additions, active, scratch);
  }
  all_chords = DECLASSIFIED(all_chords); // clear only at the odds above
  if (all_chords) {
    totals_store(out, totals, count, scratch);
  }
  return all_chords != 0;
}

void curve_multiply_fixed(element *out, const fixed_sum *sums, size_t count, arena scratch) {
  if (count < LANE_PER_SUM_FROM || !add_up_lane_per_sum(out, sums, count, scratch)) {
    add_up_in_turn(out, sums, count, scratch);
  }
}
