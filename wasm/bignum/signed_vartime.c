#include "bignum/signed_vartime.h"

#include <string.h>

#include "bignum/euclid.h"

// Unlike natural_take, this does not clear the words.
static natural room_for(arena *from, size_t count) {
  return (natural){ARENA_ARRAY(from, uint32_t, count), count};
}

int z_compare_abs(zint a, zint b) {
  if (a.abs.count != b.abs.count) {
    return a.abs.count < b.abs.count ? -1 : 1;
  }
  for (size_t i = a.abs.count; i-- > 0;) {
    if (a.abs.words[i] != b.abs.words[i]) {
      return a.abs.words[i] < b.abs.words[i] ? -1 : 1;
    }
  }
  return 0;
}

zint z_keep(uint32_t *room, zint a) {
  memmove(room, a.abs.words, a.abs.count * sizeof *room);
  return (zint){{room, a.abs.count}, a.negative};
}

zint z_add(arena *from, zint a, zint b) {
  const bool is_a_larger = z_compare_abs(a, b) >= 0;
  const zint large = is_a_larger ? a : b, small = is_a_larger ? b : a;
  const natural out = room_for(from, large.abs.count + 1);
  if (a.negative == b.negative) {
    natural_add(out, large.abs, small.abs);
  } else {
    natural_sub(out, large.abs, small.abs);
  }
  return z_signed(out, large.negative);
}

zint z_sub(arena *from, zint a, zint b) { return z_add(from, a, z_negate(b)); }

// The low words of |a * b|. The shorter factor gives the rows.
static natural low_product(arena *from, zint a, zint b, size_t count) {
  const natural out = room_for(from, count);
  const bool is_a_shorter = a.abs.count <= b.abs.count;
  natural_mul(out, is_a_shorter ? a.abs : b.abs, is_a_shorter ? b.abs : a.abs);
  return out;
}

zint z_mul(arena *from, zint a, zint b) {
  return z_signed(low_product(from, a, b, a.abs.count + b.abs.count), a.negative != b.negative);
}

zint z_dot(arena *from, zint a, zint b, zint c, zint d) {
  const zint first = z_mul(from, a, b);
  return z_add(from, first, z_mul(from, c, d));
}

static size_t trailing_zeros(natural a) {
  size_t word = 0;
  while (a.words[word] == 0) {
    word++;
  }
  return (32 * word) + (size_t)__builtin_ctz(a.words[word]);
}

// Hensel's division, from the low end: `a` becomes a / odd modulo its own size.
static void divide_low_words(natural a, natural odd) {
  uint32_t inverse = odd.words[0]; // right to 3 bits, which each of Newton's steps doubles
  for (int i = 0; i < 4; i++) {
    inverse *= 2 - (odd.words[0] * inverse);
  }
  for (size_t i = 0; i < a.count; i++) {
    const uint32_t digit = a.words[i] * inverse;
    natural_sub_multiple(&a.words[i], (natural){odd.words, a.count - i}, digit);
    a.words[i] = digit;
  }
}

zint z_dot_over(arena *from, zint a, zint b, zint c, zint d, zint divisor) {
  const size_t sum_bits = MAX(z_bits(a) + z_bits(b), z_bits(c) + z_bits(d)) + 1;
  // The quotient is found in two's complement, so it has a bit for its sign.
  const size_t count = words_for(MAX(sum_bits, z_bits(divisor)) - z_bits(divisor) + 2);
  const size_t twos = trailing_zeros(divisor.abs);
  const natural sum = low_product(from, a, b, count + DIVIDE_UP(twos, 32));
  arena scratch = *from;
  const natural second = low_product(&scratch, c, d, sum.count);
  const bool is_first_negative = a.negative != b.negative;
  if (is_first_negative == (c.negative != d.negative)) {
    natural_add(sum, sum, second);
  } else {
    natural_sub(sum, sum, second);
  }
  const natural quotient = {sum.words, count}, odd = {second.words, count};
  if (twos > 0) {
    natural_shift_right(quotient, sum, twos);
  }
  natural_shift_right(odd, divisor.abs, twos);
  divide_low_words(quotient, odd);
  const bool wrapped = quotient.words[count - 1] >> 31 != 0;
  if (wrapped) {
    natural_sub(quotient, NATURAL_OF(0), quotient);
  }
  return z_signed(quotient, wrapped != (is_first_negative != divisor.negative));
}

