// A range proof holds if one sum of points is the identity. Some are its own, and the rest are
// generators that all proofs of its kind share. Each sum is multiplied by a fresh uniform weight,
// so ts/proofs/aggregate/batch.ts can check many in one multi-scalar multiplication.
#pragma once

#include "proofs/values.h"

// The parts of an equation, which lie in this order in a job's output.
typedef struct {
  uint32_t *is_well_formed; // if it is 0, the rest means nothing
  element *points;
  scalar *of_points;
  scalar *of_generators;
} equation;

// The equation of a chunk's one item.
static inline equation equation_of(const chunk *work, size_t points, size_t generators) {
  const group *g = tuple_group(work);
  const size_t bytes =
      sizeof(uint32_t) + (points * g->element_size) + ((points + generators) * sizeof(scalar));
  uint32_t *start = (uint32_t *)((uint8_t *)chunk_output(work) + (work->first * bytes));
  scalar *factors = element_at(g, &start[1], points);
  return (equation){start, &start[1], factors, &factors[points]};
}
