#include "groups/pairing/batch.h"

#include <string.h>

enum {
  WINDOW_BITS = 4,
  WINDOW_MULTIPLES = 1 << (WINDOW_BITS - 1),
  SCALAR_WORDS = 8,
  PIECE_WORDS = 5,
  // Results that share an inversion. This bounds the scratch, however long the batch.
  RESULTS_AT_ONCE = 64,
  // Items of a `dot` that share their doublings. This bounds the scratch too.
  TERMS_AT_ONCE = 8,
};

_Static_assert(BATCH_ROWS % FP_LANES == 0, "whole values of rows");

static fp *value_at(const law *l, const fp *list, size_t index) {
  return (fp *)&list[index * l->width];
}

// Results on their way to `out`, a value at a time.
typedef struct {
  const law *law;
  fp_stored *out;
  size_t count;
  fp *values;
} results;

static results results_for(const law *l, fp_stored *out, size_t count, arena *from) {
  return (results){l, out, count,
                   law_take(l, from, DIVIDE_UP(MIN(count, RESULTS_AT_ONCE), FP_LANES))};
}

// The value whose lanes include item `index`.
static fp *results_value(const results *r, size_t index) {
  return value_at(r->law, r->values, index % RESULTS_AT_ONCE / FP_LANES);
}

// Notes that the items before `end` are computed, and stores them once a block is full or the batch
// ends.
static void results_reach(const results *r, size_t end, arena scratch) {
  if (end >= r->count || end % RESULTS_AT_ONCE == 0) {
    const size_t first = (end - 1) / RESULTS_AT_ONCE * RESULTS_AT_ONCE;
    r->law->store(r->law, stored_at(r->law, r->out, first), r->values, MIN(end, r->count) - first,
                  scratch);
  }
}

void law_times_z(const law *l, fp *out, const fp *a) {
  fp_copy(out, a, l->width);
  for (int bit = 62; bit >= 0; bit--) {
    l->twice(l, out, out);
    if (PAIRING_Z >> bit & 1) {
      l->add(l, out, out, a);
    }
  }
}

// Scott's test ("A note on group membership tests for G1, G2 and GT on BLS pairing-friendly
// curves"): only on the subgroup does the endomorphism act as its power of z.
static fp_word is_in_subgroup(const law *l, const fp *a, arena scratch) {
  fp *multiple = law_take(l, &scratch, 1);
  fp *other = law_take(l, &scratch, 1);
  law_times_z(l, multiple, a);
  if (l->pieces == 2) {
    fp_copy(other, multiple, l->width);
    law_times_z(l, multiple, other);
  }
  l->endomorphism(l, other, a);
  law_negate(l, other);
  l->add(l, other, other, multiple);
  return l->is_identity(l, other);
}

size_t batch_decode(const law *l, fp_stored *out, const encoding *in, size_t count, bool is_trusted,
                    arena scratch) {
  fp *value = law_take(l, &scratch, 1);
  for (size_t first = 0; first < count; first += FP_LANES) {
    const size_t lanes = MIN(FP_LANES, count - first);
    fp_word is_valid = l->parse(l, stored_at(l, out, first), &in[first], lanes, scratch);
    if (is_trusted) {
      continue;
    }
    l->load(l, value, stored_at(l, out, first), lanes);
    is_valid &= l->is_on_curve(l, value, scratch) & is_in_subgroup(l, value, scratch);
    for (size_t lane = 0; lane < lanes; lane++) {
      if (!is_valid[lane]) {
        return first + lane;
      }
    }
  }
  return count;
}

void batch_negate(const law *l, fp_stored *out, const fp_stored *in, size_t count, arena scratch) {
  const results r = results_for(l, out, count, &scratch);
  for (size_t first = 0; first < count; first += FP_LANES) {
    l->load(l, results_value(&r, first), stored_at(l, in, first), count - first);
    law_negate(l, results_value(&r, first));
    results_reach(&r, first + FP_LANES, scratch);
  }
}

