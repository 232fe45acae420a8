// A public matrix times a vector of ciphertexts, by the method of the Four Russians. The columns
// are cut into runs, and a table holds the sum of every subset of a run's ciphertexts. One bit of a
// row's weights then picks one entry from each table, and Horner's rule joins the bits. All rows
// share the tables, so a weight of b bits costs little more than b / run_length additions.
#pragma once

#include "base/compiler.h"
#include "base/integer.h"
#include "base/job.h"

// ts/vectors/vartime.ts writes this. The weights lie row after row, in two's complement.
typedef struct {
  uint32_t columns;
  uint32_t bits;         // -2^bits <= weight < 2^bits
  uint32_t weight_words; // they hold WINDOW_MAX_BITS more than that
  uint32_t run_length;   // columns in a run; for Pippenger's method, the width of a window
} matrix_shape;

static inline size_t matrix_run_count(const matrix_shape *m) {
  return DIVIDE_UP(m->columns, m->run_length);
}

// The columns of one run, as a chunk of ciphertexts.
static inline chunk matrix_run(const chunk *work, const matrix_shape *m, size_t run) {
  chunk columns = *work;
  columns.first = run * m->run_length;
  columns.count = MIN(m->run_length, m->columns - columns.first);
  return columns;
}

// Makes a job whose items are runs or rows report the column at fault.
static inline status matrix_blame(chunk *work, const chunk *columns) {
  work->failed = columns->first + columns->failed - work->first;
  return STATUS_INVALID_CIPHERTEXT;
}

// Where the table for one part of a run's ciphertexts starts, in elements. Entry s is the sum of
// the columns whose bits are set in s.
static inline size_t matrix_table(const matrix_shape *m, size_t part, size_t run) {
  return ((part * matrix_run_count(m)) + run) << m->run_length;
}

static inline integers matrix_row(const matrix_shape *m, const uint32_t *weights, size_t row) {
  return (integers){weights + (row * m->columns * m->weight_words), m->weight_words, m->bits};
}

// The columns of a run whose weights have this bit set. Bit number `bits` counts as negative.
static inline size_t matrix_subset(const matrix_shape *m, integers row, size_t run, size_t bit) {
  const size_t first = run * m->run_length;
  size_t subset = 0;
  for (size_t column = MIN(first + m->run_length, m->columns); column-- > first;) {
    subset = (subset << 1) | ((integer_at(row, column)[bit / 32] >> (bit % 32)) & 1);
  }
  return subset;
}
