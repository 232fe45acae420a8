// Constant-time choices. A mask is all ones for true and all zeros for false.
#pragma once

#include <stdint.h>

typedef uint32_t mask;

// Hides a value from the optimiser. Without it clang sees that a mask has two values and emits
// `select`, which an engine may compile to a branch.
static inline uint32_t value_barrier(uint32_t value) {
  __asm__("" : "+r"(value));
  return value;
}

// Spreads a bit, which must be 0 or 1, into a mask.
static inline mask mask_from_bit(uint32_t bit) { return value_barrier(0 - value_barrier(bit)); }

static inline mask mask_is_negative(int32_t value) { return mask_from_bit((uint32_t)value >> 31); }

static inline mask mask_is_zero(uint32_t value) {
  return mask_from_bit((uint32_t)(((uint64_t)value - 1) >> 63));
}

static inline uint32_t mask_select(mask choice, uint32_t if_set, uint32_t if_clear) {
  return if_clear ^ (choice & (if_set ^ if_clear));
}

static inline uint32_t mask_negate(mask choice, uint32_t value) {
  return (value ^ choice) - choice;
}
