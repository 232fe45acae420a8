// One zero-knowledge proof that the plaintexts of some ElGamal ciphertexts satisfy a circuit
// (range/circuit.h). Ciphertext j is an ephemeral point r[j] * B and a masked one r[j] * K + m[j] *
// G. The latter does not bind m[j] for whoever knows the secret key, so the wires are committed to
// with hashed generators, and the link takes in both points.
//
//   A1 = a.U + alpha1 * H                       and then the challenge e
//   A2 = b.W + alpha2 * H                       and then y and u, which give the weights wm
//   V  = m * G + gamma * H, for m = wm.m[]
//
// The link is a sigma protocol for r = wm.r[], m and gamma with
//
//   wm.ephemeral = r * B      wm.masked = r * K + m * G      V = m * G + gamma * H
//
// It sends T1, T2 and T3, and answers a challenge c. Last comes the argument (range/argument.h) for
//
//   P = A1 + u * A2 - u * V + the offsets of circuit_weigh on U and W, and its product on G
//
// A record is a context of 32 bytes, the ciphertexts and the proof: those six points, the link's
// three responses and the argument. docs/formats/aggregate.md says why it is sound.
#pragma once

#include "range/circuit.h"

enum { AT_A1, AT_A2, AT_V, AT_T1, AT_T2, AT_T3, AGGREGATE_POINTS };
enum { LINK_R, LINK_M, LINK_GAMMA, LINK_SCALARS };
// The generators that follow U and W.
enum { BASE_G, BASE_H, BASE_B, BASE_K, BASE_COUNT };

// Where the proof starts in a record.
static inline size_t aggregate_proof_at(const algebra *f, const circuit *c) {
  return SHA256_BYTES + (2 * f->point_bytes * c->ciphertext_count);
}

// Where the argument starts in a proof.
static inline size_t aggregate_argument_at(const algebra *f) {
  return (AGGREGATE_POINTS * f->point_bytes) + ((size_t)LINK_SCALARS * SCALAR_BYTES);
}

// Starts the transcript and gives e, from a record up to A1.
scalar aggregate_lookup_challenge(const algebra *f, transcript *t, const circuit *c,
                                  const uint8_t *record);
// Starts the transcript and gives e, y and u, from a record up to A2.
circuit_challenges aggregate_challenges(const algebra *f, transcript *t, const circuit *c,
                                        const uint8_t *record);
// The steps after that: on V and each T, and then on the link's responses.
scalar aggregate_link_challenge(const algebra *f, transcript *t, const uint8_t *link);
void aggregate_absorb_responses(const algebra *f, transcript *t, const uint8_t *responses);

// The prover's jobs are constant-time in the plaintexts, the randomness and every nonce. If the
// plaintexts break a constraint, the proof fails. A witness is a, alpha1, b, alpha2 and m[].
//
// (circuit, the plaintexts as integers) -> a witness that lacks the digits' b
status aggregate_solve(chunk *work);
// (circuit, that witness, a record up to A1) -> the whole witness
status aggregate_invert(chunk *work);
// (circuit, witness, a record up to A2, r[], the bases)
//   -> the argument's prover, wm, and the proof from V up to the argument
status aggregate_link(chunk *work);

// Reduces each public proof to an equation (range/equation.h). Its own points are those of the
// record in order, and its generators are U, W and the bases.
// (circuit, records) -> an equation for each
status aggregate_weigh_vartime(chunk *work);
