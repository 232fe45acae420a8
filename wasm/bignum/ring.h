// The integers modulo an odd number above 1, in Montgomery form. The modulus may be a secret: once
// the ring is set up, time depends only on its length. `out` may be an input.
#pragma once

#include "bignum/natural.h"

enum { RING_MAX_BITS = 32768 };

// `residue_bytes` opaque bytes, aligned to 16. Equal numbers may have different bytes.
typedef void residue;

// It holds no pointer, so it can be copied as ring_bytes() bytes.
typedef struct {
  uint32_t bits;       // of the modulus
  uint32_t digit_bits; // of the modulus, or of its square root if residues have two digits
  uint32_t residue_bytes;
  _Alignas(ARENA_ALIGNMENT) uint8_t parts[];
} ring;

size_t ring_bytes(size_t bits);
size_t ring_residue_bytes(size_t bits);
// Computes the Montgomery constants of a modulus.
void ring_init_vartime(ring *out, natural modulus, arena scratch);
// Computes the Montgomery constants of the modulus root^2. Products are quicker when the root is
// known.
void ring_init_square_vartime(ring *out, natural root, arena scratch);

natural ring_modulus(const ring *r);
const residue *ring_one(const ring *r);

static inline residue *residue_at(const ring *r, const residue *list, size_t index) {
  return (uint8_t *)list + (index * r->residue_bytes);
}

static inline residue *residues_take(const ring *r, arena *from, size_t count) {
  return arena_take(from, count * r->residue_bytes);
}

static inline void ring_copy(residue *out, const ring *r, const residue *a) {
  __builtin_memmove(out, a, r->residue_bytes);
}

// Converts any a < 2^bits to Montgomery form.
void ring_enter(residue *out, const ring *r, natural a, size_t bits, arena scratch);
// Converts from Montgomery form to the number below the modulus.
void ring_leave(natural out, const ring *r, const residue *a, arena scratch);

// Gives the residue of a / D, for an `a` below the modulus, with one multiplication fewer than
// ring_enter. D is the power of two that ring_radix gives, so a product of n such factors is
// corrected at the end by D^n.
void ring_enter_divided(residue *out, const ring *r, natural a, arena scratch);
const residue *ring_radix(const ring *r);

void ring_mul(residue *out, const ring *r, const residue *a, const residue *b, arena scratch);
void ring_square(residue *out, const ring *r, const residue *a, arena scratch);
