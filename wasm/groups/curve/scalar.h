// Arithmetic modulo the order n of the group. Scalars are below n. Constant-time; `out` may be an
// input.
#pragma once

#include "groups/curve/parameters.h"

// Words in the integers of base/integer.h that this group takes: 256 bits, a sign and padding.
enum { INTEGER_WORDS = 10 };

// Reduces a + carry * 2^256, which must be below 2n.
static inline void scalar_reduce_once(u256 *a, mask carry) {
  u256 less;
  const mask borrow = u256_subtract(&less, a, &CURVE_ORDER);
  u256_move_if(a, &less, carry | ~borrow);
}

// Reduces a number of 512 bits. Each curve defines this, to suit the shape of n.
void scalar_reduce(u256 *out, const uint32_t wide[16]);

void scalar_from_integer(u256 *out, const uint32_t k[INTEGER_WORDS]);
void scalar_add(u256 *out, const u256 *a, const u256 *b);
void scalar_mul(u256 *out, const u256 *a, const u256 *b);

#if CURVE_HAS_GLV
enum { GLV_BITS = 128 };

// The GLV decomposition k = halves[0] + halves[1] * lambda modulo n, where lambda is the cube root
// of one that acts as (x, y) -> (beta * x, y). The halves are signed integers of at most GLV_BITS
// bits.
void scalar_glv_split(u256 halves[2], const u256 *k);
#endif
