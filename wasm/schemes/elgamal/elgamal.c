// Exponential ElGamal, over any group with generator G.
//
//   keys     secret s, public P = s * G
//   encrypt  (C1, C2) = (r * G, r * P + m * G), for a fresh uniform r
//   unmask   C2 - s * C1 = m * G, which leaves a discrete logarithm to find m
//
// Twisted ElGamal moves m to the other part, and blinds it with a second generator H:
//
//   keys     secret s, public P = H / s
//   encrypt  (C1, C2) = (r * H + m * G, r * P)
//   unmask   C1 - s * C2 = m * G
//
// Both are IND-CPA secure if the decisional Diffie-Hellman problem is hard in the group. Everything
// here is constant-time in s, r and m, except for whether |m| < 2^64.
#include "schemes/elgamal/elgamal.h"

#include <string.h>

#include "base/declassify.h"
#include "groups/scalars.h"

// The first inputs of every operation under a public key. The key's table may be absent. The table
// of H is present exactly when the scheme is twisted, and has the same place under a secret key.
enum { BASE_TABLE, PUBLIC_KEY, KEY_TABLE, H_TABLE, FIRST_OPERAND };

// Which part of a ciphertext holds m * G.
static size_t message_part(const chunk *work) { return chunk_input(work, H_TABLE) == NULL; }

// An item's nonce comes from the start of its random stream, and its factor from this block on.
enum { FACTOR_BLOCK = 1 << 16 };

// (table of G, s, nothing, table of H or nothing) -> P in the compact form
static status derive_public(chunk *work) {
  const group *g = tuple_group(work);
  const uint32_t *s = chunk_input(work, 1);
  if (!DECLASSIFIED(g->is_exponent(s))) { // the status reveals this anyway
    return STATUS_INVALID_KEY;
  }
  element *key = elements_take(g, &work->scratch, 1);
  fixed_term product = {chunk_input(work, BASE_TABLE), s, g->exponent_bits};
  if (chunk_input(work, H_TABLE) != NULL) {
    uint32_t *inverse = scalars_take(g, &work->scratch, 1);
    scalars_invert(inverse, g, s, work->scratch);
    product = (fixed_term){chunk_input(work, H_TABLE), inverse, g->order_bits};
  }
  g->multiply_fixed(key, &(fixed_sum){.terms = {product}}, 1, work->scratch);
  g->encode(chunk_output(work), key, ENCODING_COMPACT);
  return STATUS_OK;
}

// c += an encryption of m, with a fresh r for each ciphertext unless the job brings them. Without
// `m` it adds a zero, and unless `keep` is set it ignores what c held.
static void add_encryption(chunk *work, tuples c, bool keep, const integers *m) {
  const group *g = c.group;
  const void *base_table = chunk_input(work, BASE_TABLE);
  const void *key_table = chunk_input(work, KEY_TABLE);
  const void *h_table = chunk_input(work, H_TABLE);
  const uint32_t *given = chunk_input(work, FIRST_OPERAND + 1);
  arena scratch = work->scratch;
  uint32_t *words = ARENA_ARRAY(&scratch, uint32_t, c.count * g->integer_words);
  const integers r = {given == NULL ? words : scalars_at(g, given, work->first), g->integer_words,
                      g->exponent_bits};
  fixed_sum *sums = ARENA_ARRAY(&scratch, fixed_sum, ELGAMAL_WIDTH * c.count);

  for (size_t i = 0; i < c.count; i++) {
    random_stream stream = chunk_random(work, i);
    g->random_exponent(&words[i * r.stride], &stream);
    fixed_sum *c1 = &sums[i];
    fixed_sum *c2 = &sums[c.count + i];
    *c1 =
        (fixed_sum){.terms = {{h_table == NULL ? base_table : h_table, integer_at(r, i), r.bits}}};
    *c2 = (fixed_sum){.terms = {{key_table, integer_at(r, i), r.bits}}};
    if (m != NULL) {
      sums[(message_part(work) * c.count) + i].terms[1] =
          (fixed_term){base_table, integer_at(*m, i), m->bits};
    }
    if (keep) {
      c1->start = element_at(g, tuples_part(c, 0), i);
      c2->start = element_at(g, tuples_part(c, 1), i);
    }
  }
  g->multiply_fixed(c.parts, sums, ELGAMAL_WIDTH * c.count, scratch);

  // With no table, the terms r * P were absent.
  if (key_table == NULL) {
    element *masks = elements_take(g, &scratch, c.count);
    for (size_t i = 0; i < c.count; i++) {
      memcpy(element_at(g, masks, i), chunk_input(work, PUBLIC_KEY), g->element_size);
    }
    g->multiply(masks, masks, r, c.count, scratch);
    g->add(tuples_part(c, 1), tuples_part(c, 1), masks, c.count, scratch);
  }
}

// (public key, plaintexts or nothing for zeros, each r or nothing) -> ciphertexts
static status encrypt(chunk *work) {
  const tuples c = tuples_take(work, work->count);
  if (chunk_input(work, FIRST_OPERAND) == NULL) {
    add_encryption(work, c, false, NULL);
  } else {
    const integers m = tuples_read_integers(work, FIRST_OPERAND);
    add_encryption(work, c, false, &m);
  }
  tuples_write(work, work->first, c, ENCODING_WORKING);
  return STATUS_OK;
}

