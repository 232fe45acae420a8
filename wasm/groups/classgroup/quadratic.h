// Numbers u + v * sqrt(d), with u and v taken modulo a positive modulus.
#pragma once

#include "bignum/signed_vartime.h"

typedef struct {
  zint d, modulus;
} quadratic_ring;

typedef struct {
  zint u, v;
} quadratic;

quadratic quadratic_mul(arena *from, quadratic_ring ring, quadratic x, quadratic y);

// Raises u + v * sqrt(d) to a power, which gives the terms of two Lucas sequences. A negative
// exponent gives the conjugate, which is the inverse up to a rational factor.
quadratic quadratic_power_vartime(arena *from, quadratic_ring ring, quadratic x, zint exponent);

// Finds a square root modulo an odd prime, by Cipolla's method. Where there is none, or the modulus
// is not prime, it gives some other number below the modulus.
zint square_root_mod_vartime(arena *from, zint a, zint prime);
