#pragma once

#include "groups/curve/u256.h"

// out = 1/a modulo the field's prime, for an `a` below it, by Bernstein-Yang; zero gives zero.
// Constant-time. `out` may be `a`.
void invert_modulo_prime(u256 *out, const u256 *a);
