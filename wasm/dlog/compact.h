// A compact kangaroo table: three bytes an entry, and no tame walk to run again.
//
// The range is cut into as many cells as tame walks start in one pass over it. A cell holds a
// fingerprint of the longest tame walk whose end has its |logarithm| there. So a wild walk that
// ends at the same point leaves only that cell and its mirror image to search, which baby steps
// do at once. docs/formats/tables.md has the layout. Nothing here is constant-time.
#pragma once

#include "dlog/bsgs.h"
#include "dlog/kangaroo.h"

typedef struct {
  const kangaroo *walks; // its store is not used
  // The low 16 bits of each cell's fingerprint, and then the high 8 of each. The number of cells
  // is a multiple of 32.
  const void *fingerprints;
  const bsgs *babies;
} compact_table;

// ts/dlog/compact.ts reads this. A lost walk has the fingerprint 0.
typedef struct {
  uint32_t cell, fingerprint, steps;
} tame_end;

// Some walks of one pass over the range.
typedef struct {
  uint32_t pass, first, count;
} tame_batch;

// Runs the tame walks that build a compact table for a time slice. The herd starts as zeros, and
// each walk leaves its end in `ends`. Returns how many have ended so far.
uint32_t compact_trace_vartime(tame_end *ends, herd *h, const kangaroo *walks, tame_batch batch,
                               arena scratch);

// Runs wild kangaroos against a compact table for one time slice. If it finds m then m * G =
// target, though m may lie outside the range.
hunt_state compact_hunt_vartime(logarithm *m, hunter *h, compact_table table, const element *target,
                                arena scratch);
