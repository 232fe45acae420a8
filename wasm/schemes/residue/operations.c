#include "schemes/residue/operations.h"

#include "bignum/power.h"
#include "bignum/prime.h"
#include "schemes/residue/formula.h"
#include "schemes/residue/totals.h"

enum { SIEVE_SEGMENT = 1 << 14 };

// A progression of candidates, start + i * step, takes the first three inputs of a job.
enum { START, STEP, IS_SAFE, INDICES };

static natural natural_input(const chunk *work, size_t position) {
  const buffer input = work->job->inputs[position];
  return (natural){input.data, input.length / sizeof(uint32_t)};
}

static bool wants_safe(const chunk *work) { return *(const uint8_t *)chunk_input(work, IS_SAFE); }

// (bits) -> for a modulus of that size, the bytes of a ring and of a residue; for an exponent, the
// residues in a comb
static status sizes(chunk *work) {
  const uint32_t bits = *(const uint32_t *)chunk_input(work, 0);
  uint32_t *out = chunk_output(work);
  out[0] = (uint32_t)ring_bytes(bits);
  out[1] = (uint32_t)ring_residue_bytes(bits);
  out[2] = (uint32_t)comb_residue_count(bits);
  return STATUS_OK;
}

// Sieves the candidates for a key's prime. An item is a number to sieve by.
// (progression) -> a byte for each candidate, set if it is struck out
static status sieve_vartime(chunk *work) {
  prime_sieve_vartime(chunk_output(work), work->job->output.length, natural_input(work, START),
                      natural_input(work, STEP), wants_safe(work), (uint32_t)work->first,
                      (uint32_t)(work->first + work->count), work->scratch);
  return STATUS_OK;
}

// Finds the first candidate for a key's prime that passes Miller-Rabin to base 2.
// (progression, indices) -> a byte for each index, set if its candidate passes
//
// The first to pass ends the job. Chunks are claimed in order, so the lowest that would pass has
// always been tested by then.
static status find_prime_vartime(chunk *work) {
  const natural start = natural_input(work, START);
  const natural candidate = natural_take(&work->scratch, start.count);
  const natural half = natural_take(&work->scratch, start.count);
  natural_mul(candidate, NATURAL_OF(natural_input(work, INDICES).words[work->first]),
              natural_input(work, STEP));
  natural_add(candidate, candidate, start);
  natural_shift_right(half, candidate, 1);
  if (prime_test_vartime(candidate, NATURAL_OF(2), 2, work->scratch) &&
      (!wants_safe(work) || prime_test_vartime(half, NATURAL_OF(2), 2, work->scratch))) {
    ((uint8_t *)chunk_output(work))[work->first] = 1;
    work->job->stopped = true;
  }
  return STATUS_OK;
}

// Tests a key's prime by Miller-Rabin. An item is a round, with a random base of 512 bits.
// (n) -> nothing, but it fails unless n passes
static status test_prime_vartime(chunk *work) {
  uint32_t base[RANDOM_BLOCK_WORDS];
  random_stream stream = chunk_random(work, 0);
  random_block(base, &stream);
  const bool passed = prime_test_vartime(
      natural_input(work, 0), (natural){base, RANDOM_BLOCK_WORDS}, 8 * sizeof base, work->scratch);
  return passed ? STATUS_OK : STATUS_INVALID_KEY;
}

const operation residue_operations[] = {
    {"sizes", 1, sizes, DETERMINISTIC},
    {"evaluate", 1, formula_evaluate, RANDOM},
    {"sum", 256, totals_of_chunk, DETERMINISTIC},
    {"dot", 192, totals_of_chunk, DETERMINISTIC},
    {"subset_sums", 1, totals_subset_sums, DETERMINISTIC},
    {"rows_by_tables_vartime", 1, totals_rows_by_tables_vartime, DETERMINISTIC},
    {"sieve_vartime", SIEVE_SEGMENT, sieve_vartime, DETERMINISTIC},
    {"find_prime_vartime", 1, find_prime_vartime, DETERMINISTIC},
    {"test_prime_vartime", 1, test_prime_vartime, RANDOM},
    {0},
};