void batch_add(const law *l, fp_stored *out, const fp_stored *a, const fp_stored *b, size_t count,
               arena scratch) {
  const results r = results_for(l, out, count, &scratch);
  fp *right = law_take(l, &scratch, 1);
  for (size_t first = 0; first < count; first += FP_LANES) {
    fp *sum = results_value(&r, first);
    l->load(l, sum, stored_at(l, a, first), count - first);
    l->load(l, right, stored_at(l, b, first), count - first);
    l->add(l, sum, sum, right);
    results_reach(&r, first + FP_LANES, scratch);
  }
}

// Puts the sum of all lanes in every lane.
static void fold(const law *l, fp *a, arena scratch) {
  fp *rotated = law_take(l, &scratch, 1);
  for (int distance = 1; distance < FP_LANES; distance *= 2) {
    for (int i = 0; i < distance; i++) {
      fp_rotate(rotated, i == 0 ? a : rotated, l->width);
    }
    l->add(l, a, a, rotated);
  }
}

void batch_sum(const law *l, fp_stored *out, const fp_stored *in, size_t count, arena scratch) {
  fp *total = law_take(l, &scratch, 1);
  fp *next = law_take(l, &scratch, 1);
  l->load(l, total, in, count);
  for (size_t first = FP_LANES; first < count; first += FP_LANES) {
    l->load(l, next, stored_at(l, in, first), count - first);
    l->add(l, total, total, next);
  }
  fold(l, total, scratch);
  l->store(l, out, total, 1, scratch);
}

// A digit times the base of each lane, reading all `count` multiples whatever the digits.
static void pick(const law *l, fp *out, const fp *multiples, int count, fp_word digits) {
  const fp_word is_negative = fp_lanes_negative(digits);
  const fp_word absolutes = (digits ^ is_negative) - is_negative;
  law_set_identity(l, out);
  for (int i = 0; i < count; i++) {
    const fp_word is_chosen = fp_lanes_negative((absolutes ^ (i + 1)) - 1);
    fp_move_if(out, value_at(l, multiples, (size_t)i), is_chosen, l->width);
  }
  l->negate_if(l, out, is_negative);
}

// Given the first of `count` multiples, computes the others.
static void fill_multiples(const law *l, fp *multiples, size_t count) {
  for (size_t i = 1; i < count; i++) {
    if (i % 2 == 1) {
      l->twice(l, value_at(l, multiples, i), value_at(l, multiples, i / 2));
    } else {
      l->add(l, value_at(l, multiples, i), value_at(l, multiples, i - 1), multiples);
    }
  }
}

// number /= z, a bit at a time. Returns the remainder.
static uint64_t divide_by_z(uint32_t number[SCALAR_WORDS]) {
  uint64_t rest = 0;
  for (size_t i = SCALAR_WORDS; i-- > 0;) {
    for (int bit = 0; bit < 32; bit++) {
      const uint64_t doubled = rest << 1 | number[i] >> 31;
      // The top bit of z is set, so doubled >= z needs its own set, and the difference's clear.
      const uint64_t fits = (rest | (doubled & ~(doubled - PAIRING_Z))) >> 63;
      const int32_t choice = (int32_t)mask_from_bit((uint32_t)fits);
      rest = doubled - (PAIRING_Z & (uint64_t)(int64_t)choice);
      number[i] = number[i] << 1 | (uint32_t)fits;
    }
  }
  return rest;
}

// A term of a sum in each lane: a signed multiplier, and the multiples of its base.
typedef struct {
  uint32_t k[FP_LANES][PIECE_WORDS];
  fp *multiples;
} term;

static void negate_words_if(uint32_t *out, const uint32_t *k, size_t count, mask choice) {
  uint64_t carry = choice & 1;
  for (size_t i = 0; i < count; i++, carry >>= 32) {
    carry += k[i] ^ choice;
    out[i] = (uint32_t)carry;
  }
}

