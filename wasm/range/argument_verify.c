// The verifier of range/argument.h. With the last challenge e, the responses r, s and delta, and U
// and W as the rounds would have folded them, an argument holds if
//
//   P + the sum over the rounds of their (e^2 * L + e^-2 * R) + E / e + F / e^2
//     = (r.U + s.W) / e + (<r, s> * G + delta * H) / e^2
//
// No point is touched here: the equation is reduced to one factor for each.
#include "range/argument.h"

// Adds `scale` times responses.(the folded list) to the factors of the list before any round. Block
// t of that list was in the second half in the j-th round from the last if bit j of t is set, and
// each such bit multiplies its factor by ratios[j].
static void add_unfolded(scalar *factors, const algebra *f, argument_shape s,
                         const scalar *responses, const scalar *ratios, scalar scale) {
  const size_t rest = argument_rest(s);
  for (size_t i = 0; i < rest; i++) {
    scalar latest[ARGUMENT_MAX_ROUNDS + 1]; // by the number of set bits
    latest[0] = times(f, scale, responses[i]);
    factors[i] = plus(f, factors[i], latest[0]);
    for (uint32_t t = 1; t < 1U << s.rounds; t++) {
      const int ones = __builtin_popcount(t);
      latest[ones] = times(f, latest[ones - 1], ratios[__builtin_ctz(t)]);
      factors[(t * rest) + i] = plus(f, factors[(t * rest) + i], latest[ones]);
    }
  }
}

bool argument_weigh_vartime(scalar *of_generators, scalar *of_points, const algebra *f,
                            argument_shape s, transcript t, scalar y, const uint8_t *argument,
                            scalar weight) {
  const size_t rest = argument_rest(s), last = s.rounds, at_y = last + 1;
  CHECK(rest <= ARGUMENT_MAX_REST && s.rounds <= ARGUMENT_MAX_ROUNDS);
  scalar responses[(2 * ARGUMENT_MAX_REST) + 1];
  if (!scalar_list_decode(responses, f, &argument[argument_points(s) * f->point_bytes],
                          (2 * rest) + 1)) {
    return false;
  }
  scalar e[ARGUMENT_MAX_ROUNDS + 2], inverses[ARGUMENT_MAX_ROUNDS + 2];
  for (size_t round = 0; round <= last; round++) {
    e[round] = argument_challenge(f, &t, &argument[2 * round * f->point_bytes], round == last);
  }
  e[at_y] = y;
  scalar_list_invert(inverses, f, e, at_y + 1);

  const scalar of_e = times(f, weight, inverses[last]);
  const scalar of_f = times(f, of_e, inverses[last]);
  of_points[2 * last] = of_e;
  of_points[(2 * last) + 1] = of_f;

  scalar u_ratios[ARGUMENT_MAX_ROUNDS], w_ratios[ARGUMENT_MAX_ROUNDS];
  scalar u_scale = negative(f, of_e), w_scale = u_scale;
  for (size_t j = 0; j < s.rounds; j++) {
    const size_t round = s.rounds - 1 - j;
    const scalar e_squared = times(f, e[round], e[round]);
    u_ratios[j] = times(f, e_squared, raise_to(f, inverses[at_y], rest << j));
    w_ratios[j] = times(f, inverses[round], inverses[round]);
    u_scale = times(f, u_scale, inverses[round]);
    w_scale = times(f, w_scale, e[round]);
    of_points[2 * round] = times(f, weight, e_squared);
    of_points[(2 * round) + 1] = times(f, weight, w_ratios[j]);
  }
  add_unfolded(of_generators, f, s, responses, u_ratios, u_scale);
  add_unfolded(&of_generators[s.length], f, s, &responses[rest], w_ratios, w_scale);

  scalar *of_g = &of_generators[2 * (size_t)s.length], *of_h = of_g + 1;
  const scalar product = weighted_inner_product(f, responses, &responses[rest], rest, y);
  *of_g = minus(f, *of_g, times(f, of_f, product));
  *of_h = minus(f, *of_h, times(f, of_f, responses[2 * rest]));
  return true;
}
