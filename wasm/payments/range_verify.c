// The verifier of payments/range.h. With the responses r, s and delta, and U and W as the rounds
// would have folded them, a proof holds if
//
//   e^2 * P + e * E + F = e * r.U + e * s.W + <r, s> * G + delta * H
//
// where P, over the first generators and with o the offsets of range_offsets, is
//
//   A - z * 1.U + o.W + the sum of weights[j] * V[j] - (z * <1, o> - z * <1, 1>) * G
//     + the sum over the rounds of e^2 * L + e^-2 * R
//
// No point is touched here: the equation is reduced to one factor for each.
#include "payments/range.h"

// Places among a proof's own points.
enum {
  AT_A = RANGE_VALUES,
  AT_ROUNDS = AT_A + 1,
  AT_E = AT_ROUNDS + (2 * RANGE_ROUNDS),
  AT_F = AT_E + 1
};

// Inverts each of a list, by Montgomery's trick.
static void invert_all(scalar *out, const algebra *f, const scalar *in, size_t count) {
  scalar product = small(1);
  for (size_t i = 0; i < count; i++) {
    out[i] = product;
    product = times(f, product, in[i]);
  }
  product = inverse(f, product);
  for (size_t i = count; i-- > 0;) {
    out[i] = times(f, out[i], product);
    product = times(f, product, in[i]);
  }
}

// Undoes a round: the factors of k folded generators become those of the 2k before.
static void unfold(scalar *factors, const algebra *f, size_t k, scalar of_first, scalar of_second) {
  for (size_t i = 0; i < k; i++) {
    factors[k + i] = times(f, factors[i], of_second);
    factors[i] = times(f, factors[i], of_first);
  }
}

// Adds `weight` times P before the rounds.
static void add_first_point(range_factors *out, algebra f, range_challenges c, scalar weight) {
  scalar *offsets = ARENA_ARRAY(&f.scratch, scalar, RANGE_LENGTH);
  scalar weights[RANGE_VALUES];
  range_offsets(offsets, weights, &f, c);
  const scalar weighted_z = times(&f, weight, c.z);
  scalar *k = out->of_generators;
  scalar surplus = small(0); // <1, o - 1>
  for (size_t i = RANGE_LENGTH; i-- > 0;) {
    k[AT_U + i] = minus(&f, k[AT_U + i], weighted_z);
    k[AT_W + i] = plus(&f, k[AT_W + i], times(&f, weight, offsets[i]));
    surplus = times(&f, plus(&f, surplus, minus(&f, offsets[i], small(1))), c.y);
  }
  k[AT_G] = minus(&f, k[AT_G], times(&f, weighted_z, surplus));
  for (size_t j = 0; j < RANGE_VALUES; j++) {
    out->of_own[j] = times(&f, weight, weights[j]);
  }
  out->of_own[AT_A] = weight;
}

bool range_weigh_vartime(range_factors *out, const algebra *f, transcript statement,
                         const uint8_t *proof, scalar weight) {
  scalar responses[RANGE_SCALARS];
  if (!scalar_list_decode(responses, f, &proof[RANGE_POINTS * f->point_bytes], RANGE_SCALARS)) {
    return false;
  }
  const scalar *r = responses;
  const scalar *s = &responses[RANGE_REST];
  const scalar delta = responses[RANGE_SCALARS - 1];

  enum { Y = RANGE_ROUNDS }; // after each round's challenge
  scalar challenges[RANGE_ROUNDS + 1], inverses[RANGE_ROUNDS + 1];
  const range_challenges c = range_first_challenges(f, &statement, proof);
  for (size_t round = 0; round < RANGE_ROUNDS; round++) {
    challenges[round] = range_round_challenge(f, &statement, proof, round);
  }
  challenges[Y] = c.y;
  invert_all(inverses, f, challenges, RANGE_ROUNDS + 1);
  const scalar last = range_round_challenge(f, &statement, proof, RANGE_ROUNDS);

  out->of_own[AT_F] = weight;
  out->of_own[AT_E] = times(f, weight, last);
  const scalar of_p = times(f, out->of_own[AT_E], last);

  // The right-hand side, negated.
  scalar *k = out->of_generators;
  const scalar against = minus(f, small(0), weight);
  for (size_t i = 0; i < RANGE_REST; i++) {
    k[AT_U + i] = times(f, times(f, against, last), r[i]);
    k[AT_W + i] = times(f, times(f, against, last), s[i]);
  }
  k[AT_G] = times(f, against, weighted_inner_product(f, r, s, RANGE_REST, c.y));
  k[AT_H] = times(f, against, delta);

  for (size_t round = RANGE_ROUNDS; round-- > 0;) {
    const size_t half = RANGE_LENGTH >> (round + 1);
    const scalar e = challenges[round];
    const scalar e_inverse = inverses[round];
    unfold(&k[AT_U], f, half, e_inverse, times(f, e, raise_to(f, inverses[Y], half)));
    unfold(&k[AT_W], f, half, e, e_inverse);
    out->of_own[AT_ROUNDS + (2 * round)] = times(f, of_p, times(f, e, e));
    out->of_own[AT_ROUNDS + (2 * round) + 1] = times(f, of_p, times(f, e_inverse, e_inverse));
  }
  add_first_point(out, *f, c, of_p);
  return true;
}