// The GLV or GLS decomposition: writes k in the base by which the endomorphism multiplies. As |k|
// <= 2^255 < 2^64 z^3, each piece has at most 256 / pieces bits.
static void glv_split(const law *l, term *terms, size_t lane, const uint32_t *k) {
  const mask is_negative = mask_is_negative((int32_t)k[SCALAR_WORDS - 1]);
  uint32_t absolute[SCALAR_WORDS];
  negate_words_if(absolute, k, SCALAR_WORDS, is_negative);
  uint64_t digits[4];
  for (size_t i = 0; i < 3; i++) {
    digits[i] = divide_by_z(absolute);
  }
  memcpy(&digits[3], absolute, sizeof *digits);
  for (size_t i = 0; i < l->pieces; i++) {
    const natural piece = {terms[i].k[lane], PIECE_WORDS};
    if (l->pieces == 2) {
      natural_mul(piece, (natural){(uint32_t *)&digits[(2 * i) + 1], 2},
                  (natural){(uint32_t *)&PAIRING_Z, 2});
    }
    natural_add(piece, piece, (natural){(uint32_t *)&digits[i * 4 / l->pieces], 2});
    negate_words_if(piece.words, piece.words, PIECE_WORDS, is_negative);
  }
}

static size_t pieces_for(const law *l, integers k) { return k.bits > SHORT_BITS ? l->pieces : 1; }

// The terms for up to FP_LANES items.
static void prepare(const law *l, term *terms, const fp_stored *in, integers k, size_t count,
                    arena *from) {
  const size_t pieces = pieces_for(l, k);
  for (size_t i = 0; i < pieces; i++) {
    terms[i] = (term){.multiples = law_take(l, from, WINDOW_MULTIPLES)};
  }
  for (size_t lane = 0; lane < MIN(count, FP_LANES); lane++) {
    if (pieces == 1) {
      memcpy(terms->k[lane], integer_at(k, lane), ((k.bits / 32) + 1) * sizeof(uint32_t));
    } else {
      glv_split(l, terms, lane, integer_at(k, lane));
    }
  }
  l->load(l, terms->multiples, in, count);
  fill_multiples(l, terms->multiples, WINDOW_MULTIPLES);
  for (size_t i = 1; i < pieces; i++) {
    for (size_t j = 0; j < WINDOW_MULTIPLES; j++) {
      l->endomorphism(l, value_at(l, terms[i].multiples, j),
                      value_at(l, terms[i - 1].multiples, j));
    }
  }
}

// Lane l becomes the sum of k[i] * in[i] over the i with i % FP_LANES = l, by Straus's method.
static void multi_mul(const law *l, fp *out, const fp_stored *in, integers k, size_t count,
                      arena scratch) {
  const size_t pieces = pieces_for(l, k);
  const size_t term_count = pieces * DIVIDE_UP(count, FP_LANES);
  term *terms = ARENA_ARRAY(&scratch, term, term_count);
  for (size_t first = 0; first < count; first += FP_LANES) {
    const integers rest = {integer_at(k, first), k.stride, k.bits};
    prepare(l, &terms[first / FP_LANES * pieces], stored_at(l, in, first), rest, count - first,
            &scratch);
  }
  fp *picked = law_take(l, &scratch, 1);
  law_set_identity(l, out);
  const unsigned bits = pieces == 1 ? k.bits : 32 * SCALAR_WORDS / (unsigned)pieces;
  for (unsigned window = integer_digit_count(bits, WINDOW_BITS); window-- > 0;) {
    for (const term *t = terms; t < terms + term_count; t++) {
      fp_word digits = {0};
      for (size_t lane = 0; lane < FP_LANES; lane++) {
        digits[lane] = integer_digit(t->k[lane], window, WINDOW_BITS);
      }
      pick(l, picked, t->multiples, WINDOW_MULTIPLES, digits);
      l->add(l, out, out, picked);
    }
    for (int i = 0; i < WINDOW_BITS && window > 0; i++) {
      l->twice(l, out, out);
    }
  }
}

void batch_multiply(const law *l, fp_stored *out, const fp_stored *in, integers k, size_t count,
                    arena scratch) {
  const results r = results_for(l, out, count, &scratch);
  for (size_t first = 0; first < count; first += FP_LANES) {
    const integers rest = {integer_at(k, first), k.stride, k.bits};
    multi_mul(l, results_value(&r, first), stored_at(l, in, first), rest,
              MIN(FP_LANES, count - first), scratch);
    results_reach(&r, first + FP_LANES, scratch);
  }
}

