// The transcript of range/aggregate.h, which the prover and the verifier share.
#include "range/aggregate.h"

scalar aggregate_lookup_challenge(const algebra *f, transcript *t, const circuit *c,
                                  const uint8_t *record) {
  const size_t proof_at = aggregate_proof_at(f, c);
  *t = transcript_of(record, proof_at);
  transcript_challenge(f, t, "aggregate/constraints", c->digest, SHA256_BYTES);
  return transcript_challenge(f, t, "aggregate/e", &record[proof_at], f->point_bytes);
}

circuit_challenges aggregate_challenges(const algebra *f, transcript *t, const circuit *c,
                                        const uint8_t *record) {
  const uint8_t *a2 = &record[aggregate_proof_at(f, c) + (AT_A2 * f->point_bytes)];
  const scalar e = aggregate_lookup_challenge(f, t, c, record);
  const scalar y = transcript_challenge(f, t, "aggregate/y", a2, f->point_bytes);
  return (circuit_challenges){e, y, transcript_challenge(f, t, "aggregate/u", a2, 0)};
}

scalar aggregate_link_challenge(const algebra *f, transcript *t, const uint8_t *link) {
  return transcript_challenge(f, t, "aggregate/c", link,
                              (AGGREGATE_POINTS - AT_V) * f->point_bytes);
}

void aggregate_absorb_responses(const algebra *f, transcript *t, const uint8_t *responses) {
  transcript_challenge(f, t, "aggregate/responses", responses, (size_t)LINK_SCALARS * SCALAR_BYTES);
}
