#include "bignum/power.h"

#include "residues.h"

static mpz_ptr power_modulo(mpz_srcptr base, mpz_srcptr exponent, mpz_srcptr modulus) {
  mpz_ptr out = number();
  mpz_powm(out, base, exponent, modulus);
  return out;
}

static mpz_ptr exponent_of(size_t bits) {
  return bits == 0 ? number() : operand_below(power_of_two(bits), random_below(OPERAND_COUNT));
}

static void check_window(const ring *r, mpz_srcptr modulus, mpz_srcptr base, size_t bits) {
  mpz_srcptr exponent = exponent_of(bits);
  residue *x = entered(r, base);
  ring_power(x, r, x, ours(exponent), bits, scratch);
  EXPECT_EQUAL(left(r, x), power_modulo(base, exponent, modulus));
}

static void check_comb(const ring *r, mpz_srcptr modulus, mpz_srcptr base, size_t bits) {
  residue *comb = residues_take(r, &operands, comb_residue_count(bits));
  residue *x = entered(r, base);
  comb_build(comb, r, x, bits, scratch);
  for (int i = 0; i < 2; i++) {
    mpz_srcptr exponent = exponent_of(bits);
    comb_power(x, r, comb, ours(exponent), bits, scratch);
    EXPECT_EQUAL(left(r, x), power_modulo(base, exponent, modulus));
  }
}

static void check_buckets(const ring *r, mpz_srcptr modulus, size_t count, size_t bits) {
  residue *bases = residues_take(r, &operands, count);
  natural *exponents = ARENA_ARRAY(&operands, natural, count);
  mpz_srcptr wanted = number_of(1);
  for (size_t i = 0; i < count; i++) {
    // A base that shares a factor with the modulus could turn the whole product to zero.
    mpz_ptr base = operand_below(modulus, random_below(OPERAND_COUNT)), gcd = number();
    for (mpz_gcd(gcd, base, modulus); mpz_cmp_ui(gcd, 1) != 0; mpz_gcd(gcd, base, modulus)) {
      mpz_add_ui(base, base, 1);
    }
    mpz_srcptr exponent = exponent_of(bits);
    ring_copy(residue_at(r, bases, i), r, entered(r, base));
    exponents[i] = ours(exponent);
    wanted = product_modulo(wanted, power_modulo(base, exponent, modulus), modulus);
  }
  residue *x = residues_take(r, &operands, 1);
  ring_multi_power(x, r, bases, exponents, count, bits, scratch);
  EXPECT_EQUAL(left(r, x), wanted);
}

void test_power(size_t bits) {
  // Between them these reach every width of window and of bucket, and every number of comb tables.
  static const size_t MAX_EXPONENT_BITS[] = {8, 40, 200, 700};
  static const size_t COUNTS[] = {2, 0, 1, 5, 17, 50, 130};
  for (size_t i = 0; i < cases_at(bits, 8, 1); i++) {
    start_case(bits, i);
    const bool is_square = bits >= 4 && random_below(2) == 0;
    mpz_ptr modulus = shaped_odd(is_square ? bits / 2 : bits, bits + i);
    const ring *r = is_square ? square_ring_of(modulus) : ring_of(modulus);
    mpz_pow_ui(modulus, modulus, is_square ? 2 : 1);
    mpz_srcptr base = operand_below(modulus, i);
    const size_t exponent_bits =
        i == 0 ? 5 : random_below(MAX_EXPONENT_BITS[i % COUNT_OF(MAX_EXPONENT_BITS)]);
    check_window(r, modulus, base, exponent_bits);
    check_comb(r, modulus, base, exponent_bits);
    check_buckets(r, modulus, COUNTS[i % COUNT_OF(COUNTS)], i == 0 ? 5 : random_below(40));
  }
}
