#include "dlog/bsgs.h"

#include "base/compiler.h"

// Every value that a search meets is shorter.
enum { INTERVAL_BITS = 62 };

static size_t aligned(size_t size) { return DIVIDE_UP(size, ARENA_ALIGNMENT) * ARENA_ALIGNMENT; }

static int64_t giant_stride(const bsgs *table) { return (2 * table->steps.all) - 1; }

static element *shifted(multiples of, const element *start, logarithm value, arena *scratch) {
  return multiples_vartime(of, start, &value, 1, scratch);
}

size_t bsgs_size(const group_walk *walk) {
  return aligned(sizeof(bsgs)) + aligned(walk->group->table_size) +
         (2 * aligned(walk->step_multiples_size));
}

void bsgs_init(bsgs *out, const group_walk *walk, store babies, baby_steps steps, arena scratch) {
  const group *g = walk->group;
  uint8_t *peak = NULL;
  arena parts = arena_over(out, bsgs_size(walk), &peak);
  arena_take(&parts, sizeof *out);
  *out = (bsgs){.walk = walk, .babies = babies, .steps = steps};
  out->hint_shift = store_hint_shift((uint32_t)steps.count);
  out->multiples = (multiples){.group = g, .table = arena_take(&parts, g->table_size)};
  out->baby_multiples = arena_take(&parts, walk->step_multiples_size);
  out->giant_multiples = arena_take(&parts, walk->step_multiples_size);

  g->build_table(out->multiples.table, g->generator, scratch);
  walk->build_step_multiples(out->baby_multiples, g->generator, scratch);
  const element *giant_step = shifted(out->multiples, NULL, giant_stride(out), &scratch);
  walk->build_step_multiples(out->giant_multiples, giant_step, scratch);
}

// store_insert_vartime or store_holds_vartime.
typedef bool store_action(store s, const uint64_t *hashes, const uint32_t *hints, size_t count,
                          arena scratch);

// Gives `act` the entries of some baby steps, a block at a time, until it returns false.
static bool with_entries(store_action *act, const bsgs *table, uint32_t first, uint32_t count,
                         arena scratch) {
  uint64_t *hashes = ARENA_ARRAY(&scratch, uint64_t, WALK_MAX_HASHES);
  uint32_t *hints = ARENA_ARRAY(&scratch, uint32_t, WALK_MAX_HASHES);
  const size_t blocks = DIVIDE_UP(count, WALK_MAX_HASHES);
  logarithm middles[BSGS_FILL_STEPS / WALK_MAX_HASHES];
  for (size_t b = 0; b < blocks; b++) {
    middles[b] = table->steps.first + first + ((int64_t)b * WALK_MAX_HASHES) + WALK_MAX_REACH;
  }
  const element *centres = multiples_vartime(table->multiples, NULL, middles, blocks, &scratch);

  for (size_t b = 0; b < blocks; b++) {
    table->walk->hash_vartime(hashes, element_at(table->walk->group, centres, b),
                              table->baby_multiples, WALK_MAX_REACH, scratch);
    size_t kept = 0;
    for (size_t i = 0; i < WALK_MAX_HASHES; i++) {
      const uint32_t step = (uint32_t)((int64_t)middles[b] - table->steps.first + walk_offset(i));
      hashes[kept] = hashes[i];
      hints[kept] = step >> table->hint_shift;
      kept += step < first + count;
    }
    if (!act(table->babies, hashes, hints, kept, scratch)) {
      return false;
    }
  }
  return true;
}

bool bsgs_fill_vartime(const bsgs *table, uint32_t first, uint32_t count, arena scratch) {
  return with_entries(store_insert_vartime, table, first, count, scratch);
}

bool bsgs_check_vartime(const bsgs *table, uint32_t block, arena scratch) {
  const uint32_t end = (uint32_t)table->steps.count - (block * WALK_MAX_HASHES);
  const uint32_t count = MIN(end, WALK_MAX_HASHES);
  return with_entries(store_holds_vartime, table, end - count, count, scratch);
}

// How blocks of 2 * reach + 1 giant steps tile an interval.
typedef struct {
  int64_t origin; // the middle of the first block
  size_t reach;
  int64_t block_width; // in values
  uint64_t blocks_above, blocks_below;
} tiling;

