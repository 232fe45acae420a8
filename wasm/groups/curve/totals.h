// Many running totals, one in each lane, that take their next summands together. A Weierstrass
// curve uses batched affine addition, and chords.h has the contracts. An Edwards curve's own law
// costs little more, and has no exceptions.
#pragma once

#include "groups/curve/chords.h"

#if CURVE_IS_EDWARDS

typedef points summands;

typedef struct {
  summands *total;
  const summands *next;
} addition;

#define totals_load points_load
#define totals_store points_store

static inline mask totals_add(const addition *additions, size_t count, arena scratch) {
  (void)scratch;
  for (size_t i = 0; i < count; i++) {
    points_add(additions[i].total, additions[i].total, additions[i].next);
  }
  return ~(mask)0;
}

#else

typedef affine_lanes summands;
typedef chord addition;

#define totals_load chords_load
#define totals_store(out, in, count, scratch) chords_store(out, in, count)
#define totals_add chords_add

#endif
