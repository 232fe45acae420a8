// Signed integers as little-endian 32-bit words in two's complement: the form in which plaintexts,
// weights and secret exponents reach a group. Everything here is constant-time in their values.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/mask.h"

// Timing may reveal whether an integer lies strictly between -2^64 and 2^64, and nothing else.
enum { SHORT_BITS = 64, SHORT_WORDS = 3 };

// A list of integers, with a public bound: -2^bits <= k < 2^bits for each k. An integer has at
// least bits / 32 + 1 words.
typedef struct {
  const uint32_t *words;
  size_t stride; // words from one to the next; 0 repeats the first
  unsigned bits;
} integers;

static inline const uint32_t *integer_at(integers list, size_t index) {
  return list.words + (index * list.stride);
}

// `count` integers of `stride` words each, bounded by SHORT_BITS if all are short and by
// `full_bits` if not.
integers integers_measure(const uint32_t *words, size_t stride, size_t count, unsigned full_bits);

// How many digits of `width` bits cover an integer of `bits` bits and its sign.
static inline unsigned integer_digit_count(unsigned bits, unsigned width) {
  return (bits / width) + 1;
}

// Booth's recoding: k is the sum of digit(i) * 2^(width * i), with |digit| <= 2^(width - 1). A
// digit is its window read as a signed number, plus the bit below the window; so no carry runs
// between digits. width < 31.
static inline int32_t integer_digit(const uint32_t *k, unsigned index, unsigned width) {
  const unsigned end = (index + 1) * width; // one past the window's sign bit
  const unsigned word = (end - 1) / 32;
  const uint64_t pair = (uint64_t)k[word] << 32 | (word > 0 ? k[word - 1] : 0);
  const int64_t window = (int64_t)(pair << ((32 * (word + 1)) - end)) >> (63 - width);
  return (int32_t)((window + 1) >> 1);
}
