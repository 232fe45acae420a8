// The serial field kernel: one element in nine limbs of 29 bits. field_rules.h has the contract.
#pragma once

#include "groups/curve/field_rules.h"
#include "groups/curve/invert.h"

enum { FE_LIMBS = 9, FE_LIMB_BITS = 29 };

typedef struct {
  int32_t limbs[FE_LIMBS];
  MAGNITUDE_MEMBER
} fe;

void fe_load(fe *out, const u256 *const in[1]);
void fe_store(u256 out[1], const fe *a);
// Gives the low 64 bits of the canonical a^2 - b, as a hash for a discrete-log search.
void fe_square_sub_low_vartime(uint64_t out[1], const fe *a, const fe *b);
// Gives the low four words of the canonical x and the parity of y, which steer a kangaroo.
void fe_low_bits_vartime(uint32_t x_low[1][4], uint32_t y_parity[1], const fe *x, const fe *y);

void fe_add(fe *out, const fe *a, const fe *b);
void fe_sub(fe *out, const fe *a, const fe *b);
void fe_move_if(fe *out, const fe *a, const mask choice[1]);
void fe_mul(fe *out, const fe *a, const fe *b);
void fe_square(fe *out, const fe *a);
void fe_scale(fe *out, const fe *a, int factor);
void fe_carry(fe *out, const fe *a);

// out = 1/a. Zero gives zero and a clear mask.
mask fe_invert(fe *out, const fe *a, inverter *invert);

// With one lane there is nothing to rotate.
static inline void fe_rotate(fe *out, const fe *a) { *out = *a; }
