// The inner loop of Bernstein and Yang's gcd ("safegcd"), from delta = 1/2, which every field's
// inversion shares. A step looks only at the lowest bits of (f, g), so up to thirty of them run on
// single words and give a matrix for the whole numbers. Constant-time.
#pragma once

#include "base/mask.h"

// (f, g) becomes (ff * f + fg * g, gf * f + gg * g) / 2^steps. A row's absolute sum is at most
// 2^steps.
typedef struct {
  int32_t ff, fg, gf, gg;
} matrix;

// `minus_delta` is -delta - 1/2, so it is negative exactly when delta > 0. It starts at -1.
static inline matrix take_division_steps(int steps, int32_t *minus_delta, uint32_t f, uint32_t g) {
  uint32_t ff = 1;
  uint32_t fg = 0;
  uint32_t gf = 0;
  uint32_t gg = 1;
  int32_t count = *minus_delta;
  for (int step = 0; step < steps; step++) {
    // An odd g gains f, or loses it if delta > 0. In that last case f then becomes the old g.
    const mask positive = value_barrier((uint32_t)(count >> 31));
    const mask odd = value_barrier(0 - (g & 1));
    const mask swap = positive & odd;
    g += mask_negate(positive, f) & odd;
    gf += mask_negate(positive, ff) & odd;
    gg += mask_negate(positive, fg) & odd;
    f += g & swap;
    ff += gf & swap;
    fg += gg & swap;
    count = (int32_t)((uint32_t)count ^ swap) - 1;
    // g is halved; the matrix doubles its other row instead, and is divided at the end.
    g >>= 1;
    ff <<= 1;
    fg <<= 1;
  }
  *minus_delta = count;
  return (matrix){(int32_t)ff, (int32_t)fg, (int32_t)gf, (int32_t)gg};
}
