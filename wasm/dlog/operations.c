#include "dlog/operations.h"

#include <string.h>

#include "base/compiler.h"
#include "base/sha256.h"
#include "base/simd.h"
#include "dlog/bsgs.h"

enum { DIGEST_PIECE_BYTES = 256 * 1024 };
#ifdef BLINDSUM_SIMD
enum { DIGEST_GRAIN = 4 };
#else
enum { DIGEST_GRAIN = 1 };
#endif

// () -> the sizes of a bsgs and of an element
static status sizes(chunk *work) {
  const group_walk *walk = work->subject;
  uint32_t *out = chunk_output(work);
  out[0] = (uint32_t)bsgs_size(walk);
  out[1] = (uint32_t)walk->group->element_size;
  return STATUS_OK;
}

// (lines, baby_steps) -> bsgs, which goes on pointing at the lines
static status prepare(chunk *work) {
  const buffer lines = work->job->inputs[0];
  const baby_steps *steps = chunk_input(work, 1);
  bsgs_init(chunk_output(work), work->subject, store_over(lines.data, lines.length), *steps,
            work->scratch);
  return STATUS_OK;
}

// Fills a table with baby steps. An item is a baby step.
// (bsgs) -> nothing
static status fill_vartime(chunk *work) {
  const bool stored = bsgs_fill_vartime(chunk_input(work, 0), (uint32_t)work->first,
                                        (uint32_t)work->count, work->scratch);
  return stored ? STATUS_OK : STATUS_INVALID_TABLE;
}

// Spot-checks a table of baby steps.
// (bsgs, numbers of blocks) -> a byte for each, set if the store holds its baby steps
static status check_steps_vartime(chunk *work) {
  const uint32_t *blocks = chunk_input(work, 1);
  ((uint8_t *)chunk_output(work))[work->first] =
      bsgs_check_vartime(chunk_input(work, 0), blocks[work->first], work->scratch);
  return STATUS_OK;
}

// (bytes) -> the SHA-256 of each piece; an item is a piece
static status digest(chunk *work) {
  const buffer lines = work->job->inputs[0];
  const uint8_t *piece = (const uint8_t *)lines.data + (work->first * DIGEST_PIECE_BYTES);
  uint8_t *out = (uint8_t *)chunk_output(work) + (work->first * SHA256_BYTES);
  size_t left = lines.length - (work->first * DIGEST_PIECE_BYTES);
  if (DIGEST_GRAIN == 4 && left / DIGEST_PIECE_BYTES >= 4) {
    sha256_four(out, piece, DIGEST_PIECE_BYTES);
    return STATUS_OK;
  }
  for (size_t i = 0; i < work->count; i++) {
    const size_t length = MIN(DIGEST_PIECE_BYTES, left);
    sha256(out + (i * SHA256_BYTES), piece + (i * DIGEST_PIECE_BYTES), length);
    left -= length;
  }
  return STATUS_OK;
}

// (slots of a form byte and an encoding) -> elements
static status decode(chunk *work) {
  const group *g = ((const group_walk *)work->subject)->group;
  const size_t slot_bytes = 1 + g->encoded_bytes[ENCODING_WORKING];
  encoding *in = ARENA_ARRAY(&work->scratch, encoding, work->count);
  for (size_t i = 0; i < work->count; i++) {
    const uint8_t *slot = (const uint8_t *)chunk_input(work, 0) + ((work->first + i) * slot_bytes);
    in[i] = (encoding){slot + 1, slot_form(slot)};
  }
  work->failed =
      g->decode(element_at(g, chunk_output(work), work->first), in, work->count, work->scratch);
  return work->failed == work->count ? STATUS_OK : STATUS_INVALID_ARGUMENT;
}

// (bsgs, interval) -> the number of rounds in a search
static status count_rounds(chunk *work) {
  const interval *range = chunk_input(work, 1);
  *(uint32_t *)chunk_output(work) = bsgs_round_count(chunk_input(work, 0), *range);
  return STATUS_OK;
}

typedef struct {
  int64_t value;
  _Atomic uint32_t settled;
} answer;

typedef struct {
  _Atomic uint32_t settled_count;
  answer answers[];
} search_results;

// Searches for discrete logarithms by baby-step giant-step.
// (bsgs, interval, elements, the first round's number, hashes for each item or none) -> results
//
// An item is one round for one target, and all targets take a round before any takes the next. So
// threads share out the targets of a batch, and the rounds of the last or only one.
static status search_vartime(chunk *work) {
  const group *g = ((const group_walk *)work->subject)->group;
  const interval *range = chunk_input(work, 1);
  const buffer targets = work->job->inputs[2];
  const size_t target_count = targets.length / g->element_size;
  const size_t target = work->first % target_count;
  search_results *results = chunk_output(work);
  answer *own = &results->answers[target];
  uint64_t *hashes = work->job->inputs[4].data;
  const bsgs_round round = {
      .target = element_at(g, targets.data, target),
      .range = *range,
      .number = *(const uint32_t *)chunk_input(work, 3) + (uint32_t)(work->first / target_count),
      .settled = &own->settled,
      .hashes = hashes ? hashes + (work->first * ROUND_HASHES) : NULL,
  };

  int64_t m = 0;
  const bool stops_early = !range->is_fixed_length;
  if (!(stops_early && own->settled) &&
      bsgs_search_vartime(&m, chunk_input(work, 0), round, work->scratch) &&
      !atomic_exchange(&own->settled, true)) {
    own->value = m;
    if (++results->settled_count == target_count && stops_early) {
      work->job->stopped = true;
    }
  }
  return STATUS_OK;
}

// The two lists differ only in the grains of the jobs whose cost grows with an element's length.
#define DLOG_OPERATIONS(fill_grain, decode_grain)                                                  \
  {                                                                                                \
      {"sizes", 1, sizes, DETERMINISTIC},                                                          \
      {"prepare", 1, prepare, DETERMINISTIC},                                                      \
      {"fill_vartime", fill_grain, fill_vartime, DETERMINISTIC},                                   \
      {"check_steps_vartime", 1, check_steps_vartime, DETERMINISTIC},                              \
      {"digest", DIGEST_GRAIN, digest, DETERMINISTIC},                                             \
      {"decode", decode_grain, decode, DETERMINISTIC},                                             \
      {"count_rounds", 1, count_rounds, DETERMINISTIC},                                            \
      {"search_vartime", 1, search_vartime, DETERMINISTIC},                                        \
      {0},                                                                                         \
  }

const operation dlog_operations[] = DLOG_OPERATIONS(BSGS_FILL_STEPS, 128);
const operation wide_dlog_operations[] = DLOG_OPERATIONS(WALK_MAX_HASHES, 8);
