// Rings and residues from mini-gmp's numbers.
#pragma once

#include <string.h>

#include "bignum/ring.h"
#include "oracle.h"

// A copy, as a ring must allow.
static inline const ring *ring_of(mpz_srcptr modulus) {
  const size_t size = ring_bytes(bit_length(modulus));
  ring *first = arena_take(&operands, size);
  ring_init_vartime(first, padded(modulus, ours(modulus).count + random_below(2)), scratch);
  const ring *copy = memcpy(arena_take(&operands, size), first, size);
  memset(first, 0, size);
  return copy;
}

static inline const ring *square_ring_of(mpz_srcptr root) {
  mpz_ptr modulus = number();
  mpz_mul(modulus, root, root);
  ring *r = arena_take(&operands, ring_bytes(bit_length(modulus)));
  ring_init_square_vartime(r, padded(root, ours(root).count + random_below(2)), scratch);
  return r;
}

static inline residue *entered(const ring *r, mpz_srcptr a) {
  residue *out = residues_take(r, &operands, 1);
  ring_enter(out, r, ours(a), bit_length(a), scratch);
  return out;
}

static inline natural left(const ring *r, const residue *a) {
  const natural out = room(words_for(r->bits) + random_below(2));
  ring_leave(out, r, a, scratch);
  return out;
}

static inline mpz_ptr product_modulo(mpz_srcptr a, mpz_srcptr b, mpz_srcptr modulus) {
  mpz_ptr out = number();
  mpz_mul(out, a, b);
  mpz_mod(out, out, modulus);
  return out;
}
