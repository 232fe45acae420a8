// Unsigned 256-bit numbers: the stored form of coordinates and scalars. Constant-time; `out` may
// be an input.
#pragma once

#include "base/bytes.h"
#include "base/compiler.h"
#include "base/mask.h"

typedef struct {
  uint32_t words[8]; // least significant first
} u256;

// Takes the words as the standards print them, most significant first.
#define U256(w7, w6, w5, w4, w3, w2, w1, w0)                                                       \
  {                                                                                                \
    {                                                                                              \
      w0, w1, w2, w3, w4, w5, w6, w7                                                               \
    }                                                                                              \
  }

// Returns the carry.
static inline mask u256_add(u256 *out, const u256 *a, const u256 *b) {
  uint64_t carry = 0;
  UNROLLED for (int i = 0; i < 8; i++) {
    carry += (uint64_t)a->words[i] + b->words[i];
    out->words[i] = (uint32_t)carry;
    carry >>= 32;
  }
  return mask_from_bit((uint32_t)carry);
}

// Returns the borrow.
static inline mask u256_subtract(u256 *out, const u256 *a, const u256 *b) {
  int64_t borrow = 0;
  UNROLLED for (int i = 0; i < 8; i++) {
    borrow += (int64_t)a->words[i] - b->words[i];
    out->words[i] = (uint32_t)borrow;
    borrow >>= 32;
  }
  return value_barrier((uint32_t)borrow);
}

static inline mask u256_is_below(const u256 *a, const u256 *b) {
  u256 difference;
  return u256_subtract(&difference, a, b);
}

static inline mask u256_is_zero(const u256 *a) {
  uint32_t bits = 0;
  UNROLLED for (int i = 0; i < 8; i++) { bits |= a->words[i]; }
  return mask_is_zero(bits);
}

static inline mask u256_is_odd(const u256 *a) { return mask_from_bit(a->words[0] & 1); }

static inline void u256_move_if(u256 *out, const u256 *a, mask choice) {
  UNROLLED for (int i = 0; i < 8; i++) {
    out->words[i] = mask_select(choice, a->words[i], out->words[i]);
  }
}

// Where `choice` is set, replaces a residue by its negative. Zero stays zero.
static inline void u256_negate_if(u256 *a, const u256 *modulus, mask choice) {
  u256 negated;
  u256_subtract(&negated, modulus, a);
  u256_move_if(a, &negated, choice & ~u256_is_zero(a));
}

static inline void u256_from_bytes(u256 *out, const uint8_t big_endian[32]) {
  for (size_t i = 0; i < 8; i++) {
    out->words[7 - i] = load_big_endian(big_endian + (4 * i));
  }
}

static inline void u256_to_bytes(uint8_t big_endian[32], const u256 *a) {
  for (size_t i = 0; i < 8; i++) {
    store_big_endian(big_endian + (4 * i), a->words[7 - i]);
  }
}

// total += a * b, where `total` is no longer than b, and has room for the words of both.
ALWAYS_INLINE void words_multiply_add(uint32_t *total, const uint32_t *a, size_t a_words,
                                      const uint32_t *b, size_t b_words) {
  for (size_t i = 0; i < a_words; i++) {
    uint64_t carry = 0;
    UNROLLED for (size_t j = 0; j < b_words; j++) {
      carry += total[i + j] + ((uint64_t)a[i] * b[j]);
      total[i + j] = (uint32_t)carry;
      carry >>= 32;
    }
    total[i + b_words] = (uint32_t)carry;
  }
}

static inline uint64_t u256_low_64(const u256 *a) {
  return (uint64_t)a->words[1] << 32 | a->words[0];
}
