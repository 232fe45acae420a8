// What the prover and the verifier of a range proof share.
#include "payments/range.h"

#include <string.h>

range_challenges range_first_challenges(const algebra *f, transcript *t, const uint8_t *proof) {
  const scalar y = transcript_challenge(f, t, "range/y", proof, f->point_bytes);
  return (range_challenges){y, transcript_challenge(f, t, "range/z", proof, 0)};
}

scalar range_round_challenge(const algebra *f, transcript *t, const uint8_t *proof, size_t round) {
  return transcript_challenge(f, t, round < RANGE_ROUNDS ? "range/round" : "range/last",
                              range_round_points(f, proof, round), 2 * f->point_bytes);
}

void range_offsets(scalar out[RANGE_LENGTH], scalar weights[RANGE_VALUES], const algebra *f,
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

scalar weighted_inner_product(const algebra *f, const scalar *a, const scalar *b, size_t length,
                              scalar y) {
  scalar total = small(0);
  for (size_t i = length; i-- > 0;) {
    total = times(f, plus(f, total, times(f, a[i], b[i])), y);
  }
  return total;
}

// Hashes a public label and a generator's number to the curve.
static void hash_to_point_vartime(element *out, const chunk *work, size_t number) {
  static const char LABEL[] = "blindsum/1/payments/generator";
  const payment_scheme *scheme = work->subject;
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
