// Scalars that follow from a seed or a digest and a number. A job on any page of a long list can
// work them out again, so none is stored. Constant-time.
#pragma once

#include <string.h>

#include "base/bytes.h"
#include "base/sha256.h"
#include "proofs/values.h"

// The words of a weight in a random linear combination, which then errs with odds of 2^-128.
enum { WEIGHT_WORDS = 4 };

// A uniform scalar from a secret seed of SEED_WORDS. Each pair of a purpose and an index has a
// ChaCha20 block of its own, since a scalar on a curve takes exactly one.
static inline scalar draw_scalar(const algebra *f, const uint32_t *seed, uint32_t purpose,
                                 size_t index) {
  return uniform(f, &(random_stream){seed, (uint32_t)index, purpose});
}

// A uniform scalar below 2^128, from a seed of SEED_WORDS.
static inline scalar draw_weight(const uint32_t *seed, uint32_t purpose, size_t index) {
  uint32_t block[RANDOM_BLOCK_WORDS];
  random_block(block, &(random_stream){seed, (uint32_t)index, purpose});
  scalar weight = {0};
  memcpy(weight.words, block, WEIGHT_WORDS * sizeof(uint32_t));
  return weight;
}

// The scalar of a digest, as scalars_from_hash gives it.
static inline scalar digest_scalar(const algebra *f, const uint8_t digest[SHA256_BYTES]) {
  scalar read = {0};
  scalars_from_hash(read.words, f->group, digest);
  return read;
}

// The scalar of SHA-256(digest | the index in four bytes, big-endian).
static inline scalar indexed_challenge(const algebra *f, const uint8_t digest[SHA256_BYTES],
                                       size_t index) {
  uint8_t message[SHA256_BYTES + sizeof(uint32_t)];
  uint8_t hash[SHA256_BYTES];
  memcpy(message, digest, SHA256_BYTES);
  store_big_endian(&message[SHA256_BYTES], (uint32_t)index);
  sha256(hash, message, sizeof message);
  return digest_scalar(f, hash);
}
