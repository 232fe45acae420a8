// Euclid's algorithm with Lehmer's speed-up, for gcds, inverses and Jacobi symbols. Nothing here is
// constant-time: it is for ciphertexts, for making and opening keys, and for class groups.
#pragma once

#include "bignum/natural.h"

// Two consecutive remainders a and b of the extended Euclidean algorithm, with their cofactors. If
// it started from (m, x), then a = -ta * x and b = tb * x modulo m. After an odd number of steps
// both signs are the opposite.
typedef struct {
  natural a, b, ta, tb;
  bool odd_steps;
} euclid;

// Runs the extended Euclidean algorithm until b is the first remainder below 2^stop_bits. If
// stop_bits is 0, then a ends as the gcd.
euclid natural_euclid_vartime(arena *from, natural a, natural b, size_t stop_bits);

// Computes the greatest common divisor of two naturals.
void natural_gcd_vartime(natural out, natural a, natural b, arena scratch);

// Inverts a natural modulo any modulus above 1, by Euclid's algorithm. It gives zero if there is no
// inverse.
void natural_invert_vartime(natural out, natural a, natural modulus, arena scratch);

// Computes the Jacobi symbol (a/n) for an odd n. It is 0 exactly when they share a factor.
int natural_jacobi_vartime(natural a, natural n, arena scratch);
