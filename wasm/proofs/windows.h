// A multi-scalar multiplication (MSM) of public terms by Pippenger's method, in parts that threads
// can share.
#pragma once

#include "base/job.h"
#include "groups/group.h"

// Computes one Pippenger window of a public multi-scalar multiplication. The sum is that of k[i] *
// in[i], over WINDOW_MAX_TERMS terms at most.
void windows_sum_vartime(element *out, const group *g, const element *in, integers k, size_t count,
                         size_t window, unsigned width, arena scratch);

// Joins the Pippenger windows of a public multi-scalar multiplication. `parts` has equally many
// elements for each window, from the lowest. With a width of 0 all parts are of one window.
void windows_join_vartime(element *out, const group *g, buffer parts, unsigned width,
                          arena scratch);
