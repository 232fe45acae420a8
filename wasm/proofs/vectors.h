// Jobs on long lists of points, which the joint protocols and the range proofs share.
#pragma once

#include "base/job.h"
#include "proofs/generators.h"

// The subject of a module that has these jobs.
typedef struct {
  tuple_scheme tuples;
  hash_shaper *shape_hash;
  // A quicker `dot` with the contract of groups/secp256k1/comb.h, or NULL.
  bool (*comb_sum)(element *out, const element *in, integers k, size_t count, random_stream *stream,
                   arena scratch);
} vector_scheme;

// The list ends with an entry whose name is NULL.
extern const operation vector_operations[];
