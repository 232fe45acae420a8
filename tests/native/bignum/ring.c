#include "residues.h"

enum { MAX_BITS_WITH_EVERY_SHAPE = 8192 };

static void check_entering(const ring *r, mpz_srcptr modulus) {
  EXPECT_EQUAL(ring_modulus(r), modulus);
  EXPECT_EQUAL(left(r, ring_one(r)), number_of(1));
  EXPECT_EQUAL(left(r, entered(r, modulus)), number());
  const size_t lengths[] = {r->bits, r->bits + 1, 1 + random_below(4 * r->bits)};
  for (size_t i = 0; i < COUNT_OF(lengths); i++) {
    mpz_srcptr a = shaped(lengths[i], random_below(SHAPE_COUNT));
    EXPECT_EQUAL(left(r, entered(r, a)), product_modulo(a, number_of(1), modulus));
  }
}

// Entered as a / R, a number keeps its limbs, so the kernel meets the very shape that was chosen.
static void check_products(const ring *r, mpz_srcptr modulus, mpz_srcptr a, mpz_srcptr b) {
  residue *x = residues_take(r, &operands, 1), *y = residues_take(r, &operands, 1);
  ring_enter_divided(x, r, ours(a), scratch);
  ring_enter_divided(y, r, ours(b), scratch);
  ring_mul(y, r, x, y, scratch);
  ring_square(x, r, x, scratch);
  for (int factor = 0; factor < 2; factor++) {
    ring_mul(x, r, x, ring_radix(r), scratch);
    ring_mul(y, r, ring_radix(r), y, scratch);
  }
  EXPECT_EQUAL(left(r, x), product_modulo(a, a, modulus));
  EXPECT_EQUAL(left(r, y), product_modulo(a, b, modulus));
}

static void check_ring(const ring *r, mpz_srcptr modulus, size_t which) {
  check_entering(r, modulus);
  for (size_t i = 0; i < cases_at(r->bits, 3 * OPERAND_COUNT, 1); i++) {
    const size_t first = SHAPE_HIGH_LIMBS + (which % 2) + i;
    const size_t second = i < OPERAND_COUNT ? first : random_below(OPERAND_COUNT);
    check_products(r, modulus, operand_below(modulus, first), operand_below(modulus, second));
  }
}

// Multiples of the root have a first digit of zero, or of the root itself.
static void check_square_ring(mpz_srcptr root, size_t which) {
  mpz_ptr modulus = number(), multiple = number();
  mpz_mul(modulus, root, root);
  mpz_sub(multiple, modulus, root);
  const ring *r = square_ring_of(root);
  check_ring(r, modulus, which);
  check_products(r, modulus, root, multiple);
  check_products(r, modulus, multiple, operand_below(modulus, which));
}

void test_ring(size_t bits) {
  // As odd numbers, the shapes include 2^k - 1 and 2^k + 1.
  const size_t moduli = bits <= MAX_BITS_WITH_EVERY_SHAPE ? SHAPE_COUNT : 2;
  const size_t first_shape = random_below(SHAPE_COUNT);
  for (size_t which = first_shape; which < first_shape + moduli; which++) {
    start_case(bits, which);
    mpz_srcptr modulus = shaped_odd(bits, which);
    check_ring(ring_of(modulus), modulus, which);
    start_case(bits, which);
    check_square_ring(shaped_odd(2 * bits <= MAX_BITS_WITH_EVERY_SHAPE ? bits : bits / 2, which),
                      which);
  }
}
