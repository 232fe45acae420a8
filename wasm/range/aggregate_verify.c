// The verifier of range/aggregate.h. With the link's responses z, a proof holds if its argument
// does, and
//
//   T1 + c * wm.ephemeral = z_r * B
//   T2 + c * wm.masked    = z_r * K + z_m * G
//   T3 + c * V            = z_m * G + z_gamma * H
//
// Each of the four has a uniform weight of its own.
#include "range/aggregate.h"
#include "range/equation.h"

// The factors of the ciphertexts start as wm.
static void weigh_link(equation out, const algebra *f, const circuit *c, scalar challenge,
                       const scalar z[LINK_SCALARS], random_stream *stream) {
  scalar *own = &out.of_points[2 * (size_t)c->ciphertext_count];
  for (size_t i = AT_T1; i <= AT_T3; i++) {
    own[i] = uniform(f, stream);
  }
  const scalar of_ephemeral = times(f, own[AT_T1], challenge);
  const scalar of_masked = times(f, own[AT_T2], challenge);
  for (size_t j = c->ciphertext_count; j-- > 0;) {
    const scalar wm = out.of_points[j];
    out.of_points[(2 * j) + 1 - c->masked_place] = times(f, of_ephemeral, wm);
    out.of_points[(2 * j) + c->masked_place] = times(f, of_masked, wm);
  }
  own[AT_V] = plus(f, own[AT_V], times(f, own[AT_T3], challenge));

  scalar *bases = &out.of_generators[2 * (size_t)c->shape.length];
  bases[BASE_G] = minus(f, bases[BASE_G], times(f, plus(f, own[AT_T2], own[AT_T3]), z[LINK_M]));
  bases[BASE_H] = negative(f, times(f, own[AT_T3], z[LINK_GAMMA]));
  bases[BASE_B] = negative(f, times(f, own[AT_T1], z[LINK_R]));
  bases[BASE_K] = negative(f, times(f, own[AT_T2], z[LINK_R]));
}

status aggregate_weigh_vartime(chunk *work) {
  const algebra f = algebra_of(work);
  const circuit *c = chunk_input(work, 0);
  const size_t proof_at = aggregate_proof_at(&f, c);
  const size_t record_bytes = proof_at + aggregate_argument_at(&f) + argument_bytes(&f, c->shape);
  const uint8_t *record = (const uint8_t *)chunk_input(work, 1) + (work->first * record_bytes);
  const uint8_t *proof = &record[proof_at];
  const uint8_t *responses = &proof[AGGREGATE_POINTS * f.point_bytes];
  const uint8_t *argument = &proof[aggregate_argument_at(&f)];

  const size_t own_at = 2 * (size_t)c->ciphertext_count, argument_at = own_at + AGGREGATE_POINTS;
  const size_t bases_at = 2 * (size_t)c->shape.length;
  const equation out =
      equation_of(work, argument_at + argument_points(c->shape), bases_at + BASE_COUNT);
  scalar z[LINK_SCALARS];
  if (!point_list_decode(out.points, &f, &record[SHA256_BYTES], argument_at) ||
      !point_list_decode(element_at(f.group, out.points, argument_at), &f, argument,
                         argument_points(c->shape)) ||
      !scalar_list_decode(z, &f, responses, LINK_SCALARS)) {
    return STATUS_OK;
  }

  transcript t;
  const circuit_challenges with = aggregate_challenges(&f, &t, c, record);
  const scalar challenge = aggregate_link_challenge(&f, &t, &proof[AT_V * f.point_bytes]);
  aggregate_absorb_responses(&f, &t, responses);

  random_stream stream = chunk_random(work, 0);
  const scalar of_p = uniform(&f, &stream);
  out.of_generators[bases_at + BASE_G] =
      circuit_weigh(out.of_generators, out.of_points, f, c, with, of_p);
  scalar *own = &out.of_points[own_at];
  own[AT_A1] = of_p;
  own[AT_A2] = times(&f, of_p, with.u);
  own[AT_V] = negative(&f, own[AT_A2]);
  weigh_link(out, &f, c, challenge, z, &stream);
  *out.is_well_formed = argument_weigh_vartime(out.of_generators, &out.of_points[argument_at], &f,
                                               c->shape, t, with.y, argument, of_p);
  return STATUS_OK;
}
