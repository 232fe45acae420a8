// The prover of range/aggregate.h.
#include <string.h>

#include "range/aggregate.h"

enum { CIRCUIT, WITNESS, RECORD, RANDOMNESS, BASES };

typedef struct {
  scalar *a, *alpha1, *b, *alpha2, *m;
} witness;

static witness witness_at(const circuit *c, const void *bytes) {
  const size_t n = c->shape.length;
  scalar *a = (scalar *)bytes, *b = &a[n + 1];
  return (witness){a, &a[n], b, &b[n], &b[n + 1]};
}

status aggregate_solve(chunk *work) {
  const algebra f = algebra_of(work);
  const circuit *c = chunk_input(work, CIRCUIT);
  const witness w = witness_at(c, chunk_output(work));
  for (size_t j = 0; j < c->ciphertext_count; j++) {
    w.m[j] = input_scalar(&f, chunk_input(work, 1), j);
  }
  scalar one = small(1);
  circuit_solve((variables){{[WIRE_A] = w.a, [WIRE_B] = w.b, [PLAINTEXT] = w.m, [CONSTANT] = &one}},
                &f, c);
  random_stream stream = chunk_random(work, 0);
  *w.alpha1 = uniform(&f, &stream);
  *w.alpha2 = uniform(&f, &stream);
  return STATUS_OK;
}

status aggregate_invert(chunk *work) {
  const algebra f = algebra_of(work);
  const circuit *c = chunk_input(work, CIRCUIT);
  const buffer given = work->job->inputs[WITNESS];
  const witness w = witness_at(c, memcpy(chunk_output(work), given.data, given.length));
  transcript t;
  const scalar e = aggregate_lookup_challenge(&f, &t, c, chunk_input(work, RECORD));
  // The digits make room for the divisors, and are then put back.
  for (size_t k = 0; k < c->digit_count; k++) {
    w.a[k] = plus(&f, w.a[k], e);
  }
  scalar_list_invert(w.b, &f, w.a, c->digit_count);
  memcpy(w.a, given.data, c->digit_count * sizeof(scalar));
  return STATUS_OK;
}

// Writes V and each T, from their factors on the bases.
static void commit_to_link(uint8_t *out, algebra f, const element *bases,
                           const scalar secrets[LINK_SCALARS], const scalar nonces[LINK_SCALARS]) {
  const scalar factors[][BASE_COUNT] = {
      {[BASE_G] = secrets[LINK_M], [BASE_H] = secrets[LINK_GAMMA]},
      {[BASE_B] = nonces[LINK_R]},
      {[BASE_K] = nonces[LINK_R], [BASE_G] = nonces[LINK_M]},
      {[BASE_G] = nonces[LINK_M], [BASE_H] = nonces[LINK_GAMMA]},
  };
  element *point = elements_take(f.group, &f.scratch, 1);
  for (size_t i = 0; i < AGGREGATE_POINTS - AT_V; i++) {
    linear_combination(point, &f, bases, as_integers(&f, factors[i]), BASE_COUNT);
    point_list_encode(&out[i * f.point_bytes], &f, point, 1);
  }
}

status aggregate_link(chunk *work) {
  const algebra f = algebra_of(work);
  const circuit *c = chunk_input(work, CIRCUIT);
  const witness w = witness_at(c, chunk_input(work, WITNESS));
  const size_t n = c->shape.length;
  argument_prover *p = chunk_output(work);
  scalar *wm = &p->lists[2 * n];
  uint8_t *link = (uint8_t *)&wm[c->ciphertext_count];
  uint8_t *responses = &link[(AGGREGATE_POINTS - AT_V) * f.point_bytes];

  transcript t;
  const circuit_challenges with = aggregate_challenges(&f, &t, c, chunk_input(work, RECORD));
  circuit_weigh(p->lists, wm, f, c, with, small(1));
  for (size_t k = 0; k < n; k++) {
    p->lists[k] = plus(&f, p->lists[k], w.a[k]);
    p->lists[n + k] = plus(&f, p->lists[n + k], times(&f, with.u, w.b[k]));
  }

  random_stream stream = chunk_random(work, 0);
  scalar secrets[LINK_SCALARS] = {[LINK_GAMMA] = uniform(&f, &stream)};
  for (size_t j = 0; j < c->ciphertext_count; j++) {
    const scalar r = input_scalar(&f, chunk_input(work, RANDOMNESS), j);
    secrets[LINK_R] = plus(&f, secrets[LINK_R], times(&f, wm[j], r));
    secrets[LINK_M] = plus(&f, secrets[LINK_M], times(&f, wm[j], w.m[j]));
  }
  scalar z[LINK_SCALARS];
  for (size_t i = 0; i < LINK_SCALARS; i++) {
    z[i] = uniform(&f, &stream);
  }
  commit_to_link(link, f, chunk_input(work, BASES), secrets, z);
  const scalar challenge = aggregate_link_challenge(&f, &t, link);
  for (size_t i = 0; i < LINK_SCALARS; i++) {
    z[i] = plus(&f, z[i], times(&f, challenge, secrets[i]));
  }
  scalar_list_encode(responses, &f, z, LINK_SCALARS);
  aggregate_absorb_responses(&f, &t, responses);

  const scalar second_blind = times(&f, with.u, minus(&f, *w.alpha2, secrets[LINK_GAMMA]));
  argument_begin(p, &f, t, with.y, plus(&f, *w.alpha1, second_blind));
  return STATUS_OK;
}
