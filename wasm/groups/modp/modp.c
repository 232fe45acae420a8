#include "groups/modp/modp.h"

#include "bignum/euclid.h"
#include "groups/modp/field.h"
#include "groups/modp/powers.h"

// The lengths that RFC 7919 advises for short exponents. ts/core/groups.ts has them in bytes.
static const struct {
  unsigned prime_bits, exponent_bits;
} SIZES[] = {{2048, 225}, {3072, 275}, {MODP_MAX_BITS, 400}};

static const uint32_t GENERATOR[MODP_MAX_WORDS] = {3}; // 2, as an element

// Both forms are the number, big-endian, in as many bytes as the prime.
static void encode(uint8_t *out, const element *in, encoding_form as) {
  natural_to_bytes(out, modp.encoded_bytes[as], (natural){(uint32_t *)in, modp_prime().count});
  out[modp.encoded_bytes[as] - 1] ^= 1;
}

static size_t decode_trusted(element *out, const encoding *in, size_t count, arena scratch) {
  const natural number = natural_take(&scratch, modp_prime().count);
  for (size_t i = 0; i < count; i++) {
    natural_from_bytes(number, in[i].bytes, modp.encoded_bytes[in[i].form]);
    modp_store(element_at(&modp, out, i), number);
  }
  return count;
}

// Decodes public elements, and checks by the Jacobi symbol that each is a square. A power of a
// non-square would reveal the lowest bit of its exponent. Zero has the symbol 0.
static size_t decode_vartime(element *out, const encoding *in, size_t count, arena scratch) {
  decode_trusted(out, in, count, scratch);
  for (size_t i = 0; i < count; i++) {
    arena own = scratch;
    const natural number = modp_number(element_at(&modp, out, i), &own);
    if (!natural_is_below(number, modp_prime()) ||
        natural_jacobi_vartime(number, modp_prime(), own) != 1) {
      return i;
    }
  }
  return count;
}

static void random_exponent(uint32_t *out, random_stream *stream) {
  uint32_t block[RANDOM_BLOCK_WORDS];
  random_block(block, stream);
  const natural exponent = {out, modp.integer_words};
  natural_copy(exponent, (natural){block, RANDOM_BLOCK_WORDS});
  natural_truncate(exponent, modp.exponent_bits);
}

static bool is_exponent(const uint32_t *k) {
  const natural given = {(uint32_t *)k, modp.integer_words};
  uint32_t bound[RANDOM_BLOCK_WORDS] = {0};
  bound[modp.exponent_bits / 32] = 1U << (modp.exponent_bits % 32);
  return (natural_is_below(NATURAL_OF(0), given) &
          natural_is_below(given, (natural){bound, RANDOM_BLOCK_WORDS})) != 0;
}

static void multiply_scalars(uint32_t *out, const uint32_t *a, const uint32_t *b, arena scratch) {
  const ring *r = modp_order_ring();
  residue *left = residues_take(r, &scratch, 1);
  residue *right = residues_take(r, &scratch, 1);
  ring_enter(left, r, (natural){(uint32_t *)a, modp.integer_words}, r->bits, scratch);
  ring_enter(right, r, (natural){(uint32_t *)b, modp.integer_words}, r->bits, scratch);
  ring_mul(left, r, left, right, scratch);
  ring_leave((natural){out, modp.integer_words}, r, left, scratch);
}

// Inverts public elements modulo the prime, by Euclid's algorithm.
static void negate_vartime(element *out, const element *in, size_t count, arena scratch) {
  for (size_t i = 0; i < count; i++) {
    arena own = scratch;
    const natural number = modp_number(element_at(&modp, in, i), &own);
    natural_invert_vartime(number, number, modp_prime(), own);
    modp_store(element_at(&modp, out, i), number);
  }
}

static void multiply_by(residue *product, const element *factor, arena scratch) {
  const residue *entered = modp_enter(factor, &scratch);
  ring_mul(product, modp_ring(), product, entered, scratch);
}

static void add(element *out, const element *a, const element *b, size_t count, arena scratch) {
  for (size_t i = 0; i < count; i++) {
    arena own = scratch;
    residue *product = modp_enter(element_at(&modp, a, i), &own);
    multiply_by(product, element_at(&modp, b, i), own);
    modp_leave(element_at(&modp, out, i), product, own);
  }
}

static void sum(element *out, const element *in, size_t count, arena scratch) {
  const ring *r = modp_ring();
  residue *product = residues_take(r, &scratch, 1);
  ring_copy(product, r, ring_one(r));
  for (size_t i = 0; i < count; i++) {
    multiply_by(product, element_at(&modp, in, i), scratch);
  }
  modp_leave(out, product, scratch);
}

// The sizes are filled in by select_prime.
group modp = {
    .generator = GENERATOR,
    .decode = decode_vartime,
    .decode_trusted = decode_trusted,
    .encode = encode,
    .random_exponent = random_exponent,
    .is_exponent = is_exponent,
    .multiply_scalars = multiply_scalars,
    .negate = negate_vartime,
    .add = add,
    .sum_vartime = sum,
    .multiply = modp_multiply_vartime,
    .dot = modp_dot_vartime,
    .build_table = modp_build_table_vartime,
    .multiply_fixed = modp_multiply_fixed,
};

// (a prime from ts/core/modp-primes.ts, little-endian) -> nothing
static status select_prime(chunk *work) {
  const buffer bytes = work->job->inputs[0];
  const natural prime = {bytes.data, bytes.length / sizeof(uint32_t)};
  for (size_t i = 0; i < sizeof SIZES / sizeof *SIZES; i++) {
    if (8 * bytes.length == SIZES[i].prime_bits) {
      modp_set_prime(prime, work->scratch);
      modp.element_size = bytes.length;
      modp.encoded_bytes[ENCODING_WORKING] = modp.encoded_bytes[ENCODING_COMPACT] = bytes.length;
      modp.integer_words = prime.count;
      modp.order = ring_modulus(modp_order_ring()).words;
      modp.order_bits = SIZES[i].prime_bits - 1;
      modp.exponent_bits = SIZES[i].exponent_bits;
      modp.table_size = modp_table_size();
      return STATUS_OK;
    }
  }
  return STATUS_INVALID_ARGUMENT;
}

const operation modp_operations[] = {{"select_prime", 1, select_prime, DETERMINISTIC}, {0}};
