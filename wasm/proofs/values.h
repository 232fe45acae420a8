// Scalars as values, so that proofs on a curve read like their formulas. All of it is
// constant-time in scalars.
#pragma once

#include "base/job.h"
#include "groups/scalars.h"
#include "schemes/tuple.h"

// No curve has longer integers or points.
enum { SCALAR_WORDS = 10, SCALAR_BYTES = 32, MAX_POINT_BYTES = 33 };

typedef struct {
  uint32_t words[SCALAR_WORDS];
} scalar;

// A group, and scratch for computing in it.
typedef struct {
  const group *group;
  size_t point_bytes; // in the compact form, the only one in a proof
  arena scratch;
} algebra;

static inline algebra algebra_of(const chunk *work) {
  const group *g = tuple_group(work);
  return (algebra){g, g->encoded_bytes[ENCODING_COMPACT], work->scratch};
}

static inline scalar small(uint64_t value) {
  return (scalar){{(uint32_t)value, (uint32_t)(value >> 32)}};
}

static inline integers as_integers(const algebra *f, const scalar *list) {
  return (integers){list->words, SCALAR_WORDS, f->group->order_bits};
}

static inline scalar plus(const algebra *f, scalar a, scalar b) {
  scalars_add(a.words, f->group, a.words, b.words);
  return a;
}

static inline scalar minus(const algebra *f, scalar a, scalar b) {
  scalars_subtract(a.words, f->group, a.words, b.words, f->scratch);
  return a;
}

static inline scalar negative(const algebra *f, scalar a) { return minus(f, small(0), a); }

static inline scalar times(const algebra *f, scalar a, scalar b) {
  f->group->multiply_scalars(a.words, a.words, b.words, f->scratch);
  return a;
}

static inline scalar inverse(const algebra *f, scalar a) {
  scalars_invert(a.words, f->group, a.words, f->scratch);
  return a;
}

static inline scalar raise_to(const algebra *f, scalar a, size_t public_exponent) {
  scalar power = small(1);
  for (size_t rest = public_exponent; rest > 0; rest /= 2, a = times(f, a, a)) {
    if (rest % 2 == 1) {
      power = times(f, power, a);
    }
  }
  return power;
}

static inline scalar uniform(const algebra *f, random_stream *stream) {
  scalar drawn = {0};
  scalars_random(drawn.words, f->group, stream);
  return drawn;
}

// One of the signed integers that JavaScript wrote.
static inline scalar input_scalar(const algebra *f, const uint32_t *list, size_t index) {
  scalar read = {0};
  scalars_from_integer(read.words, f->group, scalars_at(f->group, list, index), f->scratch);
  return read;
}

// out = the sum of k[i] * in[i], for lists of any length.
void linear_combination(element *out, const algebra *f, const element *in, integers k,
                        size_t count);

// out[i] = 1 / in[i], by Montgomery's trick. If any is zero, all of `out` is. They may not overlap.
void scalar_list_invert(scalar *out, const algebra *f, const scalar *in, size_t count);

// Lists of consecutive encodings. Decoding tells whether all of them are valid.
bool point_list_decode(element *out, const algebra *f, const uint8_t *in, size_t count);
void point_list_encode(uint8_t *out, const algebra *f, const element *in, size_t count);
bool scalar_list_decode(scalar *out, const algebra *f, const uint8_t *in, size_t count);
void scalar_list_encode(uint8_t *out, const algebra *f, const scalar *in, size_t count);
