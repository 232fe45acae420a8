#include "dlog/store.h"

#include <string.h>

#include "base/simd.h"

// At the load that ts/dlog/plan.ts sets, a run of this many full lines from a given one has odds
// of about 2^-80. The limit also ends every lookup in a table that someone has tampered with.
enum { MAX_LINES_PROBED = 1024 };

static uint32_t home_of(store s, uint64_t hash) {
  return (uint32_t)(((hash & UINT32_MAX) * s.line_count) >> 32);
}

static uint16_t tag_of(uint64_t hash) {
  const uint16_t tag = (uint16_t)(hash >> 32);
  return tag == 0 ? 1 : tag;
}

// In a line's flags[1].
static uint32_t spill_bit_of(uint64_t hash) { return 1U << 24 << ((hash >> 48) % 8); }

static uint32_t line_after(store s, uint32_t index) {
  return index + 1 == s.line_count ? 0 : index + 1;
}

// A hash on its way through the lines. Inserts and lookups alike go in passes: all visit their
// first line, then those that must visit their second, and so on.
typedef struct {
  uint32_t line;
  uint16_t item;
  uint16_t tag;
} probe;

static probe *start_probes(store s, const uint64_t *hashes, size_t count, arena *scratch) {
  CHECK(count <= UINT16_MAX);
  probe *probes = ARENA_ARRAY(scratch, probe, count);
  for (size_t i = 0; i < count; i++) {
    probes[i] = (probe){home_of(s, hashes[i]), (uint16_t)i, tag_of(hashes[i])};
  }
  return probes;
}

// WebAssembly has no prefetch instruction. A tight loop of independent reads does the same job:
// the processor waits for all their cache misses at once, instead of one by one between branches.
static void prefetch(store s, const probe *probes, size_t count) {
  uint8_t seen = 0;
  for (size_t i = 0; i < count; i++) {
    seen |= *(const volatile uint8_t *)&s.lines[probes[i].line];
  }
  const volatile uint8_t used = seen; // an engine may drop reads that nothing uses
  (void)used;
}

// Bit s is set where slot s has the tag. While threads insert, a slot that looks empty may
// have just been taken, which claim_slot finds out.
static uint32_t slots_with(const line *in, uint16_t tag) {
  const uint16_t *tags = (const uint16_t *)in->tags;
  return simd_find_vartime(tags, tag) | simd_find_vartime(tags + LINE_SLOTS - 8, tag)
                                            << (LINE_SLOTS - 8);
}

static bool claim_slot(line *into, uint16_t tag, uint32_t hint) {
  for (uint32_t slots = slots_with(into, 0); slots; slots &= slots - 1) {
    const unsigned slot = (unsigned)__builtin_ctz(slots);
    uint16_t empty = 0;
    if (atomic_compare_exchange_strong(&into->tags[slot], &empty, tag)) {
      into->hint_bottoms[slot] = (uint16_t)hint;
      into->flags[slot / 8] |= hint >> 16 << (4 * (slot % 8));
      return true;
    }
  }
  return false;
}

bool store_insert_vartime(store into, const uint64_t *hashes, const uint32_t *hints, size_t count,
                          arena scratch) {
  probe *probes = start_probes(into, hashes, count, &scratch);
  for (int pass = 0; pass < MAX_LINES_PROBED && count > 0; pass++) {
    prefetch(into, probes, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
      const probe p = probes[i];
      if (!claim_slot(&into.lines[p.line], p.tag, hints[p.item])) {
        into.lines[p.line].flags[1] |= spill_bit_of(hashes[p.item]);
        probes[kept++] = (probe){line_after(into, p.line), p.item, p.tag};
      }
    }
    count = kept;
  }
  return count == 0;
}

static uint32_t hint_at(const line *in, unsigned slot) {
  return ((in->flags[slot / 8] >> (4 * (slot % 8))) & 15U) << 16 | in->hint_bottoms[slot];
}

// Takes probes through their lines until one finds its tag, and returns its place, or `count`.
// Those that must go on are moved to the front. With no call in it, the loop stays in registers.
static NEVER_INLINE size_t scan(probe *probes, size_t *kept, store in, const uint64_t *hashes,
                                size_t first, size_t count, probe *found) {
  probe *next = probes + *kept;
  size_t i = first;
  for (; i < count; i++) {
    const probe p = probes[i];
    const line *current = &in.lines[p.line];
    // Without a branch, which would be mispredicted for every third line.
    *next = (probe){line_after(in, p.line), p.item, p.tag};
    next += (current->flags[1] & spill_bit_of(hashes[p.item])) != 0;
    if (slots_with(current, p.tag) != 0) {
      *found = p;
      break;
    }
  }
  *kept = (size_t)(next - probes);
  return i;
}

bool store_search_vartime(store in, const uint64_t *hashes, size_t count, confirmer *confirm,
                          void *context, arena scratch) {
  probe *probes = start_probes(in, hashes, count, &scratch);
  for (int pass = 0; pass < MAX_LINES_PROBED && count > 0; pass++) {
    prefetch(in, probes, count);
    size_t kept = 0;
    probe p;
    for (size_t i = 0; (i = scan(probes, &kept, in, hashes, i, count, &p)) < count; i++) {
      const line *current = &in.lines[p.line];
      for (uint32_t slots = slots_with(current, p.tag); slots; slots &= slots - 1) {
        if (confirm(context, (tag_match){p.item, hint_at(current, (unsigned)__builtin_ctz(slots))},
                    scratch)) {
          return true;
        }
      }
    }
    count = kept;
  }
  return false;
}

typedef struct {
  const uint32_t *hints;
  bool *is_held;
} checklist;

static bool mark_held(void *context, tag_match found, arena scratch) {
  (void)scratch;
  const checklist *list = context;
  list->is_held[found.index] |= found.hint == list->hints[found.index];
  return false;
}

bool store_holds_vartime(store in, const uint64_t *hashes, const uint32_t *hints, size_t count,
                         arena scratch) {
  checklist list = {hints, memset(ARENA_ARRAY(&scratch, bool, count), 0, count)};
  store_search_vartime(in, hashes, count, mark_held, &list, scratch);
  return memchr(list.is_held, false, count) == NULL;
}
