// The hash table of a search. A lookup reads one cache line, seldom two.
//
// An entry is 36 bits: a 16-bit tag from the hash, and a 20-bit hint at the entry's number. The
// line stands for more bits of the hash. A match may be false, and has to be confirmed.
// This layout is the body of a table file (docs/formats/tables.md). Nothing here is constant-time.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

enum { LINE_SLOTS = 14, HINT_BITS = 20 };

// `flags` is 64 bits: the top four bits of each slot's hint, and then eight spill bits. Spill bit b
// says that an entry of spill class b found this line full, and went on to the next.
//
// Threads set them a word at a time. On x86-64, JavaScriptCore's optimising compiler encodes an
// atomic OR of one byte without its REX prefix, and so may take the value from the wrong register.
typedef struct {
  _Atomic uint16_t tags[LINE_SLOTS]; // 0 is an empty slot
  _Atomic uint32_t flags[2];
  uint16_t hint_bottoms[LINE_SLOTS];
} line;

_Static_assert(sizeof(line) == 64, "a line is a cache line");

typedef struct {
  line *lines; // start as zeros
  uint32_t line_count;
} store;

static inline store store_over(void *lines, size_t bytes) {
  return (store){lines, (uint32_t)(bytes / sizeof(line))};
}

// How many low bits of an entry's number its hint leaves out.
static inline unsigned store_hint_shift(uint32_t entries) {
  unsigned shift = 0;
  while ((entries - 1) >> shift >> HINT_BITS != 0) {
    shift++;
  }
  return shift;
}

// Inserts entries into the hash table of a search. Any number of threads may insert at once. False
// if the store is too full.
bool store_insert_vartime(store into, const uint64_t *hashes, const uint32_t *hints, size_t count,
                          arena scratch);

typedef struct {
  size_t index; // in `hashes`
  uint32_t hint;
} tag_match;

typedef bool confirmer(void *context, tag_match found, arena scratch);

// Looks up hashes in the hash table of a search. It calls `confirm` on every entry that matches one
// of them, until that returns true, and returns whether it did.
bool store_search_vartime(store in, const uint64_t *hashes, size_t count, confirmer *confirm,
                          void *context, arena scratch);

// Checks that the hash table of a search holds each of some hashes, with its hint.
bool store_holds_vartime(store in, const uint64_t *hashes, const uint32_t *hints, size_t count,
                         arena scratch);
