// SHA-256 (FIPS 180-4). Time depends on the length alone.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SHA256_BYTES = 32 };

void sha256(uint8_t out[SHA256_BYTES], const uint8_t *message, size_t length);

// The hashes of four messages of `length` bytes that follow one another, each in a SIMD lane.
void sha256_four(uint8_t out[4 * SHA256_BYTES], const uint8_t *messages, size_t length);
