// Koblitz's embedding of bytes in points, which lets ElGamal encrypt bytes with no discrete
// logarithm to find afterwards. The point of a block has an even y, and
//
//   x = 00 || block || counter
//
// for the least counter that puts it on the curve. About half of all x are on it, so a block has no
// point among 64 counters with probability 2^-64.
#pragma once

#include "groups/group.h"

enum { EMBEDDED_BYTES = 30, EMBEDDING_COUNTERS = 64 };

// The point of a block, or the identity if it has none. It tries every counter, and so is
// constant-time in the block.
void secp256k1_embed(element *out, const uint8_t block[EMBEDDED_BYTES]);
