#include "groups/classgroup/quadratic.h"

// Half of all tries succeed.
enum { CIPOLLA_TRIES = 256 };

quadratic quadratic_mul(arena *from, quadratic_ring ring, quadratic x, quadratic y) {
  const zint dv = z_mul_mod(from, ring.d, x.v, ring.modulus);
  return (quadratic){
      .u = z_mod(from, z_dot(from, x.u, y.u, dv, y.v), ring.modulus),
      .v = z_mod(from, z_dot(from, x.u, y.v, x.v, y.u), ring.modulus),
  };
}

quadratic quadratic_power_vartime(arena *from, quadratic_ring ring, quadratic x, zint exponent) {
  uint32_t *u = ARENA_ARRAY(from, uint32_t, ring.modulus.abs.count);
  uint32_t *v = ARENA_ARRAY(from, uint32_t, ring.modulus.abs.count);
  arena scratch = *from;
  ring.d = z_mod(&scratch, ring.d, ring.modulus);
  x.v = exponent.negative ? z_negate(x.v) : x.v;
  quadratic power = {z_keep(u, Z_OF(1)), z_keep(v, Z_OF(0))};
  for (size_t bit = z_bits(exponent); bit-- > 0;) {
    arena turn = scratch;
    quadratic next = quadratic_mul(&turn, ring, power, power);
    if (natural_bits_at(exponent.abs, bit, 1) != 0) {
      next = quadratic_mul(&turn, ring, x, next);
    }
    power = (quadratic){z_keep(u, next.u), z_keep(v, next.v)};
  }
  return power;
}

// If d = u^2 - a is no square, (u + sqrt(d))^(prime + 1) is the norm a.
zint square_root_mod_vartime(arena *from, zint a, zint prime) {
  a = z_mod(from, a, prime);
  for (uint32_t u = 0; u < CIPOLLA_TRIES && !z_is_zero(a); u++) {
    arena turn = *from;
    const zint d = z_sub(&turn, Z_OF(u * u), a);
    if (z_jacobi(d, prime, turn) < 0) {
      *from = turn;
      const zint half = z_shift_right(from, z_add(from, prime, Z_OF(1)), 1);
      const quadratic base = {Z_OF(u), Z_OF(1)};
      return quadratic_power_vartime(from, (quadratic_ring){d, prime}, base, half).u;
    }
  }
  return a;
}
