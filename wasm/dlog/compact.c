#include "dlog/compact.h"

#include "base/compiler.h"
#include "base/simd.h"

static uint32_t fingerprint_of(uint64_t hash) { return MAX((uint32_t)hash & 0xffffff, 1); }

uint32_t compact_trace_vartime(tame_end *ends, herd *h, const kangaroo *walks, tame_batch batch,
                               arena scratch) {
  walk_range range = kangaroo_tame_range(walks, batch.first, batch.count);
  range.origin += batch.pass;
  endpoint *ended = ARENA_ARRAY(&scratch, endpoint, HERD_MAX_WIDTH);
  h->width = HERD_MAX_WIDTH;
  for (size_t cost = 0; cost < SLICE_HOPS && herd_ended(h) < range.count;) {
    const size_t count = herd_advance_vartime(ended, &cost, h, &walks->jumps, &range, scratch);
    for (const endpoint *end = ended; end < ended + count; end++) {
      const uint64_t cell = (uint64_t)MAX(end->value, -end->value) / walks->tame.spacing;
      const bool is_kept = end->hash != 0 && cell < walks->walks;
      ends[end->number] = is_kept
                              ? (tame_end){(uint32_t)cell, fingerprint_of(end->hash), end->steps}
                              : (tame_end){};
    }
  }
  return (uint32_t)herd_ended(h);
}

// Lists the cells that hold a fingerprint. Those past the limit are dropped, since only a forged
// table has so many.
static size_t find_cells(uint32_t out[MAX_COLLISIONS], compact_table table, uint32_t fingerprint) {
  const uint32_t cells = table.walks->walks;
  const uint16_t *lows = table.fingerprints;
  const uint8_t *highs = (const uint8_t *)(lows + cells);
  size_t count = 0;
  for (uint32_t first = 0; first < cells; first += 32) {
    uint32_t matches = 0;
    UNROLLED for (uint32_t i = 0; i < 32; i += 8) {
      matches |= simd_find_vartime(lows + first + i, (uint16_t)fingerprint) << i;
    }
    for (; matches != 0; matches &= matches - 1) {
      const uint32_t cell = first + (uint32_t)__builtin_ctz(matches);
      if (highs[cell] == fingerprint >> 16 && count < MAX_COLLISIONS) {
        out[count++] = cell;
      }
    }
  }
  return count;
}

static bool search_around(logarithm *m, compact_table table, const element *target, int64_t middle,
                          arena scratch) {
  const int64_t reach = (int64_t)(table.walks->tame.spacing / 2) + 1;
  const _Atomic uint32_t never = 0;
  bsgs_round round = {
      .target = target,
      .range = {.min = middle - reach, .max = middle + reach, .near = middle},
      .settled = &never,
  };
  for (; round.number < bsgs_round_count(table.babies, round.range); round.number++) {
    int64_t value = 0;
    if (bsgs_search_vartime(&value, table.babies, round, scratch)) {
      *m = value;
      return true;
    }
  }
  return false;
}

// If the wild walk has met a cell's tame walk, then m + wild lies in that cell or its mirror image.
static bool resolve_end(logarithm *m, compact_table table, const element *target,
                        const endpoint *wild, arena scratch) {
  const int64_t width = (int64_t)table.walks->tame.spacing;
  uint32_t cells[MAX_COLLISIONS];
  const size_t count = find_cells(cells, table, fingerprint_of(wild->hash));
  for (size_t i = 0; i < count; i++) {
    const int64_t middle = (cells[i] * width) + (width / 2);
    if (search_around(m, table, target, middle - (int64_t)wild->value, scratch) ||
        search_around(m, table, target, -middle - (int64_t)wild->value, scratch)) {
      return true;
    }
  }
  return false;
}

hunt_state compact_hunt_vartime(logarithm *m, hunter *h, compact_table table, const element *target,
                                arena scratch) {
  const walk_range range = {&table.walks->wild, target, h->origin, h->walks};
  endpoint *ends = ARENA_ARRAY(&scratch, endpoint, HERD_MAX_WIDTH);
  for (size_t cost = 0; cost < SLICE_HOPS;) {
    if (herd_ended(&h->wild) == h->walks) {
      return HUNT_GAVE_UP;
    }
    const size_t ended =
        herd_advance_vartime(ends, &cost, &h->wild, &table.walks->jumps, &range, scratch);
    for (size_t i = 0; i < ended; i++) {
      if (ends[i].hash != 0 && resolve_end(m, table, target, &ends[i], scratch)) {
        return HUNT_FOUND;
      }
    }
  }
  return HUNT_GOES_ON;
}
