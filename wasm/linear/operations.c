#include "linear/operations.h"

#include <string.h>

#include "proofs/windows.h"
#include "schemes/matrix.h"

enum { SHAPE, CIPHERTEXTS, WEIGHTS };
enum { TABLES = CIPHERTEXTS };

static const linear_scheme *subject_of(const chunk *work) { return work->subject; }

static size_t width_of(const chunk *work) { return subject_of(work)->scheme.width; }

// (ciphertexts, an integer for each) -> ciphertexts. It is constant-time, and fills the lanes.
static status scale_each(chunk *work) {
  tuples c;
  RETURN_IF_FAILED(tuples_read(&c, work, 0));
  const integers k = tuples_read_integers(work, 1);
  for (size_t part = 0; part < width_of(work); part++) {
    c.group->multiply(tuples_part(c, part), tuples_part(c, part), k, c.count, work->scratch);
  }
  tuples_write(work, work->first, c, ENCODING_WORKING);
  return STATUS_OK;
}

// (shape, ciphertexts) -> the tables of matrix.h. An item is a run.
static status subset_sums(chunk *work) {
  const group *g = tuple_group(work);
  const matrix_shape *m = chunk_input(work, SHAPE);
  chunk run = matrix_run(work, m, work->first);
  tuples c;
  if (tuples_read(&c, &run, CIPHERTEXTS) != STATUS_OK) {
    return matrix_blame(work, &run);
  }
  for (size_t part = 0; part < width_of(work); part++) {
    element *table = element_at(g, chunk_output(work), matrix_table(m, part, work->first));
    for (size_t column = 0; column < c.count; column++) {
      const size_t filled = (size_t)1 << column;
      element *next = element_at(g, table, filled);
      for (size_t i = 0; i < filled; i++) {
        memcpy(element_at(g, next, i), element_at(g, tuples_part(c, part), column),
               g->element_size);
      }
      if (column > 0) { // entry 0 stays the identity
        g->add(next, next, table, filled, run.scratch);
      }
    }
  }
  return STATUS_OK;
}

// One part of one row, from the tables. The entries that the sign bits pick are subtracted.
static void pick_and_add_vartime(element *out, const chunk *work, size_t part, arena scratch) {
  const group *g = tuple_group(work);
  const matrix_shape *m = chunk_input(work, SHAPE);
  const integers row = matrix_row(m, chunk_input(work, WEIGHTS), work->first);
  const size_t runs = matrix_run_count(m), steps = m->bits + 1;
  const horner_sum sum = {ARENA_ARRAY(&scratch, const element *, steps *runs),
                          ARENA_ARRAY(&scratch, uint32_t, steps), steps, 1};
  element *negated = elements_take(g, &scratch, runs);
  const element **term = sum.terms;
  for (size_t step = 0; step < steps; step++) {
    sum.counts[step] = 0;
    for (size_t run = 0; run < runs; run++) {
      const size_t subset = matrix_subset(m, row, run, m->bits - step);
      if (subset == 0) {
        continue;
      }
      *term = element_at(g, chunk_input(work, TABLES), matrix_table(m, part, run) + subset);
      if (step == 0) {
        g->negate(element_at(g, negated, run), *term, 1, scratch);
        *term = element_at(g, negated, run);
      }
      term++;
      sum.counts[step]++;
    }
  }
  subject_of(work)->horner_vartime(out, sum, scratch);
}

// (shape, what subset_sums gave, weights) -> a ciphertext for each row
static status rows_by_tables_vartime(chunk *work) {
  const tuples result = tuples_take(work, 1);
  for (size_t part = 0; part < width_of(work); part++) {
    pick_and_add_vartime(tuples_part(result, part), work, part, work->scratch);
  }
  tuples_write(work, work->first, result, ENCODING_WORKING);
  return STATUS_OK;
}

// One part of one row, by Pippenger's method.
static void add_windows_vartime(element *out, const chunk *work, const element *in, arena scratch) {
  const group *g = tuple_group(work);
  const matrix_shape *m = chunk_input(work, SHAPE);
  const integers row = matrix_row(m, chunk_input(work, WEIGHTS), work->first);
  const unsigned width = m->run_length, steps = integer_digit_count(m->bits, width);
  const horner_sum sum = {ARENA_ARRAY(&scratch, const element *, steps),
                          ARENA_ARRAY(&scratch, uint32_t, steps), steps, width};
  element *windows = elements_take(g, &scratch, steps);
  for (unsigned step = 0; step < steps; step++) {
    element *window = element_at(g, windows, step);
    windows_sum_vartime(window, g, in, row, m->columns, steps - 1 - step, width, scratch);
    sum.terms[step] = window;
    sum.counts[step] = 1;
  }
  subject_of(work)->horner_vartime(out, sum, scratch);
}

// (shape, ciphertexts, weights) -> a ciphertext for each row. It suits rows too few to pay for
// tables.
static status rows_by_buckets_vartime(chunk *work) {
  const matrix_shape *m = chunk_input(work, SHAPE);
  chunk all = {work->job, work->subject, .count = m->columns, .scratch = work->scratch};
  tuples c;
  if (tuples_read(&c, &all, CIPHERTEXTS) != STATUS_OK) {
    return matrix_blame(work, &all);
  }
  const tuples result = tuples_take(&all, 1);
  for (size_t part = 0; part < width_of(work); part++) {
    add_windows_vartime(tuples_part(result, part), work, tuples_part(c, part), all.scratch);
  }
  tuples_write(work, work->first, result, ENCODING_WORKING);
  return STATUS_OK;
}

const operation linear_operations[] = {
    {"scale_each", 32, scale_each, DETERMINISTIC},
    {"subset_sums", 1, subset_sums, DETERMINISTIC},
    {"rows_by_tables_vartime", 1, rows_by_tables_vartime, DETERMINISTIC},
    {"rows_by_buckets_vartime", 1, rows_by_buckets_vartime, DETERMINISTIC},
    {0},
};
