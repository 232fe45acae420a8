// Small multiples of the generator, which both kinds of search start from and confirm with.
#pragma once

#include "groups/group.h"

// A discrete logarithm, below 2^80 in absolute value.
typedef __int128 logarithm;

typedef struct {
  const group *group;
  void *table;         // of the generator
  unsigned least_bits; // shorter values take as long as one of this length
} multiples;

// Computes small multiples of the generator, in a time that depends on their lengths. It gives
// start + values[i] * G for each i, in new scratch. `start` may be NULL.
element *multiples_vartime(multiples of, const element *start, const logarithm *values,
                           size_t count, arena *scratch);

// Tests two candidates for a discrete logarithm. If target = m * G for either, that one is left in
// `m`.
bool multiples_match_vartime(logarithm *m, multiples of, const element *target,
                             const logarithm candidates[2], arena scratch);
