// The Fiat-Shamir transcript of a proof with many rounds: a hash of the statement and of every
// message of the prover so far.
#pragma once

#include "base/sha256.h"
#include "proofs/values.h"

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