static tiling tile(const bsgs *table, interval range) {
  const int64_t stride = giant_stride(table);
  const int64_t origin = MIN(MAX(range.near, range.min), range.max);
  const int64_t steps = (MAX(range.max - origin, origin - range.min) + (stride / 2)) / stride;
  // A short search is cut finer, so that it ends soon after it passes the answer.
  const int64_t reach = steps <= 64 ? steps : MIN(MAX(steps / 5, 64), WALK_MAX_REACH);
  const int64_t width = stride * ((2 * reach) + 1);
  return (tiling){
      .origin = origin,
      .reach = (size_t)reach,
      .block_width = width,
      .blocks_above = (uint64_t)((range.max - origin + (width / 2)) / width),
      .blocks_below = (uint64_t)((origin - range.min + (width / 2)) / width),
  };
}

static uint64_t block_count(const tiling *t) { return 1 + t->blocks_above + t->blocks_below; }

// Blocks alternate between the two sides, for as long as both last.
static int64_t block_middle(const tiling *t, uint64_t block) {
  const uint64_t paired = MIN(t->blocks_above, t->blocks_below);
  const int64_t longer_side = t->blocks_above > paired ? 1 : -1;
  const int64_t offset =
      block <= 2 * paired ? walk_offset(block) : longer_side * (int64_t)(block - paired);
  return t->origin + (offset * t->block_width);
}

uint32_t bsgs_round_count(const bsgs *table, interval range) {
  const tiling t = tile(table, range);
  return (uint32_t)DIVIDE_UP(block_count(&t), ROUND_BLOCKS);
}

// One block under search: hashes[i] is that of target - (middle - walk_offset(i) * stride) * G.
typedef struct {
  const bsgs *table;
  multiples multiples;
  const element *target;
  bool is_fixed_length;
  int64_t middle;
  uint64_t *hashes;
  bool is_found;
  logarithm answer;
} block;

// The hint leaves a short run of baby steps. Walking it again gives their full hashes.
static bool confirm(void *context, tag_match found, arena scratch) {
  block *b = context;
  const bsgs *table = b->table;
  const size_t reach = ((size_t)1 << table->hint_shift) / 2;
  const int64_t middle =
      table->steps.first + ((int64_t)found.hint << table->hint_shift) + (int64_t)reach;
  const element *centre = shifted(b->multiples, NULL, middle, &scratch);
  uint64_t *babies = ARENA_ARRAY(&scratch, uint64_t, WALK_MAX_HASHES);
  table->walk->hash_vartime(babies, centre, table->baby_multiples, reach, scratch);

  const int64_t giant = b->middle - (walk_offset(found.index) * giant_stride(table));
  for (size_t i = 0; i <= 2 * reach; i++) {
    const int64_t baby = middle + walk_offset(i);
    if (babies[i] == b->hashes[found.index] &&
        multiples_match_vartime(&b->answer, b->multiples, b->target,
                                (logarithm[]){giant + baby, giant - baby}, scratch)) {
      b->is_found = true;
      return !b->is_fixed_length;
    }
  }
  return false;
}

static void look_up(block *b, size_t reach, arena scratch) {
  store_search_vartime(b->table->babies, b->hashes, (2 * reach) + 1, confirm, b, scratch);
}

static void hash_block(block *b, size_t reach, arena scratch) {
  const bsgs *table = b->table;
  const element *centre =
      b->middle == 0 ? b->target : shifted(b->multiples, b->target, -b->middle, &scratch);
  table->walk->hash_vartime(b->hashes, centre, table->giant_multiples, reach, scratch);
}

bool bsgs_search_vartime(int64_t *m, const bsgs *table, bsgs_round round, arena scratch) {
  const bool is_fixed_length = round.range.is_fixed_length != 0;
  block current = {
      .table = table,
      .multiples = table->multiples,
      .target = round.target,
      .is_fixed_length = is_fixed_length,
      .middle = round.range.near,
  };
  current.multiples.least_bits = is_fixed_length ? INTERVAL_BITS : 0;
  current.hashes = ARENA_ARRAY(&scratch, uint64_t, WALK_MAX_HASHES);
  if (round.number == 0 && !is_fixed_length) {
    // Most totals are within the baby steps of the guess, and need no walk.
    hash_block(&current, 0, scratch);
    look_up(&current, 0, scratch);
  }

  const tiling t = tile(table, round.range);
  const uint64_t first = (uint64_t)round.number * ROUND_BLOCKS;
  const size_t blocks = (size_t)MIN(ROUND_BLOCKS, block_count(&t) - first);
  for (size_t b = 0; b < blocks && (is_fixed_length || (!current.is_found && !*round.settled));
       b++) {
    current.middle = block_middle(&t, first + b);
    if (round.hashes) {
      current.hashes = round.hashes + (b * WALK_MAX_HASHES);
    }
    if (table->steps.first == 0) {
      hash_block(&current, t.reach, scratch);
    }
    look_up(&current, t.reach, scratch);
  }
  *m = (int64_t)current.answer;
  return current.is_found;
}
