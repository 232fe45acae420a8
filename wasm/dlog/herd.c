#include "dlog/herd.h"

#include <string.h>

#include "base/bytes.h"
#include "base/compiler.h"
#include "base/sha256.h"

enum {
  MOVE_COUNT = 2 * JUMP_COUNT,
  // A walk is abandoned at this many times the mean length, which only one in 160,000 reaches
  // unless it is in a cycle.
  MAX_LENGTH_FACTOR = 12,
  // These two costs are counted in hops.
  INVERSION_COST = 16,
  BLOCK_COST = 64,
  SET_UP_BATCH = 64,
};

static uint64_t hash_of(const uint32_t x[2]) { return (uint64_t)x[1] << 32 | x[0]; }

static void affine_multiples(affine_point *out, const jump_table *jumps, const element *base,
                             const logarithm *values, size_t count, arena scratch) {
  for (size_t first = 0; first < count; first += SET_UP_BATCH) {
    arena rest = scratch;
    const size_t size = MIN(SET_UP_BATCH, count - first);
    const element *points = multiples_vartime(jumps->multiples, base, values + first, size, &rest);
    jumps->hop->to_affine(out + first, points, size, rest);
  }
}

static uint64_t jump_size(uint32_t index, uint64_t longest) {
  uint8_t message[4], digest[SHA256_BYTES];
  store_big_endian(message, index);
  sha256(digest, message, sizeof message);
  return 1 + (((uint64_t)load_big_endian(digest) << 32 | load_big_endian(digest + 4)) % longest);
}

void jump_table_init(jump_table *out, const group_hop *hop, multiples of, unsigned bits,
                     uint32_t walk_steps, arena scratch) {
  out->hop = hop;
  out->multiples = of;
  out->distinguished_below = UINT32_MAX / walk_steps;
  out->max_steps = MAX_LENGTH_FACTOR * walk_steps;

  // Directions are random, so a walk spreads as the square root of its length.
  uint32_t root = 1;
  while ((root + 1) * (root + 1) <= walk_steps) {
    root++;
  }
  const uint64_t longest = ((uint64_t)1 << (bits - 6)) / root;
  logarithm *sizes = ARENA_ARRAY(&scratch, logarithm, MOVE_COUNT);
  for (uint32_t move = 0; move < MOVE_COUNT; move++) {
    out->move_sizes[move] =
        move % 2 == 0 ? (int64_t)jump_size(move / 2, longest) : -out->move_sizes[move - 1];
    sizes[move] = out->move_sizes[move];
  }
  affine_multiples(out->moves, out, NULL, sizes, MOVE_COUNT, scratch);
}

void start_offsets_init(start_offsets *out, const jump_table *jumps, uint64_t spacing,
                        arena scratch) {
  logarithm *values = ARENA_ARRAY(&scratch, logarithm, BLOCK_WALKS);
  for (size_t i = 0; i < BLOCK_WALKS; i++) {
    values[i] = (logarithm)(i + 1) * spacing;
  }
  out->spacing = spacing;
  affine_multiples(out->offsets, jumps, NULL, values, BLOCK_WALKS, scratch);
}

static const affine_point *point_of_move(const jump_table *jumps, const walk_range *range,
                                         uint32_t move) {
  return move < MOVE_COUNT ? &jumps->moves[move] : &range->starts->offsets[move - MOVE_COUNT];
}

// Equal hashes stand in for equal x, and 0 for the identity. A false alarm only loses a walk.
static bool has_chord(const uint32_t x[2], const affine_point *by) {
  return hash_of(x) != 0 && hash_of(x) != hash_of(by->x);
}

// A move that undid the last would trap the walk in a fruitless cycle of two points, so the
// neighbouring jump is taken.
static uint32_t next_move(const landing *at, uint32_t last) {
  const uint32_t move = (2 * (at->x[3] % JUMP_COUNT)) + at->y_parity;
  return move == (last ^ 1) ? move ^ 2 : move;
}

static endpoint endpoint_of(const walker *w, uint64_t hash, const jump_table *jumps,
                            const walk_range *range) {
  const logarithm start = range->origin + ((logarithm)(w->number + 1) * range->starts->spacing);
  return (endpoint){w->number, hash, start + w->distance, jumps->max_steps - w->steps_left};
}

// Fills the herd's free places with new walks. Returns the number that were lost at once.
static size_t start_walks(endpoint *lost, size_t *cost, herd *h, const jump_table *jumps,
                          const walk_range *range, arena scratch) {
  size_t lost_count = 0;
  while (h->walking + lost_count < h->width && h->started < range->count) {
    const uint32_t offset = h->started % BLOCK_WALKS;
    if (offset == 0) {
      const logarithm value = range->origin + ((logarithm)h->started * range->starts->spacing);
      affine_multiples(&h->block_base, jumps, range->base, &value, 1, scratch);
      *cost += BLOCK_COST;
    }
    const walker fresh = {h->started++, 0, jumps->max_steps, MOVE_COUNT + offset};
    if (has_chord(h->block_base.x, &range->starts->offsets[offset])) {
      jumps->hop->put(h->positions, h->walking, &h->block_base);
      h->walkers[h->walking++] = fresh;
    } else {
      lost[lost_count++] = endpoint_of(&fresh, 0, jumps, range);
    }
  }
  return lost_count;
}

size_t herd_advance_vartime(endpoint out[HERD_MAX_WIDTH], size_t *cost, herd *h,
                            const jump_table *jumps, const walk_range *range, arena scratch) {
  CHECK(h->width <= HERD_MAX_WIDTH);
  size_t ended = start_walks(out, cost, h, jumps, range, scratch);
  *cost += h->walking + INVERSION_COST;
  if (h->walking == 0) {
    return ended;
  }

  const affine_point **by = ARENA_ARRAY(&scratch, const affine_point *, h->walking);
  for (size_t i = 0; i < h->walking; i++) {
    by[i] = point_of_move(jumps, range, h->walkers[i].move);
  }
  landing *landings = ARENA_ARRAY(&scratch, landing, h->walking);
  jumps->hop->hop_vartime(landings, h->positions, by, h->walking, scratch);

  // Downwards, since the last walker takes the place of one that ends.
  for (size_t i = h->walking; i-- > 0;) {
    walker *w = &h->walkers[i];
    const landing *at = &landings[i];
    w->distance += w->move < MOVE_COUNT ? jumps->move_sizes[w->move] : 0;
    w->move = next_move(at, w->move);
    const bool distinguished = at->x[2] < jumps->distinguished_below;
    if (distinguished || --w->steps_left == 0 || !has_chord(at->x, &jumps->moves[w->move])) {
      out[ended++] = endpoint_of(w, distinguished ? hash_of(at->x) : 0, jumps, range);
      h->walking--;
      affine_point last;
      jumps->hop->get(&last, h->positions, h->walking);
      jumps->hop->put(h->positions, i, &last);
      *w = h->walkers[h->walking];
    }
  }
  return ended;
}
