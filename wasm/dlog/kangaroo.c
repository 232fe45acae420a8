#include "dlog/kangaroo.h"

#include <string.h>

#include "base/compiler.h"

enum { BOUT_HOPS = 8192, CHECK_HOPS = BOUT_HOPS / 4 };

void kangaroo_init(kangaroo *out, const group_hop *hop, multiples generator, store ends,
                   kangaroo_shape shape, arena scratch) {
  out->ends = ends;
  out->walks = shape.walks;
  out->bits = shape.bits;
  out->hint_shift = store_hint_shift(shape.walks);
  terrain_init(&out->ground, hop, generator, shape.bits, shape.walk_steps, scratch);
  // Tame walks start a sixteenth past the range, so that its end is covered like its middle.
  const logarithm span = (logarithm)17 << (shape.bits - 4);
  starting_line_init(&out->tame, &out->ground, (uint64_t)(span / shape.walks), scratch);
  starting_line_init(&out->wild, &out->ground, 1, scratch);
}

// Up to `count` walks from number `first`. The 1 keeps the base of every block apart from every
// rung, so that no walk depends on the block that it is run in.
static course tame_course(const kangaroo *table, uint32_t first, uint32_t count) {
  return (course){
      .line = &table->tame,
      .origin = ((logarithm)first * table->tame.spacing) + 1,
      .count = first < table->walks ? MIN(count, table->walks - first) : 0,
  };
}

uint32_t kangaroo_trace_vartime(uint64_t hashes[PIECE_WALKS], herd *h, const kangaroo *table,
                                uint32_t piece, arena scratch) {
  const course route = tame_course(table, piece * PIECE_WALKS, PIECE_WALKS);
  ending *ends = ARENA_ARRAY(&scratch, ending, HERD_MAX_WIDTH);
  h->width = HERD_MAX_WIDTH;
  for (size_t cost = 0; cost < BOUT_HOPS && herd_ended(h) < route.count;) {
    const size_t ended = herd_advance_vartime(ends, &cost, h, &table->ground, &route, scratch);
    for (size_t i = 0; i < ended; i++) {
      hashes[ends[i].number] = ends[i].hash;
    }
  }
  return (uint32_t)(PIECE_WALKS - route.count + herd_ended(h));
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
  const course route = tame_course(table, first, BLOCK_WALKS);
  herd *h = memset(ARENA_ARRAY(&scratch, herd, 1), 0, sizeof(herd));
  ending *ends = ARENA_ARRAY(&scratch, ending, HERD_MAX_WIDTH);
  uint64_t *hashes = ARENA_ARRAY(&scratch, uint64_t, BLOCK_WALKS);
  uint32_t *hints = ARENA_ARRAY(&scratch, uint32_t, BLOCK_WALKS);
  size_t count = 0;
  h->width = BLOCK_WALKS;
  for (size_t cost = 0; cost < CHECK_HOPS && herd_ended(h) < route.count;) {
    const size_t ended = herd_advance_vartime(ends, &cost, h, &table->ground, &route, scratch);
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

// One bout under way.
typedef struct {
  hunter *hunter;
  const kangaroo *table;
  const element *target;
  ending *ends;
  size_t cost;
} bout;

// Leads past the limit are dropped. False ones are too rare to crowd out a true one.
static bool note_lead(void *context, suspect found, arena scratch) {
  (void)scratch;
  const bout *b = context;
  hunter *h = b->hunter;
  if (h->lead_count < MAX_LEADS) {
    h->leads[h->lead_count++] = (lead){b->ends[found.index], found.hint};
  }
  return false;
}

static void run_wild(bout *b, arena scratch) {
  hunter *h = b->hunter;
  const course route = {&b->table->wild, b->target, h->origin, h->walks};
  const size_t ended =
      herd_advance_vartime(b->ends, &b->cost, &h->wild, &b->table->ground, &route, scratch);
  uint64_t *hashes = ARENA_ARRAY(&scratch, uint64_t, ended);
  for (size_t i = 0; i < ended; i++) {
    hashes[i] = b->ends[i].hash;
  }
  store_search_vartime(b->table->ends, hashes, ended, note_lead, b, scratch);
}

// Equal hashes mean T + wild * G = tame * G, or its negative. The real points decide.
static bool follow_lead(logarithm *m, bout *b, arena scratch) {
  hunter *h = b->hunter;
  const kangaroo *table = b->table;
  const lead *last = &h->leads[h->lead_count - 1];
  const course route = tame_course(table, last->hint << table->hint_shift, 1U << table->hint_shift);
  const size_t ended =
      herd_advance_vartime(b->ends, &b->cost, &h->tame, &table->ground, &route, scratch);
  for (size_t i = 0; i < ended; i++) {
    const logarithm tame = b->ends[i].value;
    const logarithm candidates[2] = {tame - last->wild.value, -tame - last->wild.value};
    if (b->ends[i].hash == last->wild.hash &&
        multiples_match_vartime(m, table->ground.multiples, b->target, candidates, scratch)) {
      return true;
    }
  }
  if (herd_ended(&h->tame) == route.count) {
    h->tame.started = 0;
    h->lead_count--;
  }
  return false;
}

hunt_state kangaroo_hunt_vartime(logarithm *m, hunter *h, const kangaroo *table,
                                 const element *target, arena scratch) {
  bout b = {h, table, target, ARENA_ARRAY(&scratch, ending, HERD_MAX_WIDTH), 0};
  while (b.cost < BOUT_HOPS) {
    if (h->lead_count > 0) {
      if (follow_lead(m, &b, scratch)) {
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
