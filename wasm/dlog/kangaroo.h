// Pollard's kangaroo method for T = m * G, with the tame walks run beforehand (Bernstein-Lange).
//
// Tame walks start evenly over the range, and the store holds the hash of the distinguished point
// at which each ends. Wild walks start beside T. One that lands anywhere on a tame walk ends where
// that did, so N steps of building cover N values and their negatives, and a search takes about
// 2^bits / N steps. The store keeps no distances: the few tame walks that a hint names are run
// again.
//
// Work is cut into time slices of about 2 ms, between which a herd or a hunter holds its state.
// Nothing here is constant-time.
#pragma once

#include "base/random.h"
#include "dlog/herd.h"
#include "dlog/store.h"

// A table is built in pieces of this many walks.
enum { PIECE_WALKS = 8192, MAX_COLLISIONS = 8 };
enum { SLICE_HOPS = 8192 };

// ts/dlog/kangaroo.ts writes this. 24 <= bits <= 64, and there are at most 2^27 walks.
typedef struct {
  uint32_t bits, walks, walk_steps;
} kangaroo_shape;

typedef struct {
  store ends;
  uint32_t walks;
  unsigned bits;
  unsigned hint_shift; // a hint is a walk's number without this many low bits
  jump_table jumps;
  start_offsets tame, wild;
} kangaroo;

// `generator` must outlive the table.
void kangaroo_init(kangaroo *out, const group_hop *hop, multiples generator, store ends,
                   kangaroo_shape shape, arena scratch);

// Up to `count` tame walks from number `first`.
walk_range kangaroo_tame_range(const kangaroo *table, uint32_t first, uint32_t count);

// Runs the tame walks of one piece of a kangaroo table for a time slice. The herd starts as zeros,
// and each walk leaves its hash in `hashes`. Returns how many of the piece's PIECE_WALKS need no
// more work.
uint32_t kangaroo_trace_vartime(uint64_t hashes[PIECE_WALKS], herd *h, const kangaroo *table,
                                uint32_t piece, arena scratch);

// Stores the endpoints of one piece of a kangaroo table. False if the store is too full.
bool kangaroo_store_vartime(const kangaroo *table, const uint64_t hashes[PIECE_WALKS],
                            uint32_t piece, arena scratch);

// Checks that a kangaroo table holds the endpoints of some tame walks, by running them again. Those
// are the walks of a block of BLOCK_WALKS that end within a quarter of a time slice. Blocks are
// counted back from the last walk.
bool kangaroo_check_vartime(const kangaroo *table, uint32_t block, arena scratch);

// A possible collision: the end of a wild walk, and a hint at the tame walks of which one may end
// there too.
typedef struct {
  endpoint wild;
  uint32_t hint;
} collision;

// One thread's part in a search: its wild walks, and the tame ones that it runs again to resolve
// the last collision.
typedef struct {
  logarithm origin;
  uint64_t walks;
  herd wild, tame;
  uint32_t collision_count;
  collision collisions[MAX_COLLISIONS];
} hunter;

// Gives each of some zeroed hunters `walks` wild walks of its own, `width` at a time. The starts
// are drawn afresh for every search, so that two searches fail independently.
void kangaroo_send_hunters(hunter *hunters, size_t count, const kangaroo *table, uint64_t walks,
                           uint32_t width, random_stream *stream);

typedef enum { HUNT_GOES_ON, HUNT_FOUND, HUNT_GAVE_UP } hunt_state;

// Runs wild kangaroos for one time slice, in search of a discrete logarithm. If it finds m then m *
// G = target, though m may lie outside the range.
hunt_state kangaroo_hunt_vartime(logarithm *m, hunter *h, const kangaroo *table,
                                 const element *target, arena scratch);
