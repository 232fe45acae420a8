// A group of prime order, written additively. Schemes and searches see nothing else of it.
//
// Every function takes a batch, so that a group can fill SIMD lanes and share one inversion. An
// element in memory is `element_size` opaque bytes, equal exactly when the elements are equal; all
// zeros is the identity. Functions are constant-time in elements and integers unless their name
// says `vartime`; counts, forms and the bounds on integers are public. `out` may be an input.
//
// The elements given to decode, negate, multiply, dot and build_table are public too: they are
// ciphertexts and public keys. A group whose time depends on them says `vartime` in its own names.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/integer.h"
#include "base/random.h"

typedef void element;

// The working form is quick to decode, and the compact form is small. The values are part of the
// ciphertext format.
typedef enum { ENCODING_WORKING, ENCODING_COMPACT, ENCODING_FORM_COUNT } encoding_form;

typedef struct {
  const uint8_t *bytes;
  encoding_form form;
} encoding;

// The form that the first byte of a slot names. A slot is how JavaScript passes encodings.
static inline encoding_form slot_form(const uint8_t *slot) {
  return slot[0] == ENCODING_COMPACT ? ENCODING_COMPACT : ENCODING_WORKING;
}

// k * B, given the table of B. Absent when `table` is NULL.
typedef struct {
  const void *table;
  const uint32_t *k;
  unsigned bits; // -2^bits <= k < 2^bits
} fixed_term;

// start + terms[0] + terms[1]; `start` may be NULL.
typedef struct {
  const element *start;
  fixed_term terms[2];
} fixed_sum;

// The most that one call of window_sum_vartime takes.
enum { WINDOW_MAX_TERMS = 8192, WINDOW_MAX_BITS = 10 };

typedef struct {
  size_t element_size;
  size_t encoded_bytes[ENCODING_FORM_COUNT];
  size_t integer_words; // even, since JavaScript writes 64 bits at a time
  unsigned order_bits;
  unsigned exponent_bits; // secret keys and nonces are below 2 to this power
  size_t table_size;
  const element *generator;
  const uint32_t *order; // an integer

  // Returns `count`, or the index of the first encoding that is not canonical or not in the group.
  size_t (*decode)(element *out, const encoding *in, size_t count, arena scratch);
  // Decodes without the checks, for secret encodings that this module wrote. NULL if `decode` is
  // constant-time already.
  size_t (*decode_trusted)(element *out, const encoding *in, size_t count, arena scratch);
  void (*encode)(uint8_t *out, const element *in, encoding_form as);

  // A uniform integer below both the order and 2^exponent_bits.
  void (*random_exponent)(uint32_t *out, random_stream *stream);
  // Whether k is not 0, and is below both the order and 2^exponent_bits.
  bool (*is_exponent)(const uint32_t *k);
  // out = a * b modulo the order, for integers from 0 up to it. groups/scalars.h has the rest.
  void (*multiply_scalars)(uint32_t *out, const uint32_t *a, const uint32_t *b, arena scratch);

  void (*negate)(element *out, const element *in, size_t count, arena scratch);
  // out[i] = a[i] + b[i]
  void (*add)(element *out, const element *a, const element *b, size_t count, arena scratch);
  // Adds up a list of public elements. Time may reveal that a partial sum equalled a summand or its
  // negative.
  void (*sum_vartime)(element *out, const element *in, size_t count, arena scratch);
  // out[i] = k[i] * in[i]
  void (*multiply)(element *out, const element *in, integers k, size_t count, arena scratch);
  // out = the sum of k[i] * in[i]: a constant-time multi-scalar multiplication (MSM).
  void (*dot)(element *out, const element *in, integers k, size_t count, arena scratch);
  // Computes one window of a public multi-scalar multiplication by Pippenger's method. That is the
  // sum of digits[i] * in[i], for |digits[i]| <= 2^(width - 1) and width >= 3. NULL in a group that
  // uses `dot` instead.
  void (*window_sum_vartime)(element *out, const element *in, const int16_t *digits, size_t count,
                             unsigned width, arena scratch);

  // Fills `table_size` bytes with multiples of a base that is not the identity.
  void (*build_table)(void *table, const element *base, arena scratch);
  // out[i] = sums[i], by fixed-base multiplication. In a large batch, time may reveal that two
  // partial sums were equal or opposite. So it is constant-time only if a secret term stands alone,
  // or the other term's scalar is uniform.
  void (*multiply_fixed)(element *out, const fixed_sum *sums, size_t count, arena scratch);
} group;

static inline element *element_at(const group *g, const element *list, size_t index) {
  return (uint8_t *)list + (index * g->element_size);
}

static inline element *elements_take(const group *g, arena *from, size_t count) {
  return arena_take(from, count * g->element_size);
}

static inline mask element_is_identity(const group *g, const element *in) {
  uint32_t bits = 0;
  for (size_t i = 0; i < g->element_size; i++) {
    bits |= ((const uint8_t *)in)[i];
  }
  return mask_is_zero(bits);
}
