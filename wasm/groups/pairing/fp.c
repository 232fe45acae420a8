#include "groups/pairing/fp.h"

#include <string.h>

#include "groups/pairing/invert.h"
#include "groups/pairing/kernel.h"

#ifdef BLINDSUM_CHECKED
#define GIVES(a, value) ((a)->magnitude = (value), CHECK((a)->magnitude <= FP_MAX_MAGNITUDE))
#else
#define GIVES(a, value) ((void)0)
#endif

enum { TOP = FP_LIMBS - 1, HALF_LIMB = 1 << (FP_LIMB_BITS - 1) };

const uint32_t FP_PRIME[FP_WORDS] = {0xffffaaab, 0xb9feffff, 0xb153ffff, 0x1eabfffe,
                                     0xf6b0f624, 0x6730d2a0, 0xf38512bf, 0x64774b84,
                                     0x434bacd7, 0x4b1ba7b6, 0x397fe69a, 0x1a0111ea};

fp fp_one[2];
// These limbs are the numbers themselves, not times R. Those of the prime are within 2^25 of zero.
static fp prime, plain_one, r_squared, r_cubed;
static volatile fp_word limb_mask; // in memory, as the kernel's constants are

static void stored_from_natural(fp_stored *out, natural a) {
  for (size_t k = 0; k < FP_LIMBS; k++) {
    out->limbs[k] = (int32_t)natural_bits_at(a, k * FP_LIMB_BITS, FP_LIMB_BITS);
  }
}

void fp_set_up(void) {
  const fp_word zero = {0};
  fp_stored digits;
  stored_from_natural(&digits, (natural){(uint32_t *)FP_PRIME, FP_WORDS});
  for (int k = 0, carry = 0; k < FP_LIMBS; k++) {
    const int32_t limb = digits.limbs[k] + carry;
    carry = (limb + HALF_LIMB) >> FP_LIMB_BITS;
    prime.limbs[k] = zero + (limb - (carry << FP_LIMB_BITS));
  }
  limb_mask = zero + FP_LIMB_MASK;

  // Newton's method doubles the three bits that any odd number shares with its inverse.
  uint32_t inverse = FP_PRIME[0];
  for (int i = 0; i < 4; i++) {
    inverse *= 2 - (inverse * FP_PRIME[0]);
  }
  fp_kernel_set_up(&prime, -inverse);
  fp_stored_set_up(&digits, -inverse);

  plain_one.limbs[0] = zero + 1;
  GIVES(&plain_one, 1);
  r_squared = plain_one;
  for (int i = 0; i < FP_LIMBS * FP_LIMB_BITS; i++) {
    fp_scale(&r_squared, &r_squared, 4, 1);
  }
  fp_mul(&r_cubed, &r_squared, &r_squared);
  fp_mul(&fp_one[0], &r_squared, &plain_one);
}

void fp_clear(fp *out, size_t width) { memset(out, 0, width * sizeof *out); }

void fp_copy(fp *out, const fp *a, size_t width) {
  for (size_t i = 0; i < width; i++) {
    GIVES(&out[i], a[i].magnitude);
    UNROLLED for (int k = 0; k < FP_LIMBS; k++) { out[i].limbs[k] = a[i].limbs[k]; }
  }
}

NEVER_INLINE void fp_add(fp *out, const fp *a, const fp *b, size_t width) {
  for (const fp *end = a + width; a < end; out++, a++, b++) {
    GIVES(out, a->magnitude + b->magnitude);
    UNROLLED for (int k = 0; k < FP_LIMBS; k++) { out->limbs[k] = a->limbs[k] + b->limbs[k]; }
  }
}

NEVER_INLINE void fp_sub(fp *out, const fp *a, const fp *b, size_t width) {
  for (const fp *end = a + width; a < end; out++, a++, b++) {
    GIVES(out, a->magnitude + b->magnitude);
    UNROLLED for (int k = 0; k < FP_LIMBS; k++) { out->limbs[k] = a->limbs[k] - b->limbs[k]; }
  }
}

