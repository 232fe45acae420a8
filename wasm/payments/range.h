// One zero-knowledge proof that two Pedersen commitments V[j] = v[j] * G + gamma[j] * H both hold
// 48-bit numbers: the aggregated Bulletproofs+ of Chung, Han, Ju, Kim and Seo. It is sound if
// nobody knows a relation between G, H and the N = 96 further generators of each of the lists U and
// W.
//
// With a the bits of both numbers and b = a - 1, the prover sends A = a.U + b.W + alpha * H, and is
// given y and z. Let
//
//   <a, b> = the sum of a[i] * b[i] * y^(i + 1)      d[48j + i] = z^(2j + 2) * 2^i
//
// Then the changes
//
//   a[i] -= z      b[i] += z + d[i] * y^(N - i)      alpha += y^(N + 1) * z^(2j + 2) * gamma[j]
//
// leave an opening of a point P that the verifier can compute. A proof is A, and then the argument
// for P (range/argument.h), whose five rounds stop at a length of 3.
#pragma once

#include "range/argument.h"

enum {
  RANGE_BITS = 48,
  RANGE_VALUES = 2,
  RANGE_LENGTH = RANGE_BITS * RANGE_VALUES,
  RANGE_ROUNDS = 5,
  RANGE_POINTS = 1 + (2 * RANGE_ROUNDS) + 2,
};

#define RANGE_SHAPE ((argument_shape){RANGE_LENGTH, RANGE_ROUNDS})

// The list of generators.
enum {
  AT_U = 0,
  AT_W = RANGE_LENGTH,
  AT_G = 2 * RANGE_LENGTH,
  AT_H = AT_G + 1,
  GENERATOR_COUNT = AT_H + 1
};

static inline size_t range_proof_bytes(const algebra *f) {
  return f->point_bytes + argument_bytes(f, RANGE_SHAPE);
}

// Derives the public generators of Bulletproofs+. An item is one of them.
// (H) -> the generators, as elements
status range_generators_vartime(chunk *work);

// Commits to the bits. It is constant-time in v, gamma and alpha. If a v is out of range, the proof
// fails.
// (generators, the statement's bytes, v and gamma of each commitment) -> the argument's prover, A
status range_begin(chunk *work);

// A proof's own points are each V, then those of the proof.
enum { RANGE_OWN_POINTS = RANGE_VALUES + RANGE_POINTS };

// Reduces the verification of a public range proof to a sum that must be the identity, times
// `weight`. False if a response is not below the order.
bool range_weigh_vartime(scalar of_generators[GENERATOR_COUNT], scalar of_own[RANGE_OWN_POINTS],
                         algebra f, transcript statement, const uint8_t *proof, scalar weight);
