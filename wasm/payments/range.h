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
// leave an opening of a point that the verifier can compute:
//
//   P = a.U + b.W + <a, b> * G + alpha * H
//
// Each round of the weighted inner-product argument halves the lists, at the price of two points L
// and R. The paper goes on to length 1; 96 stops at 3, and the paper's last step, which opens P in
// zero knowledge, is taken on lists.
//
// A proof is A, then L and R of each round, E and F of the last step, and its responses: the masked
// a, b and alpha.
#pragma once

#include "payments/algebra.h"

enum {
  RANGE_BITS = 48,
  RANGE_VALUES = 2,
  RANGE_LENGTH = RANGE_BITS * RANGE_VALUES,
  RANGE_ROUNDS = 5,
  RANGE_REST = RANGE_LENGTH >> RANGE_ROUNDS,
  RANGE_POINTS = 1 + (2 * RANGE_ROUNDS) + 2,
  RANGE_SCALARS = (2 * RANGE_REST) + 1,
  RANGE_MAX_BYTES = (RANGE_POINTS * MAX_POINT_BYTES) + (RANGE_SCALARS * SCALAR_BYTES),
};

// The list of generators.
enum {
  AT_U = 0,
  AT_W = RANGE_LENGTH,
  AT_G = 2 * RANGE_LENGTH,
  AT_H = AT_G + 1,
  GENERATOR_COUNT = AT_H + 1
};

static inline size_t range_proof_bytes(const algebra *f) {
  return (RANGE_POINTS * f->point_bytes) + ((size_t)RANGE_SCALARS * SCALAR_BYTES);
}

// The challenges after A.
typedef struct {
  scalar y, z;
} range_challenges;

range_challenges range_first_challenges(const algebra *f, transcript *t, const uint8_t *proof);
// The challenge e of a round, where round RANGE_ROUNDS is the last step.
scalar range_round_challenge(const algebra *f, transcript *t, const uint8_t *proof, size_t round);

// Where a round's two points are.
static inline uint8_t *range_round_points(const algebra *f, const uint8_t *proof, size_t round) {
  return (uint8_t *)proof + ((1 + (2 * round)) * f->point_bytes);
}

// out[i] = z + d[i] * y^(N - i), and weights[j] = y^(N + 1) * z^(2j + 2).
void range_offsets(scalar out[RANGE_LENGTH], scalar weights[RANGE_VALUES], const algebra *f,
                   range_challenges c);

// <a, b>, as defined at the top of this file.
scalar weighted_inner_product(const algebra *f, const scalar *a, const scalar *b, size_t length,
                              scalar y);

// Derives the public generators of Bulletproofs+. An item is one of them.
// (H) -> the generators, as elements
status range_generators_vartime(chunk *work);

// The prover is a sequence of jobs, all with the same output: its state, which starts with the
// proof. They are constant-time in v, gamma and every nonce. If a v is out of range, the proof
// fails.
size_t range_prover_bytes(const algebra *f);
// (generators, the statement's bytes, v and gamma of each commitment)
status range_begin(chunk *work);
// A round is these three jobs. The first has two items, L and R. The last has an item for each
// place of the halved lists.
status range_cross(chunk *work);
status range_fold_scalars(chunk *work);
status range_fold_points(chunk *work);
status range_finish(chunk *work);

// A proof holds if this sum is the identity. Its own points are each V, then those of the proof.
enum { RANGE_OWN_POINTS = RANGE_VALUES + RANGE_POINTS };
typedef struct {
  scalar of_generators[GENERATOR_COUNT];
  scalar of_own[RANGE_OWN_POINTS];
} range_factors;

// Reduces the verification of a public range proof to one factor for each point. Each is multiplied
// by `weight`. False if a response is not below the order.
bool range_weigh_vartime(range_factors *out, const algebra *f, transcript statement,
                         const uint8_t *proof, scalar weight);