NEVER_INLINE void fp_times(fp *out, const fp *a, int factor, size_t width) {
  for (const fp *end = a + width; a < end; out++, a++) {
    GIVES(out, a->magnitude * MAX(factor, -factor));
    UNROLLED for (int k = 0; k < FP_LIMBS; k++) { out->limbs[k] = a->limbs[k] * factor; }
  }
}

void fp_negate(fp *out, const fp *a, size_t width) { fp_times(out, a, -1, width); }

void fp_negate_if(fp *a, fp_word choice, size_t width) {
  for (const fp *end = a + width; a < end; a++) {
    UNROLLED for (int k = 0; k < FP_LIMBS; k++) { a->limbs[k] = (a->limbs[k] ^ choice) - choice; }
  }
}

// factor * a - q * p, with all limbs but the last in [0, 2^26). For a magnitude and a |q| of 21 at
// most, no word passes 31.5 * 2^26.
ALWAYS_INLINE void subtract_primes(fp *out, const fp *a, int factor, fp_word q) {
  const fp_word low_bits = limb_mask;
  fp_word carry = {0};
  UNROLLED for (int k = 0; k < FP_LIMBS; k++) {
    carry += (a->limbs[k] * factor) - (prime.limbs[k] * q);
    out->limbs[k] = k < TOP ? carry & low_bits : carry;
    carry >>= FP_LIMB_BITS;
  }
}

// The top limb of p is 2^26 / 630.05, so q is within 0.51 of the true quotient.
NEVER_INLINE void fp_scale(fp *out, const fp *a, int factor, size_t width) {
  for (const fp *end = a + width; a < end; out++, a++) {
    CHECK(factor > 0 && factor * a->magnitude <= FP_MAX_MAGNITUDE);
    const fp_word q = ((((a->limbs[TOP] * factor) >> 8) * 630) + (1 << 17)) >> 18;
    subtract_primes(out, a, factor, q);
    GIVES(out, 1);
  }
}

static void make_canonical(fp *out, const fp *a) {
  fp_reduce(out, a, 1);
  subtract_primes(out, out, 1, fp_lanes_negative(out->limbs[TOP]));
}

NEVER_INLINE void fp_move_if(fp *out, const fp *a, fp_word choice, size_t width) {
  for (const fp *end = a + width; a < end; out++, a++) {
    GIVES(out, MAX(out->magnitude, a->magnitude));
    UNROLLED for (int k = 0; k < FP_LIMBS; k++) {
      out->limbs[k] ^= (out->limbs[k] ^ a->limbs[k]) & choice;
    }
  }
}

void fp_rotate(fp *out, const fp *a, size_t width) {
  for (size_t i = 0; i < width; i++) {
    GIVES(&out[i], a[i].magnitude);
    for (int k = 0; k < FP_LIMBS; k++) {
      const fp_word limb = a[i].limbs[k];
      fp_word rotated = limb;
      UNROLLED for (int lane = 0; lane < FP_LANES; lane++) {
        rotated[lane] = limb[(lane + 1) % FP_LANES];
      }
      out[i].limbs[k] = rotated;
    }
  }
}

// After a reduction, |value| < p, so only zero is a multiple of p.
fp_word fp_is_zero(const fp *a, size_t width) {
  fp_word bits = {0};
  for (size_t i = 0; i < width; i++) {
    fp reduced;
    fp_reduce(&reduced, &a[i], 1);
    UNROLLED for (int k = 0; k < FP_LIMBS; k++) { bits |= reduced.limbs[k]; }
  }
  return ~fp_lanes_negative(bits | -bits);
}

// Twice such a residue wraps around, and comes out odd.
fp_word fp_is_above_half(const fp *a) {
  fp doubled;
  fp_add(&doubled, a, a, 1);
  fp_mul(&doubled, &doubled, &plain_one);
  make_canonical(&doubled, &doubled);
  return fp_lanes_negative(-(doubled.limbs[0] & 1));
}

