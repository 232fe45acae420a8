// The pseudo-random walks of Pollard's kangaroo method. A herd of them moves together, so that they
// share each inversion.
//
// A point's x picks a jump, and the parity of its y a direction (the negation map). So two walks
// that meet go on together, and so do two that reach opposite points, as mirror images. A walk ends
// at its first distinguished point. docs/formats/tables.md has the rules in full, since they decide
// what a table holds. Nothing here is constant-time.
#pragma once

#include "dlog/multiples.h"
#include "groups/hop.h"

enum {
  HERD_MAX_WIDTH = 256,
  JUMP_COUNT = 512,
  // Walks start in blocks. Each reaches its start in one hop, from the block's base by an offset.
  BLOCK_WALKS = 128,
};

// The jumps and the rule for stopping, which all walks of a table share. Move 2j is jump j
// forwards, and move 2j + 1 is jump j backwards.
typedef struct {
  const group_hop *hop;
  multiples multiples;
  uint32_t distinguished_below;
  uint32_t max_steps;
  affine_point moves[2 * JUMP_COUNT];
  int64_t move_sizes[2 * JUMP_COUNT];
} jump_table;

// Evenly spaced starts within a block: offset i is (i + 1) * spacing * G.
typedef struct {
  uint64_t spacing;
  affine_point offsets[BLOCK_WALKS];
} start_offsets;

// A numbered range of walks. Walk n < count starts at base + (origin + (n + 1) * spacing) * G.
// `base` may be NULL.
typedef struct {
  const start_offsets *starts;
  const element *base;
  logarithm origin;
  uint64_t count;
} walk_range;

typedef struct {
  uint64_t number;
  int64_t distance; // from its start
  uint32_t steps_left;
  uint32_t move; // the next; 2 * JUMP_COUNT and up are start offsets
} walker;

// The walks that are under way. A new herd is all zeros, except for its width.
typedef struct {
  uint32_t width;
  uint32_t walking;
  uint64_t started;
  affine_point block_base;
  position positions[HERD_MAX_WIDTH];
  walker walkers[HERD_MAX_WIDTH];
} herd;

typedef struct {
  uint64_t number;
  uint64_t hash;   // of the last point; 0 if the walk was lost, as one in a cycle is
  logarithm value; // the last point is base + value * G
  uint32_t steps;
} endpoint;

// Chooses jumps for walks of `walk_steps` steps on average, which spread over about 2^bits / 100.
void jump_table_init(jump_table *out, const group_hop *hop, multiples of, unsigned bits,
                     uint32_t walk_steps, arena scratch);

void start_offsets_init(start_offsets *out, const jump_table *jumps, uint64_t spacing,
                        arena scratch);

static inline uint64_t herd_ended(const herd *h) { return h->started - h->walking; }

// Moves each kangaroo of a herd once, after starting new ones in its free places. Returns the
// number of walks that ended, and adds the work to `cost`, in hops. At least one walk of the range
// must not have ended yet.
size_t herd_advance_vartime(endpoint out[HERD_MAX_WIDTH], size_t *cost, herd *h,
                            const jump_table *jumps, const walk_range *range, arena scratch);
