// A constant-time multi-scalar multiplication of many public points, by a comb whose teeth are
// different points. It takes less than half the time of the group's `dot`.
#pragma once

#include "groups/group.h"

// The most terms in one call, and the fewest for which it is quicker than `dot`.
enum { COMB_MAX_TERMS = 264, COMB_MIN_TERMS = 24 };

// out = the sum of k[i] * in[i], for secret integers of the group's full length. Returns false,
// having written nothing, if the sum of a few neighbouring points, with any signs, is plus or minus
// the next. Whether it does says nothing of k.
bool secp256k1_comb_sum(element *out, const element *in, integers k, size_t count,
                        random_stream *stream, arena scratch);
