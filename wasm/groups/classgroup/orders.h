// Two class groups: that of a fundamental discriminant K, and that of its suborder, whose
// discriminant is conductor^2 K. Every prime of the conductor divides K. The map from the second to
// the first has in its kernel a cyclic group F of order M, where logarithms are easy. Either M is
// odd and is the conductor, or M = 2^k, the conductor is 2M and K = -8N.
#pragma once

#include "groups/classgroup/form.h"

enum { ORDERS_MAX_PRIMES = 8 };

typedef struct {
  zint prime;
  zint power;       // the part of M that is a power of `prime`
  zint coefficient; // 1 modulo that, and 0 modulo the other parts
} modulus_factor;

typedef struct {
  class_group maximal, suborder;
  zint conductor;
  zint modulus;   // M
  zint generator; // of F, as the t of 1 + t sqrt(K) (easy.h)
  size_t factor_count;
  modulus_factor factors[ORDERS_MAX_PRIMES];
} orders;

// Reads a trusted list of numbers: K, the suborder's discriminant, the conductor, M, the generator,
// the count of factors, and the members of each factor.
void orders_read(orders *out, const uint32_t **cursor);

static inline bool orders_are_binary(const orders *o) { return !z_is_odd(o->modulus); }

// Whether x, of either group, is in the genus of the squares as far as the primes of the conductor
// tell. For an odd M that makes it a square; for 2^k only the factors of N could say.
bool form_passes_for_square(const orders *o, const class_group *group, const form *x,
                            arena scratch);

// Maps a form x of the suborder to the order that is `index` times larger, where the index is M or
// the conductor. It gives only a and b, of a form that is not reduced.
coefficients form_descend(arena *from, const orders *o, const form *x, zint index);

// Maps a form from the suborder's class group onto the maximal order's.
void form_to_maximal_vartime(form *out, const orders *o, const form *x, arena scratch);

// Lifts a square from the maximal order's class group to the suborder's. The result is any square
// that maps to x, raised to the power M, which makes the map injective.
void form_to_suborder_vartime(form *out, const orders *o, const form *x, arena scratch);
