#include "dlog/kangaroo.h"

#include <string.h>

#include "base/compiler.h"

enum { CHECK_HOPS = SLICE_HOPS / 4 };

void kangaroo_init(kangaroo *out, const group_hop *hop, multiples generator, store ends,
                   kangaroo_shape shape, arena scratch) {
  out->ends = ends;
  out->walks = shape.walks;
  out->bits = shape.bits;
  out->hint_shift = store_hint_shift(shape.walks);
  jump_table_init(&out->jumps, hop, generator, shape.bits, shape.walk_steps, scratch);
  // Tame walks start a sixteenth past the range, so that its end is covered like its middle.
  const logarithm span = (logarithm)17 << (shape.bits - 4);
  start_offsets_init(&out->tame, &out->jumps, (uint64_t)(span / shape.walks), scratch);
  start_offsets_init(&out->wild, &out->jumps, 1, scratch);
}

// The 1 keeps the base of every block apart from every start offset, so that no walk depends on the
// block that it is run in.
walk_range kangaroo_tame_range(const kangaroo *table, uint32_t first, uint32_t count) {
  return (walk_range){
      .starts = &table->tame,
      .origin = ((logarithm)first * table->tame.spacing) + 1,
      .count = first < table->walks ? MIN(count, table->walks - first) : 0,
  };
}

uint32_t kangaroo_trace_vartime(uint64_t hashes[PIECE_WALKS], herd *h, const kangaroo *table,
                                uint32_t piece, arena scratch) {
  const walk_range range = kangaroo_tame_range(table, piece * PIECE_WALKS, PIECE_WALKS);
  endpoint *ends = ARENA_ARRAY(&scratch, endpoint, HERD_MAX_WIDTH);
  h->width = HERD_MAX_WIDTH;
  for (size_t cost = 0; cost < SLICE_HOPS && herd_ended(h) < range.count;) {
    const size_t ended = herd_advance_vartime(ends, &cost, h, &table->jumps, &range, scratch);
    for (size_t i = 0; i < ended; i++) {
      hashes[ends[i].number] = ends[i].hash;
    }
  }
  return (uint32_t)(PIECE_WALKS - range.count + herd_ended(h));
}

bool kangaroo_store_vartime(const kangaroo *table, const uint64_t hashes[PIECE_WALKS],
                            uint32_t piece, arena scratch) {
  uint64_t *kept = ARENA_ARRAY(&scratch, uint64_t, PIECE_WALKS);
  uint32_t *hints = ARENA_ARRAY(&scratch, uint32_t, PIECE_WALKS);
  const uint32_t first = piece * PIECE_WALKS;
  size_t count = 0;
  for (uint32_t i = 0; i < PIECE_WALKS && first + i < table->walks; i++) {
    kept[count] = hashes[i];
    hints[count] = (first + i) >> table->hint_shift;
    count += hashes[i] != 0;
  }
  return store_insert_vartime(table->ends, kept, hints, count, scratch);
}

bool kangaroo_check_vartime(const kangaroo *table, uint32_t block, arena scratch) {
  const uint32_t first = MAX(table->walks - (block * BLOCK_WALKS), BLOCK_WALKS) - BLOCK_WALKS;
  const walk_range range = kangaroo_tame_range(table, first, BLOCK_WALKS);
  herd *h = memset(ARENA_ARRAY(&scratch, herd, 1), 0, sizeof(herd));
  endpoint *ends = ARENA_ARRAY(&scratch, endpoint, HERD_MAX_WIDTH);
  uint64_t *hashes = ARENA_ARRAY(&scratch, uint64_t, BLOCK_WALKS);
  uint32_t *hints = ARENA_ARRAY(&scratch, uint32_t, BLOCK_WALKS);
  size_t count = 0;
  h->width = BLOCK_WALKS;
  for (size_t cost = 0; cost < CHECK_HOPS && herd_ended(h) < range.count;) {
    const size_t ended = herd_advance_vartime(ends, &cost, h, &table->jumps, &range, scratch);
    for (size_t i = 0; i < ended; i++) {
      hashes[count] = ends[i].hash;
      hints[count] = (first + (uint32_t)ends[i].number) >> table->hint_shift;
      count += ends[i].hash != 0;
    }
  }
  return store_holds_vartime(table->ends, hashes, hints, count, scratch);
}

