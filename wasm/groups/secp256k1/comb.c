// Each multiplier is written with 256 digits that are all 1 or -1. The points are taken TEETH at a
// time, and a table holds their sums under every choice of signs. For each of the 256 places, one
// entry of each table goes to that place's total; Horner's rule then joins the totals. That is
// (62 + 256) / 6 = 53 additions for a term, all of them batched affine ones.
//
// Those fail on two points with the same x, and whoever chose the points could make that depend on
// the secret digits. So the totals start at a secret random point Z, or at its negative.
#include "groups/secp256k1/comb.h"

#include "base/declassify.h"
#include "groups/curve/chords.h"
#include "groups/curve/fixed_base.h"
#include "groups/curve/scalar.h"

enum { TEETH = ROW_BITS, PLACES = 256, PLACES_IN_LANE = PLACES / LANES, BLINDING_BITS = 128 };

// Entry e is the first point, plus each point t > 0 if bit t - 1 of e is set, and minus it if not.
typedef struct {
  affine entries[ROW_ENTRIES];
} comb_table;

// Loads one tooth of LANES tables. Past the end of the list a tooth is the identity.
static void load_tooth(affine_lanes *out, const affine *in, size_t count, size_t first,
                       mask negative) {
  affine picked[LANES];
  for (size_t lane = 0; lane < LANES; lane++) {
    const size_t index = first + (lane * TEETH);
    picked[lane] = index < count ? in[index] : AFFINE_IDENTITY;
    affine_negate_if(&picked[lane], negative);
  }
  chords_load(out, picked, LANES);
}

// Fills LANES tables for each vector, a table in each lane. Each tooth doubles their entries.
static bool build_tables(comb_table *out, const affine *in, size_t count, size_t vectors,
                         arena scratch) {
  affine_lanes *sums = ARENA_ARRAY(&scratch, affine_lanes, vectors * ROW_ENTRIES);
  affine_lanes *teeth = ARENA_ARRAY(&scratch, affine_lanes, 2 * vectors);
  chord *additions = ARENA_ARRAY(&scratch, chord, vectors * ROW_ENTRIES);
  for (size_t v = 0; v < vectors; v++) {
    load_tooth(&sums[v * ROW_ENTRIES], in, count, v * LANES * TEETH, 0);
  }
  for (size_t tooth = 1, filled = 1; tooth < TEETH; tooth++, filled *= 2) {
    size_t active = 0;
    for (size_t v = 0; v < vectors; v++) {
      affine_lanes *own = &sums[v * ROW_ENTRIES];
      affine_lanes *minus = &teeth[2 * v], *plus = minus + 1;
      load_tooth(minus, in, count, (v * LANES * TEETH) + tooth, ~(mask)0);
      load_tooth(plus, in, count, (v * LANES * TEETH) + tooth, 0);
      for (size_t e = 0; e < filled; e++) {
        own[filled + e] = own[e];
        additions[active++] = (chord){&own[e], minus};
        additions[active++] = (chord){&own[filled + e], plus};
      }
    }
    if (!chords_add(additions, active, scratch)) {
      return false;
    }
  }
  for (size_t i = 0; i < vectors * ROW_ENTRIES; i++) {
    affine entries[LANES];
    chords_store(entries, &sums[i], LANES);
    for (size_t lane = 0; lane < LANES; lane++) {
      out[((i / ROW_ENTRIES) * LANES) + lane].entries[i % ROW_ENTRIES] = entries[lane];
    }
  }
  return true;
}

// The bits b for which k is the sum of (2 b[i] - 1) 2^i: b = (k + 2^256 - 1) / 2 modulo n.
static u256 signs_of(const uint32_t *k) {
  static const u256 HALF = U256(0x7fffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0x5d576e73,
                                0x57a4501d, 0xdfe92f46, 0x681b20a1); // (n + 1) / 2
  u256 signs, all_ones;
  for (size_t i = 0; i < 8; i++) {
    all_ones.words[i] = ~CURVE_ORDER.words[i];
  }
  scalar_from_integer(&signs, k);
  scalar_add(&signs, &signs, &all_ones);
  scalar_mul(&signs, &signs, &HALF);
  return signs;
}

