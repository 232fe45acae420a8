// Square roots in the field of secp256k1, in constant time.
#pragma once

#include "groups/curve/field.h"

// a^((p + 1) / 4), which is a square root if a has one. In binary that exponent is 223 ones, a
// zero, 22 ones, then 00001100; `onesN` is a to the power of N ones.
static inline void square_root(lanes *out, const lanes *a) {
  lanes ones2, ones3, ones11, ones22, ones44, run;
  square_then_mul(&ones2, a, 1, a);
  square_then_mul(&ones3, &ones2, 1, a);
  square_then_mul(&run, &ones3, 3, &ones3);
  square_then_mul(&run, &run, 3, &ones3);
  square_then_mul(&ones11, &run, 2, &ones2);
  square_then_mul(&ones22, &ones11, 11, &ones11);
  square_then_mul(&ones44, &ones22, 22, &ones22);
  square_then_mul(&run, &ones44, 44, &ones44);
  square_then_mul(&run, &run, 88, &run);
  square_then_mul(&run, &run, 44, &ones44);
  square_then_mul(&run, &run, 3, &ones3);
  square_then_mul(&run, &run, 23, &ones22);
  square_then_mul(&run, &run, 6, &ones2);
  field_square(&run, &run);
  field_square(out, &run);
}
