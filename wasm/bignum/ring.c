#include "bignum/ring.h"

#include <string.h>

#include "bignum/kernel.h"

// After the kernel's constants come these residues, then the modulus. RADIX is D, which is
// Montgomery's R for each digit; SHIFT is 2^(bits - 1), and LIFT is D / R.
enum { ONE, RADIX, SHIFT, LIFT, CONSTANT_COUNT };

// Whole cache lines, so that table scans can take four vectors at a time.
size_t ring_residue_bytes(size_t bits) { return DIVIDE_UP(kernel_residue_bytes(bits), 64) * 64; }

size_t ring_bytes(size_t bits) {
  return sizeof(ring) + kernel_constant_bytes(bits) + (CONSTANT_COUNT * ring_residue_bytes(bits)) +
         (words_for(bits) * sizeof(uint32_t));
}

static residue *constant(const ring *r, size_t which) {
  return residue_at(r, r->parts + kernel_constant_bytes(r->bits), which);
}

natural ring_modulus(const ring *r) {
  return (natural){constant(r, CONSTANT_COUNT), words_for(r->bits)};
}

const residue *ring_one(const ring *r) { return constant(r, ONE); }
const residue *ring_radix(const ring *r) { return constant(r, RADIX); }

// -1/odd modulo the size of `out`, by Newton's x = x * (2 + odd * x), which doubles the right bits.
static void minus_inverse(natural out, natural odd, arena scratch) {
  natural factor = natural_take(&scratch, out.count);
  natural next = natural_take(&scratch, out.count);
  natural_copy(out, NATURAL_OF(1));
  for (size_t right = 1; right < 32 * out.count; right *= 2) {
    factor.count = next.count = MIN(words_for(2 * right), out.count);
    natural_mul(factor, odd, out);
    natural_add(factor, factor, NATURAL_OF(2));
    natural_mul(next, out, factor);
    natural_copy(out, next);
  }
}

static size_t radix_bits(const ring *r) {
  return (ring_has_two_digits(r) ? 2 : 1) * kernel_radix_bits(r->digit_bits);
}

// Sets one of a ring's constants to the Montgomery form of 2^exponent, by long division.
static void set_power_of_two_vartime(ring *r, size_t which, size_t exponent, arena scratch) {
  const size_t place = exponent + radix_bits(r);
  const natural power = natural_take(&scratch, words_for(place + 1));
  const natural reduced = natural_take(&scratch, words_for(r->bits));
  power.words[place / 32] = 1U << (place % 32);
  natural_divide_vartime((natural){0}, reduced, power, ring_modulus(r), scratch);
  ring_enter_divided(constant(r, which), r, reduced, scratch);
}

// Computes the constants of a Montgomery ring whose digits are taken modulo `base`.
static void init_vartime(ring *out, natural modulus, natural base, arena scratch) {
  const size_t bits = natural_bit_length_vartime(modulus);
  CHECK(bits > 1 && bits <= RING_MAX_BITS && modulus.words[0] % 2 == 1);
  memset(out, 0, ring_bytes(bits));
  out->bits = (uint32_t)bits;
  out->digit_bits = (uint32_t)natural_bit_length_vartime(base);
  out->residue_bytes = (uint32_t)ring_residue_bytes(bits);
  natural_copy(ring_modulus(out), modulus);

  const size_t digit_radix_bits = kernel_radix_bits(out->digit_bits);
  const natural inverse = natural_take(&scratch, words_for(digit_radix_bits));
  minus_inverse(inverse, base, scratch);
  natural_truncate(inverse, digit_radix_bits);
  kernel_prepare(out, base, inverse, scratch);
  set_power_of_two_vartime(out, ONE, 0, scratch);
  set_power_of_two_vartime(out, RADIX, radix_bits(out), scratch);
  set_power_of_two_vartime(out, SHIFT, bits - 1, scratch);
  if (ring_has_two_digits(out)) {
    set_power_of_two_vartime(out, LIFT, digit_radix_bits, scratch);
  }
}

void ring_init_vartime(ring *out, natural modulus, arena scratch) {
  init_vartime(out, modulus, modulus, scratch);
}

void ring_init_square_vartime(ring *out, natural root, arena scratch) {
  const natural modulus = natural_take(&scratch, 2 * root.count);
  natural_mul(modulus, root, root);
  init_vartime(out, modulus, KERNEL_USES_ROOTS ? root : modulus, scratch);
}

// The inverse of ring_enter_divided, for a product. It uses up `a`.
static void leave_multiplied(natural out, const ring *r, residue *a, arena scratch) {
  if (ring_has_two_digits(r)) {
    ring_mul(a, r, a, constant(r, LIFT), scratch);
  }
  kernel_store(out, r, a, scratch);
}

// out = a modulo the modulus, by Horner's rule, in pieces that are one bit shorter than the
// modulus.
static void reduce(natural out, const ring *r, natural a, size_t bits, arena scratch) {
  const size_t piece_bits = r->bits - 1;
  const natural piece = natural_take(&scratch, out.count);
  residue *shifted = residues_take(r, &scratch, 1);
  const size_t pieces = DIVIDE_UP(bits, piece_bits);
  for (size_t place = pieces; place-- > 0;) {
    if (place + 1 < pieces) {
      ring_enter_divided(shifted, r, out, scratch);
      ring_mul(shifted, r, shifted, constant(r, SHIFT), scratch);
      leave_multiplied(out, r, shifted, scratch);
    }
    natural_shift_right(piece, a, place * piece_bits);
    natural_truncate(piece, piece_bits);
    natural_reduce_once(out, natural_add(out, out, piece), ring_modulus(r));
  }
}

void ring_enter(residue *out, const ring *r, natural a, size_t bits, arena scratch) {
  const natural reduced = natural_take(&scratch, words_for(r->bits));
  if (bits <= r->bits) {
    natural_copy(reduced, a);
    natural_reduce_once(reduced, 0, ring_modulus(r));
  } else {
    reduce(reduced, r, a, bits, scratch);
  }
  ring_enter_divided(out, r, reduced, scratch);
  ring_mul(out, r, out, ring_radix(r), scratch);
}

void ring_leave(natural out, const ring *r, const residue *a, arena scratch) {
  residue *plain = residues_take(r, &scratch, 1);
  // In either kernel, these bytes have the digits of 1.
  memset(plain, 0, r->residue_bytes);
  *(uint8_t *)plain = 1;
  ring_mul(plain, r, a, plain, scratch);
  kernel_store(out, r, plain, scratch);
}
