// The Montgomery kernel on the signed 13-bit limbs of limbs.h. A residue is one digit, or in the
// ring of a square m^2 two digits a + b * m. A digit is any integer of its class between -m and m.
//
// Two digits make a product of numbers half as long, for 5/8 of the work, and a square for 7/12.
// The term in m^2 drops out, and where reducing a * c gives a * c + q * m = u * R,
//
//   (a + b * m)(c + d * m) / R  =  u + m * (a * d + b * c - q) / R   modulo m^2,
//
// whose second digit counts only modulo m.
#include <string.h>

#include "base/simd.h"
#include "bignum/kernel.h"
#include "bignum/montgomery.h"

#ifdef BLINDSUM_SIMD

const bool KERNEL_USES_ROOTS = true;

size_t kernel_radix_bits(size_t digit_bits) {
  return LIMB_BITS * montgomery_limb_count(digit_bits);
}

// Two digits take at least the room of one.
size_t kernel_residue_bytes(size_t modulus_bits) {
  return 2 * montgomery_limb_count(DIVIDE_UP(modulus_bits, 2)) * sizeof(int16_t);
}

size_t kernel_constant_bytes(size_t modulus_bits) {
  return 2 * pair_count(montgomery_limb_count(modulus_bits)) * sizeof(limb_pair);
}

static montgomery montgomery_of(const ring *r) {
  const size_t n = montgomery_limb_count(r->digit_bits);
  return (montgomery){n, (limb_pair *)r->parts, (limb_pair *)r->parts + pair_count(n)};
}

static int32_t *zero_columns(arena *from, size_t n) {
  int32_t *columns = ARENA_ARRAY(from, int32_t, column_count(n));
  return memset(columns, 0, column_count(n) * sizeof *columns);
}

static const limb_pair *laid_out(const int16_t *limbs, size_t n, arena *scratch) {
  limb_pair *pairs = ARENA_ARRAY(scratch, limb_pair, pair_count(n));
  limbs_lay_out(pairs, limbs, n);
  return pairs;
}

// The lowest `count` columns of a natural.
static void cut_into_columns(int32_t *columns, natural a, size_t count, arena scratch) {
  const natural padded = natural_take(&scratch, words_for(count * LIMB_BITS) + 1);
  memcpy(padded.words, a.words, MIN(a.count, padded.count) * sizeof(uint32_t));
  // Eight limbs are thirteen bytes.
  const uint8_t *bytes = (const uint8_t *)padded.words;
  for (size_t j = 0; j < count; j += 8, bytes += LIMB_BITS) {
    UNROLLED for (size_t i = 0; i < 8; i++) {
      uint32_t word = 0;
      memcpy(&word, bytes + (i * LIMB_BITS / 8), sizeof word);
      columns[j + i] = (int32_t)((word >> (i * LIMB_BITS % 8)) % (1 << LIMB_BITS));
    }
  }
}

static void cut_into_limbs(int16_t *out, natural a, size_t n, arena scratch) {
  int32_t *columns = ARENA_ARRAY(&scratch, int32_t, n);
  cut_into_columns(columns, a, n, scratch);
  limbs_from_columns(out, columns, n);
}

void kernel_prepare(ring *r, natural base, natural minus_inverse, arena scratch) {
  const montgomery m = montgomery_of(r);
  int16_t *limbs = ARENA_ARRAY(&scratch, int16_t, m.n);
  cut_into_limbs(limbs, base, m.n, scratch);
  limbs_lay_out(m.modulus, limbs, m.n);
  cut_into_limbs(limbs, minus_inverse, m.n, scratch);
  limbs_lay_out(m.minus_inverse, limbs, m.n);
}

// out = (low + high * m) / R, where `high` is NULL if there is one digit.
static void reduce(int16_t *out, const montgomery *m, int32_t *low, int32_t *high, arena scratch) {
  int16_t *q = ARENA_ARRAY(&scratch, int16_t, m->n);
  montgomery_reduce(out, q, m, low, scratch);
  if (high != NULL) {
    limbs_add_multiple(high, q, -1, m->n);
    montgomery_reduce(out + m->n, q, m, high, scratch);
  }
}

void ring_enter_divided(residue *out, const ring *r, natural a, arena scratch) {
  const montgomery m = montgomery_of(r);
  if (!ring_has_two_digits(r)) {
    cut_into_limbs(out, a, m.n, scratch);
    return;
  }
  int32_t *low = zero_columns(&scratch, m.n);
  int32_t *high = zero_columns(&scratch, m.n);
  cut_into_columns(low, a, 2 * m.n, scratch);
  reduce(out, &m, low, high, scratch);
}

// Converts limbs whose value lies between -modulus and modulus to the natural below the modulus.
static void join_limbs(natural out, const int16_t *limbs, size_t count, natural modulus,
                       arena scratch) {
  const natural value = natural_take(&scratch, words_for(count * LIMB_BITS) + 1); // signed
  const natural raised = natural_take(&scratch, value.count);
  int64_t pending = 0;
  size_t next = 0;
  for (size_t word = 0; word < value.count; word++) {
    for (; next < count && next * LIMB_BITS < 32 * (word + 1); next++) {
      pending += limbs[next] * ((int64_t)1 << ((next * LIMB_BITS) % 32));
    }
    value.words[word] = (uint32_t)pending;
    pending >>= 32;
  }
  natural_add(raised, value, modulus);
  natural_select(out, mask_is_negative((int32_t)pending), raised, value);
}

void kernel_store(natural out, const ring *r, const residue *a, arena scratch) {
  const montgomery m = montgomery_of(r);
  const int16_t *digits = a;
  if (!ring_has_two_digits(r)) {
    join_limbs(out, digits, m.n, ring_modulus(r), scratch);
    return;
  }
  int32_t *columns = zero_columns(&scratch, m.n);
  int16_t *whole = ARENA_ARRAY(&scratch, int16_t, 2 * m.n);
  limbs_add_product(columns, digits + m.n, m.modulus, m.n, 0, 2 * m.n);
  limbs_add_multiple(columns, digits, 1, m.n);
  limbs_from_columns(whole, columns, 2 * m.n);
  join_limbs(out, whole, 2 * m.n, ring_modulus(r), scratch);
}

void ring_mul(residue *out, const ring *r, const residue *a, const residue *b, arena scratch) {
  const montgomery m = montgomery_of(r);
  const size_t n = m.n;
  const int16_t *x = a, *y = b;
  const limb_pair *first = laid_out(y, n, &scratch);
  int32_t *low = zero_columns(&scratch, n);
  int32_t *high = NULL;
  limbs_add_product(low, x, first, n, 0, 2 * n);
  if (ring_has_two_digits(r)) {
    high = zero_columns(&scratch, n);
    limbs_add_product(high, x + n, first, n, 0, 2 * n);
    limbs_add_product(high, x, laid_out(y + n, n, &scratch), n, 0, 2 * n);
  }
  reduce(out, &m, low, high, scratch);
}

void ring_square(residue *out, const ring *r, const residue *a, arena scratch) {
  const montgomery m = montgomery_of(r);
  const size_t n = m.n;
  const int16_t *x = a;
  const limb_pair *first = laid_out(x, n, &scratch);
  int32_t *low = zero_columns(&scratch, n);
  int32_t *high = NULL;
  limbs_add_square(low, x, first, n);
  if (ring_has_two_digits(r)) {
    high = zero_columns(&scratch, n);
    limbs_add_twice_the_product(high, x + n, first, n);
  }
  reduce(out, &m, low, high, scratch);
}

#endif