// The signed number of the entry for one place. If the first sign is minus, all are turned over.
static int32_t digit_at(const u256 signs[TEETH], size_t place) {
  uint32_t bits = 0;
  UNROLLED for (size_t tooth = 0; tooth < TEETH; tooth++) {
    bits |= (signs[tooth].words[place / 32] >> (place % 32) & 1) << tooth;
  }
  const mask negative = mask_from_bit(~bits & 1);
  return (int32_t)mask_negate(negative, (((bits >> 1) ^ negative) % ROW_ENTRIES) + 1);
}

// Adds one table's entry to the total of each place. Lane l of vector v has the place
// l * PLACES_IN_LANE + v.
static mask add_table(affine_lanes *totals, const comb_table *table, const u256 signs[TEETH],
                      arena scratch) {
  affine_lanes *nexts = ARENA_ARRAY(&scratch, affine_lanes, PLACES_IN_LANE);
  chord *additions = ARENA_ARRAY(&scratch, chord, PLACES_IN_LANE);
  for (size_t v = 0; v < PLACES_IN_LANE; v++) {
    affine picked[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
      row_look_up(&picked[lane], table->entries, digit_at(signs, (lane * PLACES_IN_LANE) + v));
    }
    chords_load(&nexts[v], picked, LANES);
    additions[v] = (chord){&totals[v], &nexts[v]};
  }
  return chords_add(additions, PLACES_IN_LANE, scratch);
}

// Starts the top place at -Z and the others at Z, which adds -Z to the result. It gives Z.
static affine start_totals(affine_lanes *totals, random_stream *stream, arena scratch) {
  uint32_t z[RANDOM_BLOCK_WORDS];
  random_block(z, stream);
  z[BLINDING_BITS / 32] = 0;
  affine starts[LANES];
  secp256k1.multiply(starts, secp256k1.generator, (integers){z, 0, BLINDING_BITS}, 1, scratch);
  const affine blinding = starts[0];
  for (size_t lane = 1; lane < LANES; lane++) {
    starts[lane] = blinding;
  }
  chords_load(&totals[0], starts, LANES);
  for (size_t v = 1; v < PLACES_IN_LANE - 1; v++) {
    totals[v] = totals[0];
  }
  affine_negate_if(&starts[LANES - 1], ~(mask)0);
  chords_load(&totals[PLACES_IN_LANE - 1], starts, LANES);
  return blinding;
}

// Horner's rule within each lane, and then over the lanes.
static void join_totals(point *out, const affine_lanes *totals, arena scratch) {
  affine stored[LANES];
  points sums, next;
  points_load(&sums, NULL, 0);
  for (size_t v = PLACES_IN_LANE; v-- > 0;) {
    chords_store(stored, &totals[v], LANES);
    points_load(&next, stored, LANES);
    points_double(&sums, &sums);
    points_add(&sums, &sums, &next);
  }
  points_store(stored, &sums, LANES, scratch);
  point_load(out, &stored[LANES - 1], 1);
  for (size_t lane = LANES - 1; lane-- > 0;) {
    for (size_t i = 0; i < PLACES_IN_LANE; i++) {
      point_double(out, out);
    }
    point lower;
    point_load(&lower, &stored[lane], 1);
    point_add(out, out, &lower);
  }
}

bool secp256k1_comb_sum(element *out, const element *in, integers k, size_t count,
                        random_stream *stream, arena scratch) {
  CHECK(count >= 1 && count <= COMB_MAX_TERMS);
  const size_t table_count = DIVIDE_UP(count, TEETH);
  const size_t vectors = DIVIDE_UP(table_count, LANES);
  comb_table *tables = ARENA_ARRAY(&scratch, comb_table, vectors * LANES);
  if (!build_tables(tables, in, count, vectors, scratch)) {
    return false;
  }

  affine_lanes *totals = ARENA_ARRAY(&scratch, affine_lanes, PLACES_IN_LANE);
  const affine blinding = start_totals(totals, stream, scratch);
  mask all_chords = ~(mask)0;
  for (size_t table = 0; table < table_count; table++) {
    u256 signs[TEETH] = {0};
    for (size_t tooth = 0; tooth < MIN(TEETH, count - (table * TEETH)); tooth++) {
      signs[tooth] = signs_of(integer_at(k, (table * TEETH) + tooth));
    }
    all_chords &= add_table(totals, &tables[table], signs, scratch);
  }
  if (!DECLASSIFIED(all_chords)) { // only at the odds of guessing Z
    return false;
  }

  point sum, correction;
  join_totals(&sum, totals, scratch);
  point_load(&correction, &blinding, 1);
  point_add(&sum, &sum, &correction);
  point_store(out, &sum, 1, scratch);
  return true;
}
