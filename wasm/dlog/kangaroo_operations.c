#include "dlog/compact.h"
#include "dlog/kangaroo.h"
#include "dlog/operations.h"
#include "groups/walk.h"

// () -> the sizes of a kangaroo, of its table of multiples, of a herd and of a hunter
static status kangaroo_sizes(chunk *work) {
  uint32_t *out = chunk_output(work);
  out[0] = sizeof(kangaroo);
  out[1] = (uint32_t)((const group_walk *)work->subject)->group->table_size;
  out[2] = sizeof(herd);
  out[3] = sizeof(hunter);
  return STATUS_OK;
}

// (lines, kangaroo_shape, room for the multiples) -> kangaroo, which goes on pointing at them
static status prepare_kangaroo(chunk *work) {
  const group_walk *walk = work->subject;
  const buffer lines = work->job->inputs[0];
  const kangaroo_shape *shape = chunk_input(work, 1);
  const multiples generator = {.group = walk->group, .table = work->job->inputs[2].data};
  walk->group->build_table(generator.table, walk->group->generator, work->scratch);
  kangaroo_init(chunk_output(work), walk->hop, generator, store_over(lines.data, lines.length),
                *shape, work->scratch);
  return STATUS_OK;
}

static uint32_t piece_of(const chunk *work) {
  return ((const uint32_t *)chunk_input(work, 1))[work->first];
}

static uint64_t *hashes_of(const chunk *work) {
  return (uint64_t *)work->job->inputs[2].data + (work->first * PIECE_WALKS);
}

// Runs the tame walks that build a kangaroo table. An item is one time slice of a piece.
// (kangaroo, numbers of pieces, their hashes, their herds) -> the walks done in each
static status trace_vartime(chunk *work) {
  herd *herds = work->job->inputs[3].data;
  ((uint32_t *)chunk_output(work))[work->first] = kangaroo_trace_vartime(
      hashes_of(work), &herds[work->first], chunk_input(work, 0), piece_of(work), work->scratch);
  return STATUS_OK;
}

// Stores the endpoints of tame walks in a kangaroo table. An item is a piece.
// (kangaroo, numbers of pieces, their hashes) -> nothing
static status store_pieces_vartime(chunk *work) {
  const bool stored =
      kangaroo_store_vartime(chunk_input(work, 0), hashes_of(work), piece_of(work), work->scratch);
  return stored ? STATUS_OK : STATUS_INVALID_TABLE;
}

// Spot-checks a kangaroo table.
// (kangaroo, numbers of blocks) -> a byte for each, set if the store holds the walks that were run
static status check_walks_vartime(chunk *work) {
  const uint32_t *blocks = chunk_input(work, 1);
  ((uint8_t *)chunk_output(work))[work->first] =
      kangaroo_check_vartime(chunk_input(work, 0), blocks[work->first], work->scratch);
  return STATUS_OK;
}

// Runs some tame walks of a compact table for one time slice.
// (kangaroo, tame_batch, their ends, a herd) -> the walks done
static status trace_compact_vartime(chunk *work) {
  const tame_batch *batch = chunk_input(work, 1);
  *(uint32_t *)chunk_output(work) =
      compact_trace_vartime(work->job->inputs[2].data, work->job->inputs[3].data,
                            chunk_input(work, 0), *batch, work->scratch);
  return STATUS_OK;
}

// (kangaroo, the walks and the width of each hunter) -> hunters
static status send_hunters(chunk *work) {
  const uint64_t *orders = chunk_input(work, 1);
  random_stream stream = chunk_random(work, 0);
  kangaroo_send_hunters(chunk_output(work), work->job->output.length / sizeof(hunter),
                        chunk_input(work, 0), orders[0], (uint32_t)orders[1], &stream);
  return STATUS_OK;
}

typedef struct {
  logarithm value;
  uint64_t walks_ended;
  uint32_t state;
} report;

// Searches for a discrete logarithm with a kangaroo table. An item is one time slice of a hunter.
// (kangaroo, element, hunters, and for a compact table its fingerprints and a bsgs) -> a report
// from each
static status hunt_vartime(chunk *work) {
  hunter *own = (hunter *)work->job->inputs[2].data + work->first;
  report *out = (report *)chunk_output(work) + work->first;
  const compact_table table = {chunk_input(work, 0), chunk_input(work, 3), chunk_input(work, 4)};
  const element *target = chunk_input(work, 1);
  out->state = table.fingerprints
                   ? compact_hunt_vartime(&out->value, own, table, target, work->scratch)
                   : kangaroo_hunt_vartime(&out->value, own, table.walks, target, work->scratch);
  out->walks_ended = herd_ended(&own->wild);
  if (out->state == HUNT_FOUND) {
    work->job->stopped = true;
  }
  return STATUS_OK;
}

const operation kangaroo_operations[] = {
    {"kangaroo_sizes", 1, kangaroo_sizes, DETERMINISTIC},
    {"prepare_kangaroo", 1, prepare_kangaroo, DETERMINISTIC},
    {"trace_vartime", 1, trace_vartime, DETERMINISTIC},
    {"store_pieces_vartime", 1, store_pieces_vartime, DETERMINISTIC},
    {"check_walks_vartime", 1, check_walks_vartime, DETERMINISTIC},
    {"trace_compact_vartime", 1, trace_compact_vartime, DETERMINISTIC},
    {"send_hunters", 1, send_hunters, RANDOM},
    {"hunt_vartime", 1, hunt_vartime, DETERMINISTIC},
    {0},
};
