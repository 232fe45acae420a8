#include "bignum/montgomery.h"

#include <string.h>

#include "base/simd.h"

#ifdef BLINDSUM_SIMD

enum { GUARD_COLUMNS = 8 };

void montgomery_reduce(int16_t *out, int16_t *q, const montgomery *m, int32_t *t, arena scratch) {
  const size_t n = m->n;
  const size_t q_bytes = (n + (2 * (size_t)BLOCK_COLUMNS)) * sizeof(int32_t);
  int32_t *q_columns = memset(arena_take(&scratch, q_bytes), 0, q_bytes);
  limbs_from_columns(q, t, n);
  limbs_add_product(q_columns, q, m->minus_inverse, n, 0, n);
  limbs_from_columns(q, q_columns, n);

  // The low half is a multiple of R, so its top two columns give its carry: all that lie below them
  // come to less than 2^-12 of R, and rounding absorbs that.
  limbs_add_product(t, q, m->modulus, n, n - GUARD_COLUMNS, 2 * n);
  const int32_t top = t[n - 1] + (t[n - 2] >> LIMB_BITS);
  t[n] += (top + (1 << (LIMB_BITS - 1))) >> LIMB_BITS;
  limbs_from_columns(out, t + n, n);
}

#endif