zint z_shift_left(arena *from, zint a, size_t bits) {
  const natural out = room_for(from, words_for(z_bits(a) + bits));
  natural_shift_left(out, a.abs, bits);
  return z_signed(out, a.negative);
}

zint z_shift_right(arena *from, zint a, size_t bits) {
  const natural out = room_for(from, a.abs.count);
  natural_shift_right(out, a.abs, bits);
  return z_signed(out, a.negative);
}

z_division z_divide(arena *from, zint a, zint divisor) {
  const size_t count = divisor.abs.count;
  const natural quotient = room_for(from, MAX(a.abs.count, count) - count + 2);
  const natural remainder = room_for(from, count);
  if (z_compare_abs(a, divisor) < 0) {
    natural_copy(quotient, NATURAL_OF(0));
    natural_copy(remainder, a.abs);
  } else {
    natural_divide_vartime(quotient, remainder, a.abs, divisor.abs, *from);
  }
  if (a.negative && !z_is_zero(z_from(remainder))) {
    natural_add(quotient, quotient, NATURAL_OF(1));
    natural_sub(remainder, divisor.abs, remainder);
  }
  return (z_division){z_signed(quotient, a.negative), z_from(remainder)};
}

zint z_quotient(arena *from, zint a, zint divisor) {
  return z_is_one(divisor) ? a : z_divide(from, a, divisor).quotient;
}

zint z_mod(arena *from, zint a, zint modulus) { return z_divide(from, a, modulus).remainder; }

zint z_mul_mod(arena *from, zint a, zint b, zint modulus) {
  uint32_t *room = room_for(from, modulus.abs.count).words;
  arena scratch = *from;
  return z_keep(room, z_mod(&scratch, z_mul(&scratch, a, b), modulus));
}

zint z_gcd(arena *from, zint a, zint b) {
  const natural out = room_for(from, MAX(a.abs.count, b.abs.count));
  natural_gcd_vartime(out, a.abs, b.abs, *from);
  return z_from(out);
}

z_relations z_partial_euclid(arena *from, zint a, zint modulus, size_t stop_bits) {
  const euclid end = natural_euclid_vartime(from, modulus.abs, a.abs, stop_bits);
  const bool is_last_negative = end.odd_steps != a.negative;
  return (z_relations){
      .last = {z_from(end.b), z_signed(end.tb, is_last_negative)},
      .previous = {z_from(end.a), z_signed(end.ta, !is_last_negative)},
  };
}

z_relation z_bezout(arena *from, zint a, zint modulus) {
  return z_partial_euclid(from, a, modulus, 0).previous;
}

zint z_divide_mod(arena *from, zint a, zint b, zint modulus) {
  return z_mul_mod(from, a, z_bezout(from, b, modulus).cofactor, modulus);
}

int z_jacobi(zint a, zint n, arena scratch) {
  const zint residue = z_mod(&scratch, a, n);
  return natural_jacobi_vartime(residue.abs, n.abs, scratch);
}

// Newton's method, from above.
zint z_square_root(arena *from, zint a) {
  if (z_is_zero(a)) {
    return a;
  }
  zint root = z_shift_left(from, Z_OF(1), DIVIDE_UP(z_bits(a), 2));
  for (;;) {
    arena scratch = *from;
    const zint sum = z_add(&scratch, root, z_quotient(&scratch, z_abs(a), root));
    const zint next = z_shift_right(&scratch, sum, 1);
    if (z_compare_abs(next, root) >= 0) {
      return root;
    }
    root = z_keep(root.abs.words, next);
  }
}

zint z_read(const uint32_t **cursor) {
  const uint32_t head = **cursor;
  const natural abs = {(uint32_t *)*cursor + 1, head / 2};
  *cursor += 1 + abs.count;
  return z_signed(abs, head % 2 == 1);
}

void z_write(uint32_t **cursor, zint a) {
  **cursor = (uint32_t)(2 * a.abs.count) + a.negative;
  z_keep(*cursor + 1, a);
  *cursor += 1 + a.abs.count;
}
