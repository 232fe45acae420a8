// What baby-step giant-step needs beyond the group: a walk, which gives the hashes of many evenly
// spaced elements far faster than the elements could be computed. It is apart from group.h so that
// modules which only encrypt leave it out.
//
// A hash is 64 uniform bits, the same for an element and its negative. Hashes are stored in table
// files, so a group may never change its own.
#pragma once

#include "groups/group.h"
#include "groups/hop.h"

// A block of the walk reaches at most this many steps to either side of its centre.
enum { WALK_MAX_REACH = 512, WALK_MAX_HASHES = (2 * WALK_MAX_REACH) + 1 };

typedef struct {
  const group *group;
  size_t step_multiples_size;

  // Fills `step_multiples_size` bytes with the first WALK_MAX_REACH multiples of `step`.
  void (*build_step_multiples)(void *step_multiples, const element *step, arena scratch);

  // Hashes a block of evenly spaced elements, for baby-step giant-step. That is out[i] =
  // hash(centre + walk_offset(i) * step) for i <= 2 * reach. The centre may be any element, even
  // the identity or a multiple of the step. Later entries of `out` are unspecified.
  void (*hash_vartime)(uint64_t out[WALK_MAX_HASHES], const element *centre,
                       const void *step_multiples, size_t reach, arena scratch);

  // NULL in a group that has no kangaroo tables.
  const group_hop *hop;
} group_walk;

// The order of the steps in a block: 0, 1, -1, 2, -2, ...
static inline int64_t walk_offset(uint64_t index) {
  const int64_t distance = (int64_t)((index + 1) / 2);
  return index % 2 == 1 ? distance : -distance;
}
