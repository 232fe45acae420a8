// The weighted inner-product argument of Bulletproofs+ (Chung, Han, Ju, Kim and Seo), in which
// every range proof ends. With <a, b> the sum of a[i] * b[i] * y^(i + 1), it is a zero-knowledge
// proof of knowledge of lists a and b and a scalar alpha with
//
//   P = a.U + b.W + <a, b> * G + alpha * H
//
// It is sound if nobody knows a relation between the generators, which are listed as U, W, G, H.
//
// Each round halves the lists, at the price of two points L and R. The paper goes on to length 1.
// Here the rounds may stop sooner, and the paper's last step, which opens P in zero knowledge, is
// taken on lists. So a length need not be a power of two.
//
// An argument is L and R of each round, E and F of the last step, and its responses: the masked a,
// b and alpha.
#pragma once

#include "range/transcript.h"

enum { ARGUMENT_MAX_ROUNDS = 13, ARGUMENT_MAX_REST = 8 };

typedef struct {
  uint32_t length; // of each list, a multiple of 2^rounds
  uint32_t rounds;
} argument_shape;

// The length that is left for the last step.
static inline size_t argument_rest(argument_shape s) { return s.length >> s.rounds; }

static inline size_t argument_points(argument_shape s) { return 2 * ((size_t)s.rounds + 1); }

static inline size_t argument_bytes(const algebra *f, argument_shape s) {
  return (argument_points(s) * f->point_bytes) + (((2 * argument_rest(s)) + 1) * SCALAR_BYTES);
}

// The challenge e that follows two encoded points.
static inline scalar argument_challenge(const algebra *f, transcript *t, const uint8_t *points,
                                        bool is_last) {
  return transcript_challenge(f, t, is_last ? "range/last" : "range/round", points,
                              2 * f->point_bytes);
}

// <a, b>, as defined at the top of this file.
scalar weighted_inner_product(const algebra *f, const scalar *a, const scalar *b, size_t length,
                              scalar y);

// What the prover knows between rounds. ts/proofs/aggregate/argument.ts has the size of its head.
typedef struct {
  transcript hashed;
  scalar y, y_inverse, alpha;
  // U and W are these multiples of the points that are kept, so that folding takes one product for
  // each new point: first half + step * second half.
  scalar u_scale, w_scale;
  scalar lists[]; // a, then b
} argument_prover;

// Fills in all but the lists. The transcript must already bind P and y.
void argument_begin(argument_prover *p, const algebra *f, transcript t, scalar y, scalar alpha);

// The prover's jobs are constant-time in a, b, alpha and every nonce. They give the factors of each
// point that is sent, and leave its multi-scalar multiplication to the jobs of proofs/vectors.h.
//
// (prover) -> the factors of L on (U2, W1, G, H), then those of R on (U1, W2, G, H)
// An item is L or R.
status argument_cross(chunk *work);
// (prover, those factors, L and R encoded) -> the steps of U and of W, then the next prover
status argument_fold_scalars(chunk *work);
// (U and W, the steps) -> the halved U and W. An item is a place of the halved lists.
status argument_fold_points(chunk *work);
// (prover) -> the factors of E on (U, W, G, H), those of F on (G, H), and the masks of a and b
status argument_mask(chunk *work);
// (prover, all that, E and F encoded) -> the encoded responses
status argument_respond(chunk *work);

// Reduces the verification of a public argument to a sum that must be the identity, in which P has
// the factor `weight`. It adds to the factors of the generators, and sets those of the argument's
// points. False if a response is not below the order.
bool argument_weigh_vartime(scalar *of_generators, scalar *of_points, const algebra *f,
                            argument_shape s, transcript t, scalar y, const uint8_t *argument,
                            scalar weight);
