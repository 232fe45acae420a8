#pragma once

#include "groups/curve/u256.h"

// out = 1/a modulo the field's prime, for an `a` below it, by Bernstein-Yang; zero gives zero.
// Constant-time. `out` may be `a`.
void invert_modulo_prime(u256 *out, const u256 *a);
// Inverts modulo p in about three quarters of the time, for values that need not be hidden.
void invert_modulo_prime_vartime(u256 *out, const u256 *a);

// Either of the two.
typedef void inverter(u256 *out, const u256 *a);
