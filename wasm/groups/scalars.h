// Arithmetic modulo the order of any group. A scalar is an integer of the group's `integer_words`,
// from 0 up to the order. Constant-time; `out` may be an input.
#pragma once

#include "base/compiler.h"
#include "base/sha256.h"
#include "groups/group.h"

static inline uint32_t *scalars_at(const group *g, const uint32_t *list, size_t index) {
  return (uint32_t *)list + (index * g->integer_words);
}

// Takes `count` scalars from an arena, all zero.
uint32_t *scalars_take(const group *g, arena *from, size_t count);

// Reduces a signed integer whose absolute value is below the order.
void scalars_from_integer(uint32_t *out, const group *g, const uint32_t *k, arena scratch);

// The hash as a big-endian number, less any top bits that could take it past the order.
void scalars_from_hash(uint32_t *out, const group *g, const uint8_t hash[SHA256_BYTES]);

// Draws a uniform scalar. A group with short exponents uses rejection sampling: time shows how many
// draws were thrown away, which says nothing of the one that is kept.
void scalars_random(uint32_t *out, const group *g, random_stream *stream);

void scalars_add(uint32_t *out, const group *g, const uint32_t *a, const uint32_t *b);
void scalars_subtract(uint32_t *out, const group *g, const uint32_t *a, const uint32_t *b,
                      arena scratch);
// total += a * b
void scalars_add_product(uint32_t *total, const group *g, const uint32_t *a, const uint32_t *b,
                         arena scratch);
// out = 1 / a, or 0 if a is 0.
void scalars_invert(uint32_t *out, const group *g, const uint32_t *a, arena scratch);
mask scalars_are_equal(const group *g, const uint32_t *a, const uint32_t *b);

// The encoding is big-endian, in as many bytes as the order has.
static inline size_t scalars_encoded_bytes(const group *g) { return DIVIDE_UP(g->order_bits, 8); }
void scalars_encode(uint8_t *out, const group *g, const uint32_t *a);
// The mask is clear if the number is not below the order.
mask scalars_decode(uint32_t *out, const group *g, const uint8_t *in);