void batch_dot(const law *l, fp_stored *out, const fp_stored *in, integers k, size_t count,
               arena scratch) {
  fp *total = law_take(l, &scratch, 1);
  fp *next = law_take(l, &scratch, 1);
  law_set_identity(l, total);
  for (size_t first = 0; first < count; first += TERMS_AT_ONCE) {
    const integers rest = {integer_at(k, first), k.stride, k.bits};
    multi_mul(l, next, stored_at(l, in, first), rest, MIN(TERMS_AT_ONCE, count - first), scratch);
    l->add(l, total, total, next);
  }
  fold(l, total, scratch);
  l->store(l, out, total, 1, scratch);
}

// A value with the element in every lane, in new scratch.
static fp *broadcast(const law *l, const fp_stored *in, arena *from) {
  fp *value = law_take(l, from, 1);
  l->load(l, value, in, 1);
  fold(l, value, *from);
  return value;
}

// Sets one lane of a value whose lanes are filled in order.
static void place(const law *l, fp *out, size_t lane, const fp *a) {
  if (lane == 0) {
    fp_copy(out, a, l->width);
  } else {
    fp_move_if(out, a, fp_only_lane(lane), l->width);
  }
}

void batch_build_table(const law *l, fp *table, const fp_stored *base, arena scratch) {
  fp *row_base = broadcast(l, base, &scratch);
  for (size_t row = 0; row < BATCH_ROWS; row += FP_LANES) {
    fp *multiples = value_at(l, table, row / FP_LANES * BATCH_ROW_ENTRIES);
    for (size_t lane = 0; lane < FP_LANES; lane++) {
      place(l, multiples, lane, row_base);
      for (int i = 0; i < BATCH_ROW_BITS; i++) {
        l->twice(l, row_base, row_base);
      }
    }
    fill_multiples(l, multiples, BATCH_ROW_ENTRIES);
  }
}

// Computes one fixed-base sum, and leaves it in every lane.
static void add_up(const law *l, fp *total, const fixed_sum *sum, arena scratch) {
  fp *picked = law_take(l, &scratch, 1);
  bool is_empty = sum->start == NULL;
  l->load(l, total, sum->start, !is_empty);
  for (const fixed_term *t = sum->terms; t < sum->terms + 2; t++) {
    const unsigned rows = t->table == NULL ? 0 : integer_digit_count(t->bits, BATCH_ROW_BITS);
    for (unsigned row = 0; row < rows; row += FP_LANES) {
      fp_word digits = {0};
      for (unsigned lane = 0; lane < MIN(FP_LANES, rows - row); lane++) {
        digits[lane] = integer_digit(t->k, row + lane, BATCH_ROW_BITS);
      }
      const fp *multiples = value_at(l, t->table, (size_t)row / FP_LANES * BATCH_ROW_ENTRIES);
      pick(l, is_empty ? total : picked, multiples, BATCH_ROW_ENTRIES, digits);
      if (!is_empty) {
        l->add(l, total, total, picked);
      }
      is_empty = false;
    }
  }
  fold(l, total, scratch);
}

void batch_multiply_fixed(const law *l, fp_stored *out, const fixed_sum *sums, size_t count,
                          arena scratch) {
  const results r = results_for(l, out, count, &scratch);
  fp *total = law_take(l, &scratch, 1);
  for (size_t i = 0; i < count; i++) {
    add_up(l, total, &sums[i], scratch);
    place(l, results_value(&r, i), i % FP_LANES, total);
    results_reach(&r, i + 1, scratch);
  }
}

void batch_multiples(const law *l, fp_stored *out, const fp_stored *base, size_t count,
                     arena scratch) {
  const results r = results_for(l, out, count, &scratch);
  const fp *single = broadcast(l, base, &scratch);
  fp *step = law_take(l, &scratch, 1);
  fp *next = law_take(l, &scratch, 1);
  law_set_identity(l, step);
  for (size_t lane = 0; lane < FP_LANES; lane++) {
    l->add(l, step, step, single);
    place(l, next, lane, step);
  }
  for (size_t first = 0; first < count; first += FP_LANES) {
    fp_copy(results_value(&r, first), next, l->width);
    results_reach(&r, first + FP_LANES, scratch);
    l->add(l, next, next, step);
  }
}
