#include "range/circuit.h"

#include "bignum/natural.h"

static natural as_natural(scalar *k) { return (natural){k->words, SCALAR_WORDS}; }

// The lesser of base - 1 and rest / step, by long division.
static scalar largest_digit(const algebra *f, scalar rest, scalar step, uint32_t base) {
  uint32_t digit = 0;
  for (uint32_t bit = base / 2; bit > 0; bit /= 2) {
    scalar part = times(f, step, small(bit));
    scalar less = minus(f, rest, part);
    const mask is_short = natural_is_below(as_natural(&rest), as_natural(&part));
    natural_select(as_natural(&rest), is_short, as_natural(&rest), as_natural(&less));
    digit |= bit & ~is_short;
  }
  return small(digit);
}

void circuit_solve(variables values, const algebra *f, const circuit *c) {
  scalar *a = values.of[WIRE_A], *b = values.of[WIRE_B];
  scalar rest = small(0);
  for (size_t i = 0; i < c->term_count; i++) {
    const circuit_term *t = &c->terms[i];
    if (i == 0 || t->row != c->terms[i - 1].row) {
      rest = t->row < c->shape.length ? negative(f, times(f, a[t->row], b[t->row])) : small(0);
    }
    scalar *value = &values.of[t->kind][t->index];
    if (t->role != KNOWN) {
      *value = t->role == DIGIT ? largest_digit(f, rest, t->factor, c->base) : rest;
    }
    rest = minus(f, rest, times(f, t->factor, *value));
  }
  for (uint32_t j = 0; j < c->base; j++) {
    uint32_t occurrences = 0;
    for (size_t k = 0; k < c->digit_count; k++) {
      occurrences += 1 & mask_is_zero(a[k].words[0] ^ j);
    }
    a[c->digit_count + j] = small(occurrences);
  }
}

// The weight of a row, for rows that are visited in rising order.
typedef struct {
  size_t row;
  scalar weight;
} row_cursor;

static scalar weight_of_row(row_cursor *at, const algebra *f, size_t row, scalar y) {
  CHECK(at->row <= row);
  for (; at->row < row; at->row++) {
    at->weight = times(f, at->weight, y);
  }
  return at->weight;
}

scalar circuit_weigh(scalar *offsets, scalar *wm, algebra f, const circuit *c,
                     circuit_challenges with, scalar scale) {
  const size_t n = c->shape.length;
  scalar *wb = offsets, *wa = &offsets[n], w1 = small(0);
  const variables weights = {{[WIRE_A] = wa, [WIRE_B] = wb, [PLAINTEXT] = wm, [CONSTANT] = &w1}};

  // One inversion serves each e + j, and then y.
  scalar *divisors = ARENA_ARRAY(&f.scratch, scalar, c->base + 1);
  scalar *inverses = ARENA_ARRAY(&f.scratch, scalar, c->base + 1);
  for (size_t j = 0; j <= c->base; j++) {
    divisors[j] = j < c->base ? plus(&f, with.e, small(j)) : with.y;
  }
  scalar_list_invert(inverses, &f, divisors, c->base + 1);
  const scalar y_inverse = inverses[c->base];

  row_cursor gates = {0, with.y}, others = {n, raise_to(&f, with.y, n + 1)};
  for (size_t k = 0; k < c->digit_count; k++) {
    const scalar weight = weight_of_row(&gates, &f, k, with.y);
    wb[k] = plus(&f, times(&f, weight, with.e), others.weight);
    w1 = minus(&f, w1, weight);
  }
  const scalar against_lookup = negative(&f, others.weight);
  for (size_t j = 0; j < c->base; j++) {
    wa[c->digit_count + j] = times(&f, against_lookup, inverses[j]);
  }
  for (const circuit_term *t = c->terms; t < c->terms + c->term_count; t++) {
    const scalar weight = weight_of_row(t->row < n ? &gates : &others, &f, t->row, with.y);
    scalar *total = &weights.of[t->kind][t->index];
    *total = plus(&f, *total, times(&f, weight, t->factor));
  }

  scalar product = negative(&f, times(&f, scale, w1));
  scalar of_wb = scale, of_wa = times(&f, scale, with.u);
  for (size_t k = 0; k < n; k++) {
    of_wb = times(&f, of_wb, y_inverse);
    of_wa = times(&f, of_wa, y_inverse);
    wb[k] = times(&f, wb[k], of_wb);
    product = plus(&f, product, times(&f, wa[k], wb[k]));
    wa[k] = times(&f, wa[k], of_wa);
  }
  return times(&f, product, with.u);
}
