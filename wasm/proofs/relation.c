#include "proofs/relation.h"

relation relation_open(const chunk *work) {
  const group *g = tuple_group(work);
  const uint8_t *start = chunk_input(work, 0);
  const relation_header *header = chunk_input(work, 0);
  const size_t hashed = SHA256_BYTES + (header->point_count * g->encoded_bytes[ENCODING_COMPACT]);
  return (relation){
      .group = g,
      .counts = *header,
      .claims = (const void *)&start[header->claims],
      .branches = (const void *)&start[header->branches],
      .equations = (const void *)&start[header->equations],
      .summands = (const void *)&start[header->summands],
      .values = (const void *)&start[header->values],
      .bases = &start[header->bases],
      .hashed_bytes = hashed,
      .record_bytes = hashed + (header->scalar_count * scalars_encoded_bytes(g)),
  };
}

void record_challenge(uint32_t *out, const relation *r, const uint8_t *record) {
  uint8_t digest[SHA256_BYTES];
  sha256(digest, record, r->hashed_bytes);
  scalars_from_hash(out, r->group, digest);
}
