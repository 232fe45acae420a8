#include "range/operations.h"

#include <string.h>

#include "proofs/operations.h"
#include "range/aggregate.h"

// (elements) -> points in the compact form
static status encode_points(chunk *work) {
  const algebra f = algebra_of(work);
  point_list_encode((uint8_t *)chunk_output(work) + (work->first * f.point_bytes), &f,
                    element_at(f.group, chunk_input(work, 0), work->first), work->count);
  return STATUS_OK;
}

// (lists of scalars, all as long as the output) -> their sum. An item is a column.
static status sum_scalar_columns(chunk *work) {
  const algebra f = algebra_of(work);
  const buffer lists = work->job->inputs[0];
  const scalar *in = lists.data;
  scalar *out = chunk_output(work);
  for (size_t start = 0; start < lists.length / sizeof(scalar); start += work->job->count) {
    for (size_t i = work->first; i < work->first + work->count; i++) {
      out[i] = plus(&f, out[i], in[start + i]);
    }
  }
  return STATUS_OK;
}

// Adds up public ciphertexts. An item is a column.
// (up to 1,024 lists of elements, all as long as the output) -> their sum
static status sum_columns_vartime(chunk *work) {
  const group *g = tuple_group(work);
  const buffer lists = work->job->inputs[0];
  const size_t columns = work->job->count, rows = lists.length / g->element_size / columns;
  element *column = elements_take(g, &work->scratch, rows);
  for (size_t i = work->first; i < work->first + work->count; i++) {
    for (size_t row = 0; row < rows; row++) {
      memcpy(element_at(g, column, row), element_at(g, lists.data, (row * columns) + i),
             g->element_size);
    }
    g->sum_vartime(element_at(g, chunk_output(work), i), column, rows, work->scratch);
  }
  return STATUS_OK;
}

const operation argument_operations[] = {
    {"encode_points", 4096, encode_points, DETERMINISTIC},
    {"argument_cross", 1, argument_cross, RANDOM},
    {"argument_fold_scalars", 1, argument_fold_scalars, DETERMINISTIC},
    {"argument_fold_points", 16, argument_fold_points, DETERMINISTIC},
    {"argument_mask", 1, argument_mask, RANDOM},
    {"argument_respond", 1, argument_respond, DETERMINISTIC},
    {"sum_scalar_columns", 64, sum_scalar_columns, DETERMINISTIC},
    {0},
};

const operation aggregate_operations[] = {
    {"aggregate_solve", 1, aggregate_solve, RANDOM},
    {"aggregate_invert", 1, aggregate_invert, DETERMINISTIC},
    {"aggregate_link", 1, aggregate_link, RANDOM},
    {"aggregate_weigh_vartime", 1, aggregate_weigh_vartime, RANDOM},
    {"sum_columns_vartime", 8, sum_columns_vartime, DETERMINISTIC},
    {0},
};

const operation encryption_operations[] = {
    {"generator", 1, algebra_generator, DETERMINISTIC},
    {"random_scalars", 1024, algebra_random, RANDOM},
    {"products", 48, algebra_products, DETERMINISTIC},
    {0},
};
