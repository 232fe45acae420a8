// What the proofs of a payment share: their module's subject, and their transcript.
#pragma once

#include "base/sha256.h"
#include "proofs/generators.h"
#include "proofs/values.h"

// The subject of a module. Its tuples are balances: a commitment and two handles.
typedef struct {
  tuple_scheme balances;
  hash_shaper *shape_hash;
} payment_scheme;

enum { BALANCE_WIDTH = 3 };

// The Fiat-Shamir transcript: a hash of the statement and of every message of the prover so far.
typedef struct {
  uint8_t hash[SHA256_BYTES];
} transcript;

static inline transcript transcript_of(const uint8_t *statement, size_t length) {
  transcript start;
  sha256(start.hash, statement, length);
  return start;
}

// The transcript becomes SHA-256(transcript | label | 0 | message), and that is the challenge.
scalar transcript_challenge(const algebra *f, transcript *t, const char *label,
                            const uint8_t *message, size_t length);
