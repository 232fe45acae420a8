// The group interface over the points of the curve.
#include "groups/curve/buckets.h"
#include "groups/curve/chords.h"
#include "groups/curve/encoding.h"
#include "groups/curve/fixed_base.h"
#include "groups/curve/point.h"
#include "groups/curve/scalar.h"

// A long sum is first reduced to this many subtotals. More would share each inversion better, but
// are themselves added by the complete law.
enum { SUBTOTALS = 96 };

static const affine GENERATOR = {GENERATOR_X, GENERATOR_Y};
static const u256 ORDER[2] = {CURVE_ORDER}; // padded to the words of an integer

// 512 random bits modulo n are within 2^-256 of uniform.
static void random_exponent(uint32_t *out, random_stream *stream) {
  uint32_t wide[RANDOM_BLOCK_WORDS];
  u256 scalar;
  random_block(wide, stream);
  scalar_reduce(&scalar, wide);
  memset(out, 0, INTEGER_WORDS * sizeof *out);
  memcpy(out, &scalar, sizeof scalar);
}

static bool is_exponent(const uint32_t *k) {
  u256 low;
  memcpy(&low, k, sizeof low);
  return (mask_is_zero(k[8] | k[9]) & ~u256_is_zero(&low) & u256_is_below(&low, &CURVE_ORDER)) != 0;
}

static void multiply_scalars(uint32_t *out, const uint32_t *a, const uint32_t *b, arena scratch) {
  (void)scratch;
  scalar_mul((u256 *)out, (const u256 *)a, (const u256 *)b);
  out[8] = out[9] = 0;
}

static void negate(element *out, const element *in, size_t count, arena scratch) {
  (void)scratch;
  memmove(out, in, count * sizeof(affine));
  for (size_t i = 0; i < count; i++) {
    affine_negate_if((affine *)out + i, ~(mask)0);
  }
}

static void add(element *out, const element *a, const element *b, size_t count, arena scratch) {
  points *sums = ARENA_ARRAY(&scratch, points, DIVIDE_UP(count, LANES));
  for (size_t first = 0; first < count; first += LANES) {
    points left, right;
    points_load(&left, (const affine *)a + first, count - first);
    points_load(&right, (const affine *)b + first, count - first);
    points_add(&sums[first / LANES], &left, &right);
  }
  points_store(out, sums, count, scratch);
}

// Adds `in` up to SUBTOTALS subtotals, a row of that many at a time. False if a chord was missing.
static bool subtotals_by_chords(affine *out, const affine *in, size_t count, arena scratch) {
  enum { VECTORS = SUBTOTALS / LANES };
  affine_lanes *totals = ARENA_ARRAY(&scratch, affine_lanes, VECTORS);
  affine_lanes *nexts = ARENA_ARRAY(&scratch, affine_lanes, VECTORS);
  chord *additions = ARENA_ARRAY(&scratch, chord, VECTORS);
  for (size_t v = 0; v < VECTORS; v++) {
    chords_load(&totals[v], &in[v * LANES], LANES);
    additions[v] = (chord){&totals[v], &nexts[v]};
  }
  for (size_t next = SUBTOTALS; next < count;) {
    size_t v = 0;
    for (; v < VECTORS && next < count; v++, next += LANES) {
      chords_load(&nexts[v], &in[next], count - next);
    }
    if (!chords_add(additions, v, scratch)) {
      return false;
    }
  }
  chords_store(out, totals, SUBTOTALS);
  return true;
}

// Adds up a list of public points, by batched affine addition if the list is long.
static void sum_vartime(element *out, const element *in, size_t count, arena scratch) {
  if (!CURVE_IS_EDWARDS && count >= (size_t)2 * SUBTOTALS) {
    affine *subtotals = ARENA_ARRAY(&scratch, affine, SUBTOTALS);
    if (subtotals_by_chords(subtotals, in, count, scratch)) {
      in = subtotals;
      count = SUBTOTALS;
    }
  }
  points total, next;
  points_load(&total, in, count);
  for (size_t first = LANES; first < count; first += LANES) {
    points_load(&next, (const affine *)in + first, count - first);
    points_add(&total, &total, &next);
  }
  points_fold(&total);
  points_store(out, &total, 1, scratch);
}

static void multiply(element *out, const element *in, integers k, size_t count, arena scratch) {
  // Alone, a point is quicker on the serial kernel than beside three empty lanes.
  if (count == 1) {
    point product;
    point_multi_mul(&product, in, k, 1, scratch);
    point_store(out, &product, 1, scratch);
    return;
  }
  points *products = ARENA_ARRAY(&scratch, points, DIVIDE_UP(count, LANES));
  for (size_t first = 0; first < count; first += LANES) {
    const integers rest = {integer_at(k, first), k.stride, k.bits};
    points_multi_mul(&products[first / LANES], (const affine *)in + first, rest,
                     MIN(LANES, count - first), scratch);
  }
  points_store(out, products, count, scratch);
}

static void dot(element *out, const element *in, integers k, size_t count, arena scratch) {
  points total;
  points_multi_mul(&total, in, k, count, scratch);
  points_fold(&total);
  points_store(out, &total, 1, scratch);
}

const group CURVE_GROUP = {
    .element_size = sizeof(affine),
    .encoded_bytes = {[ENCODING_WORKING] = WORKING_BYTES, [ENCODING_COMPACT] = COMPACT_BYTES},
    .integer_words = INTEGER_WORDS,
    .order_bits = ORDER_BITS,
    .exponent_bits = ORDER_BITS,
    .table_size = sizeof(fixed_table),
    .generator = &GENERATOR,
    .order = (const uint32_t *)ORDER,
    .decode = curve_decode,
    .encode = curve_encode,
    .random_exponent = random_exponent,
    .is_exponent = is_exponent,
    .multiply_scalars = multiply_scalars,
    .negate = negate,
    .add = add,
    .sum_vartime = sum_vartime,
    .multiply = multiply,
    .dot = dot,
    .window_sum_vartime = curve_window_sum_vartime,
    .build_table = curve_build_table,
    .multiply_fixed = curve_multiply_fixed,
};
