// Horner's rule on a curve, which joins the parts of a multi-scalar multiplication (MSM).
#pragma once

#include "groups/group.h"

// The summands of all steps, end to end and from the top step down.
typedef struct {
  const element **terms;
  uint32_t *counts; // of each step's terms
  size_t steps;
  unsigned doublings; // between two steps
} horner_sum;

// Adds up public points by Horner's rule: each step multiplies the total by 2^doublings, and then
// adds its own terms.
typedef void horner_function(element *out, horner_sum sum, arena scratch);

horner_function secp256k1_horner_vartime, ristretto255_horner_vartime;
