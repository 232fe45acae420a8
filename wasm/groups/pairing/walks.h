// Searches in G1 and GT. One module serves both: an instance is given its group once, by the
// operation `select_group`, before any other job. Only then is `pairing_walk` of use.
#pragma once

#include "base/job.h"
#include "groups/walk.h"

extern const group_walk g1_walk, gt_walk;
extern group_walk pairing_walk;

// Ends with an entry whose name is NULL.
extern const operation pairing_walk_operations[];
