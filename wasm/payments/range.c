#include "payments/range.h"

#include <string.h>

#include "proofs/vectors.h"

// The challenges after A.
typedef struct {
  scalar y, z;
} range_challenges;

static range_challenges range_first_challenges(const algebra *f, transcript *t,
                                               const uint8_t *proof) {
  const scalar y = transcript_challenge(f, t, "range/y", proof, f->point_bytes);
  return (range_challenges){y, transcript_challenge(f, t, "range/z", proof, 0)};
}

// out[i] = z + d[i] * y^(N - i), and weights[j] = y^(N + 1) * z^(2j + 2).
static void range_offsets(scalar out[RANGE_LENGTH], scalar weights[RANGE_VALUES], const algebra *f,
                          range_challenges c) {
  scalar y_power = c.y;
  for (size_t j = RANGE_VALUES; j-- > 0;) {
    const scalar z_power = raise_to(f, c.z, (2 * j) + 2);
    weights[j] = times(f, z_power, raise_to(f, c.y, RANGE_LENGTH + 1));
    for (size_t i = RANGE_BITS; i-- > 0; y_power = times(f, y_power, c.y)) {
      const scalar d = times(f, z_power, small((uint64_t)1 << i));
      out[(j * RANGE_BITS) + i] = plus(f, c.z, times(f, d, y_power));
    }
  }
}

// Hashes a public label and a generator's number to the curve.
static void hash_to_point_vartime(element *out, const chunk *work, size_t number) {
  static const char LABEL[] = "blindsum/1/payments/generator";
  const vector_scheme *scheme = work->subject;
  const algebra f = algebra_of(work);
  uint8_t message[sizeof LABEL + 2] = {0};
  memcpy(message, LABEL, sizeof LABEL);
  message[sizeof LABEL] = (uint8_t)number;
  generators_hash_vartime(out, &f, scheme->shape_hash, message, sizeof message, 1);
}

status range_generators_vartime(chunk *work) {
  const algebra f = algebra_of(work);
  for (size_t i = work->first; i < work->first + work->count; i++) {
    element *out = element_at(f.group, chunk_output(work), i);
    if (i < AT_G) {
      hash_to_point_vartime(out, work, i);
    } else if (i == AT_G) {
      memcpy(out, f.group->generator, f.group->element_size);
    } else if (!point_list_decode(out, &f, chunk_input(work, 0), 1)) {
      return STATUS_INVALID_KEY;
    }
  }
  return STATUS_OK;
}

// A, from the bits as integers of one word: a, and then b = a - 1.
static void commit_to_bits(uint8_t *out, algebra f, const element *generators,
                           const uint32_t bits[2 * RANGE_LENGTH], scalar alpha) {
  const group *g = f.group;
  element *total = elements_take(g, &f.scratch, 1);
  element *blind = elements_take(g, &f.scratch, 1);
  linear_combination(total, &f, generators, (integers){bits, 1, 1}, (size_t)2 * RANGE_LENGTH);
  g->multiply(blind, element_at(g, generators, AT_H), as_integers(&f, &alpha), 1, f.scratch);
  g->add(total, total, blind, 1, f.scratch);
  g->encode(out, total, ENCODING_COMPACT);
}

status range_begin(chunk *work) {
  enum { GENERATORS, STATEMENT, OPENINGS };
  uint32_t *bits = ARENA_ARRAY(&work->scratch, uint32_t, (size_t)2 * RANGE_LENGTH);
  const algebra f = algebra_of(work);
  const uint32_t *openings = chunk_input(work, OPENINGS);
  argument_prover *p = chunk_output(work);
  scalar *a = p->lists, *b = &a[RANGE_LENGTH];
  uint8_t *commitment = (uint8_t *)&b[RANGE_LENGTH];

  for (size_t i = 0; i < RANGE_LENGTH; i++) {
    const uint32_t *v = scalars_at(f.group, openings, 2 * (i / RANGE_BITS));
    bits[i] = value_barrier(v[i % RANGE_BITS / 32] >> (i % RANGE_BITS % 32) & 1);
    bits[RANGE_LENGTH + i] = bits[i] - 1;
  }
  random_stream stream = chunk_random(work, 0);
  scalar alpha = uniform(&f, &stream);
  commit_to_bits(commitment, f, chunk_input(work, GENERATORS), bits, alpha);

  transcript t = transcript_of(chunk_input(work, STATEMENT), work->job->inputs[STATEMENT].length);
  const range_challenges c = range_first_challenges(&f, &t, commitment);
  scalar weights[RANGE_VALUES];
  range_offsets(b, weights, &f, c);
  for (size_t i = 0; i < RANGE_LENGTH; i++) {
    a[i] = minus(&f, small(bits[i]), c.z);
    b[i] = minus(&f, b[i], small(1 - bits[i]));
  }
  for (size_t j = 0; j < RANGE_VALUES; j++) {
    alpha = plus(&f, alpha, times(&f, weights[j], input_scalar(&f, openings, (2 * j) + 1)));
  }
  argument_begin(p, &f, t, c.y, alpha);
  return STATUS_OK;
}

// With o the offsets of range_offsets, P is
//
//   A - z * 1.U + o.W + the sum of weights[j] * V[j] - z * <1, o - 1> * G
bool range_weigh_vartime(scalar of_generators[GENERATOR_COUNT], scalar of_own[RANGE_OWN_POINTS],
                         algebra f, transcript statement, const uint8_t *proof, scalar weight) {
  const range_challenges c = range_first_challenges(&f, &statement, proof);
  scalar *offsets = ARENA_ARRAY(&f.scratch, scalar, RANGE_LENGTH);
  scalar weights[RANGE_VALUES];
  range_offsets(offsets, weights, &f, c);
  const scalar against_z = negative(&f, times(&f, weight, c.z));
  scalar surplus = small(0); // <1, o - 1>
  for (size_t i = RANGE_LENGTH; i-- > 0;) {
    of_generators[AT_U + i] = against_z;
    of_generators[AT_W + i] = times(&f, weight, offsets[i]);
    surplus = times(&f, plus(&f, surplus, minus(&f, offsets[i], small(1))), c.y);
  }
  of_generators[AT_G] = times(&f, against_z, surplus);
  of_generators[AT_H] = small(0);
  for (size_t j = 0; j < RANGE_VALUES; j++) {
    of_own[j] = times(&f, weight, weights[j]);
  }
  of_own[RANGE_VALUES] = weight;
  return argument_weigh_vartime(of_generators, &of_own[RANGE_VALUES + 1], &f, RANGE_SHAPE,
                                statement, c.y, &proof[f.point_bytes], weight);
}