void fp_load(fp *out, const fp_stored *in, size_t width, size_t count) {
  static const fp_stored ZERO = {0};
  for (size_t i = 0; i < width; i++) {
    const fp_stored *sources[FP_LANES];
    UNROLLED for (size_t lane = 0; lane < FP_LANES; lane++) {
      sources[lane] = lane < count ? &in[(lane * width) + i] : &ZERO;
    }
    UNROLLED for (int k = 0; k < FP_LIMBS; k++) {
      fp_word limb = {0};
      UNROLLED for (int lane = 0; lane < FP_LANES; lane++) { limb[lane] = sources[lane]->limbs[k]; }
      out[i].limbs[k] = limb;
    }
    GIVES(&out[i], 1);
  }
}

void fp_store(fp_stored *out, const fp *in, size_t width, size_t count) {
  for (size_t i = 0; i < width; i++) {
    fp canonical;
    make_canonical(&canonical, &in[i]);
    for (size_t lane = 0; lane < MIN(count, FP_LANES); lane++) {
      UNROLLED for (int k = 0; k < FP_LIMBS; k++) {
        out[(lane * width) + i].limbs[k] = canonical.limbs[k][lane];
      }
    }
  }
}

void fp_broadcast(fp *out, const fp_stored *in, size_t width) {
  for (size_t i = 0; i < width; i++) {
    UNROLLED for (int k = 0; k < FP_LIMBS; k++) { out[i].limbs[k] = (fp_word){0} + in[i].limbs[k]; }
    GIVES(&out[i], 1);
  }
}

void fp_store_low(uint64_t out[FP_LANES], const fp *in) {
  fp canonical;
  make_canonical(&canonical, in);
  UNROLLED for (int lane = 0; lane < FP_LANES; lane++) {
    out[lane] = 0;
    UNROLLED for (int k = 0; k < 3; k++) {
      out[lane] |= (uint64_t)canonical.limbs[k][lane] << (k * FP_LIMB_BITS);
    }
  }
}

// out[i] = in[i] * factor / R, for count <= FP_LANES.
static void convert(fp_stored *out, const fp_stored *in, const fp *factor, size_t count) {
  fp value;
  fp_load(&value, in, 1, count);
  fp_mul(&value, &value, factor);
  fp_store(out, &value, 1, count);
}

mask fp_decode(fp_stored *out, const uint8_t *in, size_t count) {
  const natural number = {(uint32_t[FP_WORDS]){0}, FP_WORDS};
  mask are_canonical = ~(mask)0;
  for (size_t i = 0; i < count; i++) {
    natural_from_bytes(number, &in[i * FP_BYTES], FP_BYTES);
    are_canonical &= natural_is_below(number, (natural){(uint32_t *)FP_PRIME, FP_WORDS});
    stored_from_natural(&out[i], number); // below 10p, which a product has room for
  }
  for (size_t first = 0; first < count; first += FP_LANES) {
    convert(&out[first], &out[first], &r_squared, count - first);
  }
  return are_canonical;
}

void fp_encode(uint8_t *out, const fp_stored *in, size_t count) {
  fp_stored plain[FP_LANES];
  for (size_t i = 0; i < count; i++, out += FP_BYTES) {
    if (i % FP_LANES == 0) {
      convert(plain, &in[i], &plain_one, count - i);
    }
    const int32_t *limbs = plain[i % FP_LANES].limbs;
    UNROLLED for (int byte = 0; byte < FP_BYTES; byte++) {
      const int k = 8 * byte / FP_LIMB_BITS;
      const uint64_t pair = (uint64_t)limbs[MIN(k + 1, TOP)] << FP_LIMB_BITS | (uint64_t)limbs[k];
      out[FP_BYTES - 1 - byte] = (uint8_t)(pair >> (8 * byte % FP_LIMB_BITS));
    }
  }
}

static void multiply(fp_columns *out, const fp *a, const fp *b) {
  fp_operand left, right;
  fp_operand_from(&left, a);
  if (a != b) {
    fp_operand_from(&right, b);
  }
  fp_columns_multiply(out, &left, a != b ? &right : &left);
}

static void reduce(fp *out, fp_columns *in) {
  fp_columns_reduce(out, in);
  GIVES(out, 1);
}