void kangaroo_send_hunters(hunter *hunters, size_t count, const kangaroo *table, uint64_t walks,
                           uint32_t width, random_stream *stream) {
  uint32_t random[RANDOM_BLOCK_WORDS];
  random_block(random, stream);
  // Within 2^bits / 128 of the target.
  const int64_t offset = (int64_t)((uint64_t)random[1] << 32 | random[0]) >> (70 - table->bits);
  for (size_t i = 0; i < count; i++) {
    hunters[i].origin = offset + ((logarithm)i * walks);
    hunters[i].walks = walks;
    hunters[i].wild.width = width;
    hunters[i].tame.width = BLOCK_WALKS;
  }
}

// The state of a search during one time slice.
typedef struct {
  hunter *hunter;
  const kangaroo *table;
  const element *target;
  endpoint *ends;
  size_t cost;
} time_slice;

// Collisions past the limit are dropped. False ones are too rare to crowd out a true one.
static bool note_collision(void *context, tag_match found, arena scratch) {
  (void)scratch;
  const time_slice *b = context;
  hunter *h = b->hunter;
  if (h->collision_count < MAX_COLLISIONS) {
    h->collisions[h->collision_count++] = (collision){b->ends[found.index], found.hint};
  }
  return false;
}

static void run_wild(time_slice *b, arena scratch) {
  hunter *h = b->hunter;
  const walk_range range = {&b->table->wild, b->target, h->origin, h->walks};
  const size_t ended =
      herd_advance_vartime(b->ends, &b->cost, &h->wild, &b->table->jumps, &range, scratch);
  uint64_t *hashes = ARENA_ARRAY(&scratch, uint64_t, ended);
  for (size_t i = 0; i < ended; i++) {
    hashes[i] = b->ends[i].hash;
  }
  store_search_vartime(b->table->ends, hashes, ended, note_collision, b, scratch);
}

// Equal hashes mean T + wild * G = tame * G, or its negative. The real points decide.
static bool resolve_collision(logarithm *m, time_slice *b, arena scratch) {
  hunter *h = b->hunter;
  const kangaroo *table = b->table;
  const collision *last = &h->collisions[h->collision_count - 1];
  const walk_range range =
      kangaroo_tame_range(table, last->hint << table->hint_shift, 1U << table->hint_shift);
  const size_t ended =
      herd_advance_vartime(b->ends, &b->cost, &h->tame, &table->jumps, &range, scratch);
  for (size_t i = 0; i < ended; i++) {
    const logarithm tame = b->ends[i].value;
    const logarithm candidates[2] = {tame - last->wild.value, -tame - last->wild.value};
    if (b->ends[i].hash == last->wild.hash &&
        multiples_match_vartime(m, table->jumps.multiples, b->target, candidates, scratch)) {
      return true;
    }
  }
  if (herd_ended(&h->tame) == range.count) {
    h->tame.started = 0;
    h->collision_count--;
  }
  return false;
}

hunt_state kangaroo_hunt_vartime(logarithm *m, hunter *h, const kangaroo *table,
                                 const element *target, arena scratch) {
  time_slice b = {h, table, target, ARENA_ARRAY(&scratch, endpoint, HERD_MAX_WIDTH), 0};
  while (b.cost < SLICE_HOPS) {
    if (h->collision_count > 0) {
      if (resolve_collision(m, &b, scratch)) {
        return HUNT_FOUND;
      }
    } else if (herd_ended(&h->wild) < h->walks) {
      run_wild(&b, scratch);
    } else {
      return HUNT_GAVE_UP;
    }
  }
  return HUNT_GOES_ON;
}
