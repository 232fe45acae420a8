#include "base/sha256.h"

#include "base/bytes.h"
#include "base/compiler.h"
#include "base/simd.h"

enum { BLOCK_BYTES = 64, LENGTH_BYTES = 8 };

// The first 32 fractional bits of the square roots, then the cube roots, of the first primes.
static const uint32_t INITIAL_STATE[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};
static const uint32_t ROUND_CONSTANTS[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

#define ROTATE(x, by) ((x) >> (by) | (x) << (32 - (by)))

#define WORD uint32_t
#define WIDTH 1
#define LANE(word, lane) (word)
#define NAME(name) name##_of_one
#include "base/sha256.inc"
#undef WORD
#undef WIDTH
#undef LANE
#undef NAME

#define WORD u32x4
#define WIDTH 4
#define LANE(word, lane) (word)[lane]
#define NAME(name) name##_of_four
#include "base/sha256.inc"

void sha256(uint8_t out[SHA256_BYTES], const uint8_t *message, size_t length) {
  hash_of_one(out, message, length);
}

void sha256_four(uint8_t out[4 * SHA256_BYTES], const uint8_t *messages, size_t length) {
  hash_of_four(out, messages, length);
}