NEVER_INLINE void fp_mul(fp *out, const fp *a, const fp *b) {
  CHECK(a->magnitude * b->magnitude <= FP_MAX_PRODUCT);
  fp_columns product;
  multiply(&product, a, b);
  reduce(out, &product);
}

void fp_dot(fp *out, const fp *a, const fp *b, size_t count) {
  CHECK(count >= 1 && count <= FP_MAX_TERMS);
  fp_columns total, product;
  for (size_t i = 0; i < count; i++) {
    CHECK((int)count * a[i].magnitude * b[i].magnitude <= FP_MAX_PRODUCT);
    multiply(i == 0 ? &total : &product, &a[i], &b[i]);
    if (i > 0) {
      UNROLLED for (int n = 0; n < FP_COLUMNS; n++) { total.sums[n] += product.sums[n]; }
    }
  }
  reduce(out, &total);
}

#define CHECK_FP2_PRODUCT(a, b)                                                                    \
  CHECK(2 * MAX((a)[0].magnitude, (a)[1].magnitude) * MAX((b)[0].magnitude, (b)[1].magnitude) <=   \
        FP_MAX_PRODUCT)

// Karatsuba's three products, with two reductions.
NEVER_INLINE void fp2_mul(fp out[2], const fp a[2], const fp b[2]) {
  CHECK_FP2_PRODUCT(a, b);
  fp_operand left[2], right[2];
  fp_columns real, imaginary, both;
  UNROLLED for (int i = 0; i < 2; i++) {
    fp_operand_from(&left[i], &a[i]);
    fp_operand_from(&right[i], &b[i]);
  }
  fp_columns_multiply(&real, &left[0], &right[0]);
  fp_columns_multiply(&imaginary, &left[1], &right[1]);
  UNROLLED for (int k = 0; k < FP_LIMBS; k++) {
    left[0].digits[k] += left[1].digits[k];
    right[0].digits[k] += right[1].digits[k];
  }
  fp_columns_multiply(&both, &left[0], &right[0]);
  UNROLLED for (int n = 0; n < FP_COLUMNS; n++) {
    const fp_column first = real.sums[n], second = imaginary.sums[n];
    real.sums[n] = first - second;
    both.sums[n] -= first + second;
  }
  reduce(&out[0], &real);
  reduce(&out[1], &both);
}

// (a0 + a1)(a0 - a1) + 2 a0 a1 u
NEVER_INLINE void fp2_square(fp out[2], const fp a[2]) {
  CHECK_FP2_PRODUCT(a, a);
  fp_operand first, second, sum, difference;
  fp_columns real, imaginary;
  fp_operand_from(&first, &a[0]);
  fp_operand_from(&second, &a[1]);
  UNROLLED for (int k = 0; k < FP_LIMBS; k++) {
    const fp_digit x = first.digits[k], y = second.digits[k];
    sum.digits[k] = x + y;
    difference.digits[k] = x - y;
    second.digits[k] = y + y;
  }
  fp_columns_multiply(&real, &sum, &difference);
  fp_columns_multiply(&imaginary, &first, &second);
  reduce(&out[0], &real);
  reduce(&out[1], &imaginary);
}

// One inversion serves all lanes: 1/a = bcd / abcd. A lane with a zero takes part as 1.
void fp_invert(fp *out, const fp *a) {
  const fp_word is_zero = fp_is_zero(a, 1);
  fp own = *a;
  fp_move_if(&own, fp_one, is_zero, 1);
  fp neighbour = own;
  fp others = r_cubed; // the inverse of x * R is short of two factors of R
  fp all = own;
  for (int lane = 1; lane < FP_LANES; lane++) {
    fp_rotate(&neighbour, &neighbour, 1);
    fp_mul(&others, &others, &neighbour);
    fp_mul(&all, &all, &neighbour);
  }
  fp_stored value;
  fp_store(&value, &all, 1, 1);
  fp_stored_invert(&value, &value);
  fp_broadcast(&all, &value, 1);
  GIVES(&all, FP_MAX_MAGNITUDE);
  fp_mul(out, &all, &others);
  fp_move_if(out, &(const fp){0}, is_zero, 1);
}
