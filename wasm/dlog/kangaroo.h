// Pollard's kangaroos for T = m * G, with the tame ones run beforehand (Bernstein and Lange).
//
// Tame walks start evenly over the range, and the store holds the hash of each one's last point.
// Wild walks start beside T. One that sets foot anywhere on a tame walk ends where that did, so N
// steps of building cover N values and their negatives, and a search takes about 2^bits / N steps.
// The store keeps no distances: the few tame walks that a hint names are run again.
//
// Work is cut into bouts of about 2 ms, between which its state rests in a herd or a hunter.
// Nothing here is constant-time.
#pragma once

#include "base/random.h"
#include "dlog/herd.h"
#include "dlog/store.h"

// A table is built in pieces of this many walks.
enum { PIECE_WALKS = 8192, MAX_LEADS = 8 };

// ts/dlog/kangaroo.ts writes this. 24 <= bits <= 64, and there are at most 2^27 walks.
typedef struct {
  uint32_t bits, walks, walk_steps;
} kangaroo_shape;

typedef struct {
  store ends;
  uint32_t walks;
  unsigned bits;
  unsigned hint_shift; // a hint is a walk's number without this many low bits
  terrain ground;
  starting_line tame, wild;
} kangaroo;

// `generator` must outlive the table.
void kangaroo_init(kangaroo *out, const group_hop *hop, multiples generator, store ends,
                   kangaroo_shape shape, arena scratch);

// One bout of a piece's walks, by a herd that starts as zeros. Each leaves its hash in `hashes`.
// Returns the number of the piece's PIECE_WALKS that need no more work.
uint32_t kangaroo_trace_vartime(uint64_t hashes[PIECE_WALKS], herd *h, const kangaroo *table,
                                uint32_t piece, arena scratch);

// Stores the hashes of a piece. False if the store is too full.
bool kangaroo_store_vartime(const kangaroo *table, const uint64_t hashes[PIECE_WALKS],
                            uint32_t piece, arena scratch);

// Whether the store holds the ends of the shortest tame walks in a block of BLOCK_WALKS, which it
// runs again for a quarter of a bout. Blocks are counted back from the last walk.
bool kangaroo_check_vartime(const kangaroo *table, uint32_t block, arena scratch);

// The end of a wild walk, and a hint at the tame walks of which one may end there too.
typedef struct {
  ending wild;
  uint32_t hint;
} lead;

// One thread's part in a search: wild walks, and the tame ones that follow up the last lead.
typedef struct {
  logarithm origin;
  uint64_t walks;
  herd wild, tame;
  uint32_t lead_count;
  lead leads[MAX_LEADS];
} hunter;

// Gives each of some zeroed hunters `walks` wild walks of its own, `width` abreast. The starts are
// drawn afresh for every search, so that two searches fail independently.
void kangaroo_send_hunters(hunter *hunters, size_t count, const kangaroo *table, uint64_t walks,
                           uint32_t width, random_stream *stream);

typedef enum { HUNT_GOES_ON, HUNT_FOUND, HUNT_GAVE_UP } hunt_state;

// One bout of a search. If it finds m then m * G = target, though m may lie outside the range.
hunt_state kangaroo_hunt_vartime(logarithm *m, hunter *h, const kangaroo *table,
                                 const element *target, arena scratch);