// (public key, ciphertexts) -> ciphertexts
static status rerandomize(chunk *work) {
  tuples c;
  RETURN_IF_FAILED(tuples_read(&c, work, FIRST_OPERAND));
  add_encryption(work, c, true, NULL);
  tuples_write(work, work->first, c, ENCODING_WORKING);
  return STATUS_OK;
}

// (public key, ciphertexts) -> fresh ciphertexts of k * m, with a uniform k for each. Of m, that
// leaves only whether it is zero.
static status blind(chunk *work) {
  const group *g = tuple_group(work);
  tuples c;
  RETURN_IF_FAILED(tuples_read(&c, work, FIRST_OPERAND));
  uint32_t *words = scalars_take(g, &work->scratch, ELGAMAL_WIDTH * c.count);
  for (size_t i = 0; i < c.count; i++) {
    random_stream stream = chunk_random(work, i);
    stream.blocks_used = FACTOR_BLOCK;
    scalars_random(scalars_at(g, words, i), g, &stream);
  }
  // Both parts in one batch, which fills the lanes better.
  memcpy(scalars_at(g, words, c.count), words, c.count * g->integer_words * sizeof *words);
  const integers k = {words, g->integer_words, g->order_bits};
  g->multiply(c.parts, c.parts, k, ELGAMAL_WIDTH * c.count, work->scratch);
  add_encryption(work, c, true, NULL);
  tuples_write(work, work->first, c, ENCODING_WORKING);
  return STATUS_OK;
}

static status write_with_plaintexts(chunk *work, tuples c) {
  const group *g = c.group;
  const integers m = tuples_read_integers(work, FIRST_OPERAND + 1);
  element *holders = tuples_part(c, message_part(work));
  fixed_sum *sums = ARENA_ARRAY(&work->scratch, fixed_sum, c.count);
  for (size_t i = 0; i < c.count; i++) {
    sums[i] = (fixed_sum){element_at(g, holders, i),
                          {{chunk_input(work, BASE_TABLE), integer_at(m, i), m.bits}}};
  }
  g->multiply_fixed(holders, sums, c.count, work->scratch);
  tuples_write(work, work->first, c, ENCODING_WORKING);
  return STATUS_OK;
}

// (public key, ciphertexts, plaintexts) -> the same with m * G added
static status add_plain(chunk *work) {
  tuples c;
  RETURN_IF_FAILED(tuples_read(&c, work, FIRST_OPERAND));
  return write_with_plaintexts(work, c);
}

// (public key, precomputed encryptions of zero, plaintexts) -> ciphertexts
// The C2 of a zero is what hides m, so it must not go through a check whose time depends on it.
static status spend_zero(chunk *work) {
  tuples c;
  RETURN_IF_FAILED(tuples_read_trusted(&c, work, FIRST_OPERAND));
  return write_with_plaintexts(work, c);
}

// (s, ciphertexts, form, table of H or nothing) -> m * G for each, as a form byte and an encoding
// padded to the working size
static status unmask(chunk *work) {
  const group *g = tuple_group(work);
  const integers s = {chunk_input(work, 0), 0, g->exponent_bits};
  const encoding_form as = *(const uint8_t *)chunk_input(work, 2);
  tuples c;
  RETURN_IF_FAILED(tuples_read(&c, work, 1));

  element *points = tuples_part(c, 1 - message_part(work));
  g->negate(points, points, c.count, work->scratch); // while they are still public
  g->multiply(points, points, s, c.count, work->scratch);
  g->add(points, points, tuples_part(c, message_part(work)), c.count, work->scratch);

  const size_t slot_bytes = 1 + g->encoded_bytes[ENCODING_WORKING];
  for (size_t i = 0; i < c.count; i++) {
    uint8_t *slot = (uint8_t *)chunk_output(work) + ((work->first + i) * slot_bytes);
    slot[0] = (uint8_t)as;
    g->encode(slot + 1, element_at(g, points, i), as);
  }
  return STATUS_OK;
}

const operation elgamal_operations[] = {
    {"derive_public", 1, derive_public, DETERMINISTIC},
    {"encrypt", 96, encrypt, RANDOM},
    {"rerandomize", 96, rerandomize, RANDOM},
    {"blind", 24, blind, RANDOM},
    {"add_plain", 256, add_plain, DETERMINISTIC},
    {"unmask", 32, unmask, DETERMINISTIC},
    {0},
};

const operation wide_elgamal_operations[] = {
    {"derive_public", 1, derive_public, DETERMINISTIC},
    {"encrypt", 1, encrypt, RANDOM},
    {"rerandomize", 1, rerandomize, RANDOM},
    {"add_plain", 1, add_plain, DETERMINISTIC},
    {"spend_zero", 1, spend_zero, DETERMINISTIC},
    {"unmask", 1, unmask, DETERMINISTIC},
    {0},
};
