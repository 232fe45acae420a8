// Pippenger's bucket method. A point goes to the bucket of its digit's absolute value b, and the
// result is the sum of b times each bucket. Every bucket has a SIMD lane, and all take their next
// point together (totals.h). A crowded bucket would make the others wait, so it is cut into several
// runs with a lane each.
#include "groups/curve/buckets.h"

#include <stdlib.h>

#include "groups/curve/totals.h"

typedef struct {
  uint16_t first; // in the order of `sorted`
  uint16_t length;
  uint16_t bucket;
} run;

typedef struct {
  const affine *in;
  const int16_t *digits;
  uint16_t *sorted; // the points whose digit is not zero, by bucket
  run *runs;        // by bucket too
  size_t run_count;
  size_t longest; // no run is longer
} bucket_runs;

static void sort_into_runs(bucket_runs *f, size_t count, size_t buckets, arena *scratch) {
  f->longest = (2 * count / buckets) + 8;
  f->sorted = ARENA_ARRAY(scratch, uint16_t, count);
  f->runs = ARENA_ARRAY(scratch, run, buckets + (count / f->longest));
  uint16_t *next = ARENA_ARRAY(scratch, uint16_t, buckets + 1); // by absolute value of the digit
  memset(next, 0, (buckets + 1) * sizeof *next);
  for (size_t i = 0; i < count; i++) {
    next[abs(f->digits[i])]++;
  }
  for (size_t bucket = 0, at = 0; bucket < buckets; bucket++) {
    const size_t end = at + next[bucket + 1];
    next[bucket + 1] = (uint16_t)at;
    while (at < end) {
      const size_t length = MIN(f->longest, end - at);
      f->runs[f->run_count++] = (run){(uint16_t)at, (uint16_t)length, (uint16_t)bucket};
      at += length;
    }
  }
  for (size_t i = 0; i < count; i++) {
    if (f->digits[i] != 0) {
      f->sorted[next[abs(f->digits[i])]++] = (uint16_t)i;
    }
  }
}

// One point of a run, with the sign of its digit; or the identity, past the end of the run.
static void point_of(affine *out, const bucket_runs *f, run from, size_t place) {
  if (place >= from.length) {
    *out = AFFINE_IDENTITY;
    return;
  }
  const size_t index = f->sorted[from.first + place];
  *out = f->in[index];
  affine_negate_if(out, mask_is_negative(f->digits[index]));
}

// The runs' numbers, longest first, so that the lanes of a vector finish together.
static const uint16_t *ranking_of(const bucket_runs *f, arena *scratch) {
  uint16_t *ranking = ARENA_ARRAY(scratch, uint16_t, f->run_count);
  uint16_t *next = ARENA_ARRAY(scratch, uint16_t, f->longest + 1); // by shortfall in length
  memset(next, 0, (f->longest + 1) * sizeof *next);
  for (size_t r = 0; r < f->run_count; r++) {
    next[f->longest - f->runs[r].length + 1]++;
  }
  for (size_t i = 1; i <= f->longest; i++) {
    next[i] += next[i - 1];
  }
  for (size_t r = 0; r < f->run_count; r++) {
    ranking[next[f->longest - f->runs[r].length]++] = (uint16_t)r;
  }
  return ranking;
}

static void load_place(summands *out, const bucket_runs *f, const uint16_t *ranking, size_t vector,
                       size_t place) {
  affine picked[LANES];
  const size_t count = MIN(LANES, f->run_count - (vector * LANES));
  for (size_t lane = 0; lane < count; lane++) {
    point_of(&picked[lane], f, f->runs[ranking[(vector * LANES) + lane]], place);
  }
  totals_load(out, picked, count);
}

