// Natural numbers as little-endian 32-bit words. Lengths are public, and words past the end read as
// zeros. Every result is reduced modulo the size of `out`, so a difference may wrap. Functions are
// constant-time in the values unless their name says `vartime`. `out` may be an input unless noted.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/compiler.h"
#include "base/mask.h"

typedef struct {
  uint32_t *words;
  size_t count;
} natural;

#define NATURAL_OF(word) ((natural){(uint32_t[]){(word)}, 1})

static inline size_t words_for(size_t bits) { return MAX(DIVIDE_UP(bits, 32), 1); }

static inline uint32_t natural_word(natural a, size_t index) {
  return index < a.count ? a.words[index] : 0;
}

// The `width` <= 32 bits from bit `first` on.
static inline uint32_t natural_bits_at(natural a, size_t first, unsigned width) {
  const uint64_t pair =
      (uint64_t)natural_word(a, (first / 32) + 1) << 32 | natural_word(a, first / 32);
  return (uint32_t)((pair >> (first % 32)) & (((uint64_t)1 << width) - 1));
}

// A zero of `count` words, from an arena.
natural natural_take(arena *from, size_t count);

void natural_copy(natural out, natural a);
// Clears every bit from bit `bits` up.
void natural_truncate(natural a, size_t bits);
void natural_from_bytes(natural out, const uint8_t *big_endian, size_t length);
void natural_to_bytes(uint8_t *big_endian, size_t length, natural a);

// These return the carry or borrow out of `out`.
uint32_t natural_add(natural out, natural a, natural b);
uint32_t natural_sub(natural out, natural a, natural b);
// Subtracts digit * a from the first a.count words of `rest`, and returns the borrow.
uint32_t natural_sub_multiple(uint32_t *rest, natural a, uint32_t digit);
// `out` is not an input.
void natural_mul(natural out, natural a, natural b);
// `out` is not an input.
void natural_shift_left(natural out, natural a, size_t bits);
void natural_shift_right(natural out, natural a, size_t bits);

mask natural_is_below(natural a, natural b);
mask natural_is_equal(natural a, natural b);
void natural_select(natural out, mask choice, natural if_set, natural if_clear);
// out -= modulus, if `carry` is 1 or out >= modulus. Both have the same length.
void natural_reduce_once(natural out, uint32_t carry, natural modulus);

// Drops the leading zero words of a natural.
static inline natural natural_trim_vartime(natural a) {
  while (a.count > 0 && a.words[a.count - 1] == 0) {
    a.count--;
  }
  return a;
}

// Counts the bits of a natural, up to its highest set bit.
static inline size_t natural_bit_length_vartime(natural a) {
  a = natural_trim_vartime(a);
  return a.count == 0 ? 0 : (32 * a.count) - (size_t)__builtin_clz(a.words[a.count - 1]);
}

// Divides one natural by another, which is not zero. Either result may have no words, and so be
// left out.
void natural_divide_vartime(natural quotient, natural remainder, natural a, natural b,
                            arena scratch);
