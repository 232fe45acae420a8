// Sorts records by secret keys, with Batcher's bitonic network. Which records are compared follows
// from their count alone, and each comparison rewrites both, so it is constant-time.
#pragma once

#include "base/job.h"

// A record starts with its key, and its length is a multiple of the key's.
enum { SORT_KEY_WORDS = 4 };
typedef struct {
  uint32_t words[SORT_KEY_WORDS]; // little-endian
} sort_key;

// (records, their length and the number in each run that is sorted already) -> the records, sorted
// The length of a run is a power of two, and the last run may be short.
status sort_records(chunk *work);
