// The jobs of a discrete-log module, whose subject is a group_walk. ts/dlog calls them.
#pragma once

#include "base/job.h"

// The jobs of baby-step giant-step. Each list ends with an entry whose name is NULL.
extern const operation dlog_operations[];
// Those jobs with smaller chunks, for elements of thousands of bits.
extern const operation wide_dlog_operations[];
// The jobs of the kangaroo method, for a group that has a group_hop.
extern const operation kangaroo_operations[];
