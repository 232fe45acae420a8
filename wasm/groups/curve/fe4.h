// The SIMD field kernel: four independent elements, each in twenty limbs of 13 bits. Vector k holds
// limbs 2k and 2k + 1 of every element side by side, so one `dot` instruction makes eight products.
// field_rules.h has the contract, which is also that of the serial kernel.
#pragma once

#include "base/simd.h"
#include "groups/curve/field_rules.h"
#include "groups/curve/invert.h"

enum { FE4_LIMBS = 20, FE4_PAIRS = 10, FE4_LIMB_BITS = 13 };

typedef struct {
  i16x8 pairs[FE4_PAIRS];
  MAGNITUDE_MEMBER
} fe4;

void fe4_load(fe4 *out, const u256 *const in[4]);
void fe4_store(u256 out[4], const fe4 *a);
// Gives the low 64 bits of the canonical a^2 - b in four lanes, as hashes for a discrete-log
// search. That takes less than half the work of finding all the bits.
void fe4_square_sub_low_vartime(uint64_t out[4], const fe4 *a, const fe4 *b);
// Gives the low four words of the canonical x and the parity of y, which steer a kangaroo.
void fe4_low_bits_vartime(uint32_t x_low[4][4], uint32_t y_parity[4], const fe4 *x, const fe4 *y);

void fe4_add(fe4 *out, const fe4 *a, const fe4 *b);
void fe4_sub(fe4 *out, const fe4 *a, const fe4 *b);
void fe4_move_if(fe4 *out, const fe4 *a, const mask choice[4]);
void fe4_mul(fe4 *out, const fe4 *a, const fe4 *b);
void fe4_square(fe4 *out, const fe4 *a);
void fe4_scale(fe4 *out, const fe4 *a, int factor);
void fe4_carry(fe4 *out, const fe4 *a);

// Inverts all four lanes at the price of one. If any is zero, all give zero and the mask is clear.
// Needs magnitude 2 at most.
mask fe4_invert(fe4 *out, const fe4 *a, inverter *invert);

// Lane i takes the value of lane i + 1, and the last that of the first.
void fe4_rotate(fe4 *out, const fe4 *a);
