// The integers modulo this instance's prime, and the group's elements among them. An element is the
// words of its number with the lowest bit flipped, so that the identity is all zeros.
#pragma once

#include "bignum/ring.h"
#include "groups/group.h"

enum { MODP_MAX_BITS = 8192, MODP_MAX_WORDS = MODP_MAX_BITS / 32 };

// The prime has at most MODP_MAX_BITS bits.
void modp_set_prime(natural prime, arena scratch);
const ring *modp_ring(void);
natural modp_prime(void);
// The integers modulo the group's order, (p - 1) / 2.
const ring *modp_order_ring(void);

// An element's number and its Montgomery form, in new memory from `scratch`.
natural modp_number(const element *in, arena *scratch);
residue *modp_enter(const element *in, arena *scratch);
// Inverts a public element by Euclid's algorithm. The result is in Montgomery form, in new memory
// from `scratch`.
residue *modp_enter_inverse_vartime(const element *in, arena *scratch);

void modp_store(element *out, natural number);
void modp_leave(element *out, const residue *in, arena scratch);
