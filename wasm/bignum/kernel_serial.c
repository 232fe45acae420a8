// The Montgomery kernel for hosts without SIMD. A residue is a natural below the modulus, and each
// row of a product is reduced in the pass that makes it.
#include "base/simd.h"
#include "bignum/kernel.h"

#ifndef BLINDSUM_SIMD

const bool KERNEL_USES_ROOTS = false;

size_t kernel_radix_bits(size_t digit_bits) { return 32 * words_for(digit_bits); }
size_t kernel_residue_bytes(size_t modulus_bits) { return 4 * words_for(modulus_bits); }

size_t kernel_constant_bytes(size_t modulus_bits) {
  (void)modulus_bits;
  return ARENA_ALIGNMENT;
}

static natural words_of(const ring *r, const residue *a) {
  return (natural){(uint32_t *)a, words_for(r->bits)};
}

void kernel_prepare(ring *r, natural base, natural minus_inverse, arena scratch) {
  (void)base;
  (void)scratch;
  *(uint32_t *)r->parts = minus_inverse.words[0];
}

void ring_enter_divided(residue *out, const ring *r, natural a, arena scratch) {
  (void)scratch;
  natural_copy(words_of(r, out), a);
}

void kernel_store(natural out, const ring *r, const residue *a, arena scratch) {
  (void)scratch;
  natural_copy(out, words_of(r, a));
}

// sum = (sum + digit * b + q * m) / 2^32, for the q that makes this exact. `top` is the sum's
// highest bit; the sum stays below 2 * m.
static uint32_t add_row(uint32_t *sum, uint32_t top, uint64_t digit, const uint32_t *b, natural m,
                        uint32_t minus_inverse) {
  uint64_t product = (digit * b[0]) + sum[0];
  const uint64_t q = (uint32_t)((uint32_t)product * minus_inverse);
  uint64_t reduced = (q * m.words[0]) + (uint32_t)product;
  _Pragma("clang loop unroll_count(4)") for (size_t j = 1; j < m.count; j++) {
    product = (digit * b[j]) + sum[j] + (product >> 32);
    reduced = (q * m.words[j]) + (uint32_t)product + (reduced >> 32);
    sum[j - 1] = (uint32_t)reduced;
  }
  const uint64_t last = (product >> 32) + (reduced >> 32) + top;
  sum[m.count - 1] = (uint32_t)last;
  return (uint32_t)(last >> 32);
}

void ring_mul(residue *out, const ring *r, const residue *a, const residue *b, arena scratch) {
  const natural m = ring_modulus(r);
  const natural sum = natural_take(&scratch, m.count);
  uint32_t top = 0;
  for (size_t i = 0; i < m.count; i++) {
    top = add_row(sum.words, top, words_of(r, a).words[i], b, m, *(const uint32_t *)r->parts);
  }
  natural_reduce_once(sum, top, m);
  natural_copy(words_of(r, out), sum);
}

void ring_square(residue *out, const ring *r, const residue *a, arena scratch) {
  ring_mul(out, r, a, a, scratch);
}

#endif
