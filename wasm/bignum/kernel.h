// What a Montgomery kernel supplies to ring.c, beside ring_mul, ring_square and ring_enter_divided.
// A build has one of the two: kernel_simd.c or kernel_serial.c.
#pragma once

#include "bignum/ring.h"

// Whether the kernel keeps a residue modulo a square m^2 as two digits in base m.
extern const bool KERNEL_USES_ROOTS;

static inline bool ring_has_two_digits(const ring *r) { return r->digit_bits != r->bits; }

// Montgomery's radix R is 2 to this power. A residue's digits stand for its value times R.
size_t kernel_radix_bits(size_t digit_bits);
size_t kernel_residue_bytes(size_t modulus_bits);
// The size of the kernel's constants, which come first in a ring's parts. It is a multiple of 16.
size_t kernel_constant_bytes(size_t modulus_bits);

// `base` is the modulus of a digit, and minus_inverse is -1/base modulo R.
void kernel_prepare(ring *r, natural base, natural minus_inverse, arena scratch);

// The number below the modulus that a's digits are congruent to. `a` is a product.
void kernel_store(natural out, const ring *r, const residue *a, arena scratch);