// out[r] = the sum of run r. False if a chord was missing, which takes a repeated point.
static bool add_runs_in_lanes(affine *out, const bucket_runs *f, arena scratch) {
  const uint16_t *ranking = ranking_of(f, &scratch);
  const size_t vectors = DIVIDE_UP(f->run_count, LANES);
  summands *totals = ARENA_ARRAY(&scratch, summands, vectors);
  summands *nexts = ARENA_ARRAY(&scratch, summands, vectors);
  addition *additions = ARENA_ARRAY(&scratch, addition, vectors);
  for (size_t v = 0; v < vectors; v++) {
    load_place(&totals[v], f, ranking, v, 0);
    additions[v] = (addition){&totals[v], &nexts[v]};
  }
  for (size_t place = 1; place < f->runs[ranking[0]].length; place++) {
    size_t v = 0;
    for (; v < vectors && place < f->runs[ranking[v * LANES]].length; v++) {
      load_place(&nexts[v], f, ranking, v, place);
    }
    if (!totals_add(additions, v, scratch)) {
      return false;
    }
  }
  affine *ranked = ARENA_ARRAY(&scratch, affine, f->run_count);
  totals_store(ranked, totals, f->run_count, scratch);
  for (size_t rank = 0; rank < f->run_count; rank++) {
    out[ranking[rank]] = ranked[rank];
  }
  return true;
}

static void add_runs_one_by_one(affine *out, const bucket_runs *f, arena scratch) {
  affine *gathered = ARENA_ARRAY(&scratch, affine, f->longest);
  for (size_t r = 0; r < f->run_count; r++) {
    for (size_t place = 0; place < f->runs[r].length; place++) {
      point_of(&gathered[place], f, f->runs[r], place);
    }
    CURVE_GROUP.sum_vartime(&out[r], gathered, f->runs[r].length, scratch);
  }
}

// Adds up the runs of each bucket. Buckets without a run are left as they are.
static void fill_buckets(affine *buckets, const bucket_runs *f, arena scratch) {
  affine *totals = ARENA_ARRAY(&scratch, affine, f->run_count);
  if (f->run_count > 0 && !add_runs_in_lanes(totals, f, scratch)) {
    add_runs_one_by_one(totals, f, scratch);
  }
  for (size_t first = 0, end = 0; first < f->run_count; first = end) {
    const size_t bucket = f->runs[first].bucket;
    while (end < f->run_count && f->runs[end].bucket == bucket) {
      end++;
    }
    buckets[bucket] = totals[first];
    if (end - first > 1) {
      CURVE_GROUP.sum_vartime(&buckets[bucket], &totals[first], end - first, scratch);
    }
  }
}

// The sum of (b + 1) * buckets[b]. Lane l takes the buckets b = LANES * v + l, and by running sums
// gets S, their sum, and T, the sum of (v + 1) times each. Its share of the result is
//
//   LANES * (T - S) + (l + 1) * S.
static void aggregate_buckets(affine *out, const affine *buckets, size_t count, arena scratch) {
  points sums[2], next; // S and T
  points_load(&sums[0], NULL, 0);
  sums[1] = sums[0];
  for (size_t v = count / LANES; v-- > 0;) {
    points_load(&next, &buckets[v * LANES], LANES);
    points_add(&sums[0], &sums[0], &next);
    points_add(&sums[1], &sums[1], &sums[0]);
  }
  enum { PARTS = 2 * LANES };
  affine parts[PARTS];
  uint32_t factors[PARTS];
  points_store(parts, sums, PARTS, scratch);
  for (uint32_t lane = 0; lane < LANES; lane++) {
    factors[lane] = lane + 1 - LANES;
    factors[LANES + lane] = LANES;
  }
  CURVE_GROUP.dot(out, parts, (integers){factors, 1, 3}, PARTS, scratch);
}

void curve_window_sum_vartime(element *out, const element *in, const int16_t *digits, size_t count,
                              unsigned width, arena scratch) {
  CHECK(count <= WINDOW_MAX_TERMS && width <= WINDOW_MAX_BITS);
  const size_t bucket_count = (size_t)1 << (width - 1);
  affine *buckets = ARENA_ARRAY(&scratch, affine, bucket_count);
  memset(buckets, 0, bucket_count * sizeof *buckets);
  bucket_runs f = {.in = in, .digits = digits};
  sort_into_runs(&f, count, bucket_count, &scratch);
  fill_buckets(buckets, &f, scratch);
  aggregate_buckets(out, buckets, bucket_count, scratch);
}
