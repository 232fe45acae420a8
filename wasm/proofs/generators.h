// Generators of which nobody knows a logarithm, hashed to a curve by try-and-increment.
#pragma once

#include "base/sha256.h"
#include "proofs/values.h"

// Makes a hash look like a compact encoding, which may or may not be of a point.
typedef void hash_shaper(uint8_t *out, const uint8_t hash[SHA256_BYTES]);

// The hash is x, and y is even.
void shape_hash_secp256k1(uint8_t *out, const uint8_t hash[SHA256_BYTES]);
// An encoding must be even and below 2^255.
void shape_hash_ristretto255(uint8_t *out, const uint8_t hash[SHA256_BYTES]);

// Hashes `count` consecutive public messages to the curve. The last of a message's `length` bytes
// is a counter, which starts at 0 and is raised until the shaped SHA-256 is a point.
void generators_hash_vartime(element *out, const algebra *f, hash_shaper *shape, uint8_t *messages,
                             size_t length, size_t count);
