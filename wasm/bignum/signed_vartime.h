// Signed integers of any length, for class groups. Nothing here is constant-time. A number is an
// immutable view of words; a result takes its words from the arena that is passed first, or shares
// those of an operand.
#pragma once

#include "bignum/natural.h"

typedef struct {
  natural abs;   // the absolute value, with no leading zero word
  bool negative; // never for zero
} zint;

static inline zint z_signed(natural abs, bool negative) {
  abs = natural_trim_vartime(abs);
  return (zint){abs, negative && abs.count > 0};
}

static inline zint z_from(natural abs) { return z_signed(abs, false); }

// A number of one word, which lasts to the end of the enclosing block.
#define Z_OF(word) z_from(NATURAL_OF(word))

static inline zint z_negate(zint a) { return z_signed(a.abs, !a.negative); }
static inline zint z_abs(zint a) { return (zint){a.abs, false}; }
static inline size_t z_bits(zint a) { return natural_bit_length_vartime(a.abs); }
static inline bool z_is_zero(zint a) { return a.abs.count == 0; }
static inline bool z_is_odd(zint a) { return natural_word(a.abs, 0) % 2 == 1; }

static inline bool z_is_one(zint a) {
  return a.abs.count == 1 && a.abs.words[0] == 1 && !a.negative;
}

// Negative, zero or positive as |a| is below, equal to or above |b|.
int z_compare_abs(zint a, zint b);

static inline bool z_equals(zint a, zint b) {
  return a.negative == b.negative && z_compare_abs(a, b) == 0;
}

// Copies `a` to `room`, which is long enough and may be where `a` already is. This lets a value
// outlive the scratch of one iteration of a loop.
zint z_keep(uint32_t *room, zint a);

zint z_add(arena *from, zint a, zint b);
zint z_sub(arena *from, zint a, zint b);
zint z_mul(arena *from, zint a, zint b);
// a * b + c * d
zint z_dot(arena *from, zint a, zint b, zint c, zint d);
// (a * b + c * d) / divisor, where the division is known to be exact. Only the low words of the
// products are worked out, which is several times quicker.
zint z_dot_over(arena *from, zint a, zint b, zint c, zint d, zint divisor);

// These shift the absolute value, and keep the sign.
zint z_shift_left(arena *from, zint a, size_t bits);
zint z_shift_right(arena *from, zint a, size_t bits);

// The quotient is rounded down, so that 0 <= remainder < divisor. The divisor is positive.
typedef struct {
  zint quotient, remainder;
} z_division;

z_division z_divide(arena *from, zint a, zint divisor);
zint z_quotient(arena *from, zint a, zint divisor);
zint z_mod(arena *from, zint a, zint modulus);
zint z_mul_mod(arena *from, zint a, zint b, zint modulus);

zint z_gcd(arena *from, zint a, zint b);

// remainder = cofactor * a, modulo a positive modulus.
typedef struct {
  zint remainder, cofactor;
} z_relation;

// The first remainder below 2^stop_bits in Euclid's algorithm on the modulus and a, and the one
// before it.
typedef struct {
  z_relation last, previous;
} z_relations;

z_relations z_partial_euclid(arena *from, zint a, zint modulus, size_t stop_bits);

// The relation whose remainder is the gcd. If that is 1, the cofactor is the inverse of a.
z_relation z_bezout(arena *from, zint a, zint modulus);

// a / b modulo a positive modulus, to which b is coprime.
zint z_divide_mod(arena *from, zint a, zint b, zint modulus);

// The Jacobi symbol (a/n), for an odd, positive n.
int z_jacobi(zint a, zint n, arena scratch);

// The square root of |a|, rounded down.
zint z_square_root(arena *from, zint a);

// A list of numbers between C and TypeScript: each is a word that holds twice its count of words
// plus its sign, and then those words. Both of these move the cursor past the number.
zint z_read(const uint32_t **cursor);
void z_write(uint32_t **cursor, zint a);
