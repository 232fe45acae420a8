// Pippenger's bucket method on a curve.
#pragma once

#include "groups/group.h"

// Computes one window of a public multi-scalar multiplication on a curve. The contract is in
// groups/group.h.
void curve_window_sum_vartime(element *out, const element *in, const int16_t *digits, size_t count,
                              unsigned width, arena scratch);
