// Sums of many ciphertexts that are tuples of residues. A slot is a zero byte, then the parts in
// big-endian bytes.
#pragma once

#include "base/job.h"

typedef struct {
  uint32_t width;        // parts in a ciphertext
  uint32_t needs_jacobi; // whether a part must have the Jacobi symbol 1, and not just be a unit
  uint32_t weight_bits;  // a weight comes as itself plus 2^weight_bits, in little-endian words
} totals_shape;

// (ring, shape, ciphertexts, weights or nothing) -> one ciphertext for each chunk, for the caller
// to sum again. Constant-time in the weights.
status totals_of_chunk(chunk *work);

// (ring, shape, ciphertexts, nothing, matrix_shape) -> the tables of schemes/matrix.h. An item is a
// run.
status totals_subset_sums(chunk *work);

// (ring, shape, those tables, weights, matrix_shape) -> a ciphertext for each row of a public
// matrix
status totals_rows_by_tables_vartime(chunk *work);
