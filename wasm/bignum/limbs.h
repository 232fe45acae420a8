// Schoolbook products on `i32x4.dot_i16x8_s`, for the SIMD kernel. All of it is constant-time.
//
// A number has `n` signed limbs of 13 bits, where 8 divides n, and |limb| <= LIMB_BOUND. The right
// operand of a product is first laid out as pairs (b[j], b[j - 1]). Against a broadcast pair
// (a[i], a[i + 1]), one instruction then adds two rows to four columns.
//
// Columns are 32-bit sums with the weights of limbs. They are kept loose: a sum of products is
// split between its own column and the next before it is stored, so it adds less than 2^19 to
// either. A column takes fewer than 2^6 such sums even at RING_MAX_BITS, and so stays below 2^25.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
  LIMB_BITS = 13,
  LIMB_BOUND = (1 << (LIMB_BITS - 1)) + 2,
  BLOCK_COLUMNS = 16,
  PAIR_MARGIN = 16, // pairs of zeros before and after
};

typedef uint32_t limb_pair;

static inline size_t pair_count(size_t n) { return n + 8 + (2 * (size_t)PAIR_MARGIN); }
// Room for a product's columns, and for the blocks that reach past them.
static inline size_t column_count(size_t n) { return (2 * n) + (2 * (size_t)BLOCK_COLUMNS); }

void limbs_lay_out(limb_pair *out, const int16_t *b, size_t n);

// Adds columns `first` to `end` - 1 of a * b, where 8 divides `first`. It works in whole blocks,
// and so may add some more.
void limbs_add_product(int32_t *columns, const int16_t *a, const limb_pair *b, size_t n,
                       size_t first, size_t end);

// Adds all columns of 2 * a * b.
void limbs_add_twice_the_product(int32_t *columns, const int16_t *a, const limb_pair *b, size_t n);

// Adds sign * a, for a sign of 1 or -1.
void limbs_add_multiple(int32_t *columns, const int16_t *a, int16_t sign, size_t n);

// Adds all columns of a * a, given a's own layout.
void limbs_add_square(int32_t *columns, const int16_t *a, const limb_pair *pairs, size_t n);

// Limbs that are congruent to n loose columns modulo 2^(13 n).
void limbs_from_columns(int16_t *out, const int32_t *columns, size_t n);
