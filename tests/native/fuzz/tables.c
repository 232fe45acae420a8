// The lines of a table file and the pieces of a kangaroo table, whose checksums anyone can forge,
// and the points that are searched for. A damaged table may miss, but never gives a wrong answer.
#include <stdlib.h>

#include "dlog/bsgs.h"
#include "dlog/kangaroo.h"
#include "fuzz.h"

enum { CURVE_COUNT = 2, LINES = 8, BABY_STEPS = 64, REACH = 1 << 12, HASHES = 64 };

static const group_walk *walk_of(const decoder *self) { return module_named(self->name)->subject; }

static int16_t take_value(void) { return *(const int16_t *)take(sizeof(int16_t)).data; }

static store empty_store(void) {
  return store_over(room(LINES * sizeof(line)).data, LINES * sizeof(line));
}

static store take_store(void) {
  return store_over(take(LINES * sizeof(line)).data, LINES * sizeof(line));
}

// Its lines are those of the input before.
static bsgs *bsgs_of(const decoder *self) {
  static bsgs *tables[CURVE_COUNT];
  if (tables[self->variant] == NULL) {
    tables[self->variant] = malloc(bsgs_size(walk_of(self)));
    bsgs_init(tables[self->variant], walk_of(self), empty_store(),
              (baby_steps){0, BABY_STEPS, BABY_STEPS}, scratch);
  }
  return tables[self->variant];
}

static const element *point_of(const decoder *self, logarithm m) {
  return multiples_vartime(bsgs_of(self)->multiples, NULL, &m, 1, &scratch);
}

static bool search(int64_t *m, const bsgs *table, const element *target) {
  const _Atomic uint32_t settled = 0;
  bsgs_round round = {target, {.min = -REACH, .max = REACH}, .settled = &settled};
  for (; round.number < bsgs_round_count(table, round.range); round.number++) {
    if (bsgs_search_vartime(m, table, round, scratch)) {
      return true;
    }
  }
  return false;
}

static store honest_lines(const decoder *self) {
  static line lines[CURVE_COUNT][LINES];
  static bool is_filled[CURVE_COUNT];
  bsgs *table = bsgs_of(self);
  table->babies = store_over(lines[self->variant], sizeof *lines);
  if (!is_filled[self->variant]) {
    is_filled[self->variant] = bsgs_fill_vartime(table, 0, BABY_STEPS, scratch);
  }
  return table->babies;
}

// (m, lines)
static bool check_baby_steps(const decoder *self) {
  const int64_t wanted = take_value() % REACH;
  const line *honest = honest_lines(self).lines;
  bsgs *table = bsgs_of(self);
  table->babies = take_store();
  int64_t m = 0;
  const bool found = search(&m, table, point_of(self, wanted));
  REQUIRE(found ? m == wanted : memcmp(table->babies.lines, honest, LINES * sizeof(line)) != 0);
  return found;
}

static void seed_baby_steps(const decoder *self) {
  for (int16_t m = 5; abs(m) < REACH; m *= -9) {
    seed_add(&m, sizeof m);
    seed_add(honest_lines(self).lines, LINES * sizeof(line));
    seed_end();
  }
}

// (a form and a point)
static bool check_point(const decoder *self) {
  const group *g = walk_of(self)->group;
  const buffer slot = take(1 + g->encoded_bytes[ENCODING_WORKING]), target = room(g->element_size);
  if (RUN(self->name, "decode", 1, target, slot) != 0) {
    return false;
  }
  honest_lines(self);
  int64_t m = 0;
  const bool found = search(&m, bsgs_of(self), target.data);
  REQUIRE(!found || memcmp(point_of(self, m), target.data, target.length) == 0);
  return found;
}

