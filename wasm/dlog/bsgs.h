// Baby-step giant-step for T = m * G, with the savings of FastECDLP.
//
// The store holds hash(i * G) for 0 <= i < N. A hash does not see the sign, so T - c * G is in the
// store exactly when |m - c| < N, and giant steps c that are 2N - 1 apart cover every m. They are
// taken a block at a time, outward from a guess. Step 0 is an entry like any other, so a giant step
// that lands on T needs no special case.
//
// A table too large for one memory is cut into shards, each with a run of the baby steps. The first
// shard computes the hashes of the giant steps, and hands them on to the others.
//
// Nothing here is constant-time: a search's memory accesses reveal m, and so does its length
// unless that is fixed.
#pragma once

#include "dlog/multiples.h"
#include "dlog/store.h"
#include "groups/walk.h"

// Baby steps in one call of bsgs_fill_vartime.
enum { BSGS_FILL_STEPS = 8 * WALK_MAX_HASHES };
// Blocks of giant steps in one call of bsgs_search_vartime.
enum { ROUND_BLOCKS = 8, ROUND_HASHES = ROUND_BLOCKS * WALK_MAX_HASHES };

// This shard has `count` baby steps from `first`, of the table's `all`. count is at most 2^30.
typedef struct {
  int64_t first, count, all;
} baby_steps;

typedef struct {
  const group_walk *walk;
  store babies;
  baby_steps steps;
  unsigned hint_shift; // a hint is a step's place in the shard without this many low bits
  multiples multiples;
  void *baby_multiples;
  void *giant_multiples;
} bsgs;

// Both ends are included, and all three values lie within 2^60 of zero. ts/dlog/bsgs.ts writes
// this.
typedef struct {
  int64_t min, max;
  int64_t near;            // the search runs outward from here
  int64_t is_fixed_length; // if set, it takes every step, also after the answer
} interval;

// Bytes for a bsgs and the precomputed multiples that follow it.
size_t bsgs_size(const group_walk *walk);

// Sets up a search over a store. `out` has bsgs_size bytes.
void bsgs_init(bsgs *out, const group_walk *walk, store babies, baby_steps steps, arena scratch);

// Stores a run of baby steps in a table: the shard's steps first to first + count - 1. Threads may
// fill different steps at once.
bool bsgs_fill_vartime(const bsgs *table, uint32_t first, uint32_t count, arena scratch);

// Checks that a table holds a block of baby steps, by computing them again. Blocks have
// WALK_MAX_HASHES steps, and are counted back from the shard's last step, since those that were
// stored last spill most often.
bool bsgs_check_vartime(const bsgs *table, uint32_t block, arena scratch);

// A search of an interval is cut into this many rounds, which may run in any order or at once.
uint32_t bsgs_round_count(const bsgs *table, interval range);

typedef struct {
  const element *target;
  interval range;
  uint32_t number;
  const _Atomic uint32_t *settled; // once set, the round gives up early
  uint64_t *hashes; // ROUND_HASHES, which the first shard writes and the others read; or NULL
} bsgs_round;

// Runs one round of giant steps in search of a discrete logarithm. If it returns true then m * G =
// target, though m may lie a little outside the interval.
bool bsgs_search_vartime(int64_t *m, const bsgs *table, bsgs_round round, arena scratch);
