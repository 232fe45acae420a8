// The integers modulo an odd number above 1, in Montgomery's form. The modulus may be a secret: but
// for setting it up, time depends only on its length. `out` may be an input.
#pragma once

#include "bignum/natural.h"

enum { RING_MAX_BITS = 32768 };

// `residue_bytes` opaque bytes, aligned to 16. Equal numbers may have different bytes.
typedef void residue;

// It holds no pointer, so it can be copied as ring_bytes() bytes.
typedef struct {
  uint32_t bits;       // of the modulus
  uint32_t digit_bits; // the same, or of its square root
  uint32_t residue_bytes;
  _Alignas(ARENA_ALIGNMENT) uint8_t parts[];
} ring;

size_t ring_bytes(size_t bits);
size_t ring_residue_bytes(size_t bits);
void ring_init_vartime(ring *out, natural modulus, arena scratch);
// The same for the modulus root^2. Products are quicker for knowing the root.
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

// From any a < 2^bits.
void ring_enter(residue *out, const ring *r, natural a, size_t bits, arena scratch);
// To the number below the modulus.
void ring_leave(natural out, const ring *r, const residue *a, arena scratch);

// Enters a / D for a below the modulus, which saves a multiplication. ring_radix gives D, a power
// of two by which a product of such factors is put right at the end.
void ring_enter_divided(residue *out, const ring *r, natural a, arena scratch);
const residue *ring_radix(const ring *r);

void ring_mul(residue *out, const ring *r, const residue *a, const residue *b, arena scratch);
void ring_square(residue *out, const ring *r, const residue *a, arena scratch);