static void seed_points(const decoder *self) {
  const group *g = walk_of(self)->group;
  for (unsigned i = 0; i < 2 * ENCODING_FORM_COUNT; i++) {
    const buffer slot = room(1 + g->encoded_bytes[ENCODING_WORKING]);
    *bytes_at(slot, 0) = i % ENCODING_FORM_COUNT;
    g->encode(bytes_at(slot, 1), point_of(self, (i / ENCODING_FORM_COUNT) * 1000),
              i % ENCODING_FORM_COUNT);
    seed_add(slot.data, slot.length);
    seed_end();
  }
}

// So few walks that they fit the lines, and that a hint may name one past the last.
static kangaroo *kangaroo_of(const decoder *self) {
  static kangaroo *tables[CURVE_COUNT];
  if (tables[self->variant] == NULL) {
    tables[self->variant] = malloc(sizeof(kangaroo));
    kangaroo_init(tables[self->variant], walk_of(self)->hop, bsgs_of(self)->multiples,
                  empty_store(), (kangaroo_shape){24, HASHES, 4}, scratch);
  }
  return tables[self->variant];
}

// The wild walks start beside a tame one, so that a short hunt can succeed.
static bool hunt(const decoder *self, const kangaroo *table, int16_t offset) {
  const logarithm wanted = ((logarithm)table->tame.spacing * 3) + offset;
  const element *target = point_of(self, wanted);
  hunter *h = room(sizeof *h).data;
  *h = (hunter){.origin = -8, .walks = 16, .wild.width = 16, .tame.width = BLOCK_WALKS};
  logarithm m = 0;
  hunt_state state = HUNT_GOES_ON;
  while (state == HUNT_GOES_ON) {
    state = kangaroo_hunt_vartime(&m, h, table, target, scratch);
  }
  REQUIRE(state == HUNT_GAVE_UP || m == wanted);
  return state == HUNT_FOUND;
}

// (an offset, lines)
static bool check_kangaroo(const decoder *self) {
  const int16_t offset = take_value();
  kangaroo_of(self)->ends = take_store();
  return hunt(self, kangaroo_of(self), offset);
}

// (an offset, the hashes of a piece)
static bool check_piece(const decoder *self) {
  const int16_t offset = take_value();
  kangaroo *table = kangaroo_of(self);
  table->ends = empty_store();
  REQUIRE(kangaroo_store_vartime(table, take(PIECE_WALKS * sizeof(uint64_t)).data, 0, scratch));
  return hunt(self, table, offset);
}

static const uint64_t *honest_piece(const decoder *self) {
  uint64_t *hashes = room(PIECE_WALKS * sizeof *hashes).data;
  herd *h = room(sizeof *h).data;
  while (kangaroo_trace_vartime(hashes, h, kangaroo_of(self), 0, scratch) < PIECE_WALKS) {
  }
  return hashes;
}

static void seed_kangaroo(const decoder *self) {
  kangaroo *table = kangaroo_of(self);
  table->ends = empty_store();
  REQUIRE(kangaroo_store_vartime(table, honest_piece(self), 0, scratch));
  seed_add(&(int16_t){0}, sizeof(int16_t));
  seed_add(table->ends.lines, LINES * sizeof(line));
  seed_end();
}

static void seed_piece(const decoder *self) {
  seed_add(&(int16_t){0}, sizeof(int16_t));
  seed_add(honest_piece(self), HASHES * sizeof(uint64_t));
  seed_end();
}

const decoder table_decoders[] = {
    {check_baby_steps, seed_baby_steps, "dlog-secp256k1", 0},
    {check_baby_steps, seed_baby_steps, "dlog-ristretto255", 1},
    {check_point, seed_points, "dlog-secp256k1", 0},
    {check_point, seed_points, "dlog-ristretto255", 1},
    {check_kangaroo, seed_kangaroo, "dlog-secp256k1", 0},
    {check_kangaroo, seed_kangaroo, "dlog-ristretto255", 1},
    {check_piece, seed_piece, "dlog-secp256k1", 0},
    {check_piece, seed_piece, "dlog-ristretto255", 1},
    {0},
};
