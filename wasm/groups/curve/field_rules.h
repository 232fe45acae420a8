// The field modulo the curve's prime p: the contract that both of its kernels keep.
//
// Limbs are signed, so addition and subtraction are limb by limb and carry nothing. What that costs
// is tracked as a magnitude m: with limbs of w bits, every |limb| <= m * (17/16) * 2^(w - 1).
//
//   function     needs                  gives
//   load         any 256-bit value      1
//   add, sub     ma + mb <= 7           ma + mb
//   mul, square  ma * mb <= 4           1
//   scale        1 <= factor <= 24      1
//   carry        ma <= 5                1
//   move_if      -                      the larger of the two
//   store        -                      the canonical value, below p
//
// Magnitudes do not depend on the data. Checked builds carry them along and trap on a breach, so
// one run through a formula proves its bounds. Functions are constant-time unless their name
// says `vartime`, and `out` may be any input. Arrays have one entry for each lane.
#pragma once

#include "base/compiler.h"
#include "groups/curve/parameters.h"

enum {
  MAX_MAGNITUDE = 7,
  MAX_PRODUCT_MAGNITUDE = 4,
  MAX_CARRY_MAGNITUDE = 5,
  MAX_SCALE_FACTOR = 24
};

#ifdef BLINDSUM_CHECKED
#define MAGNITUDE_MEMBER int magnitude;
#define SET_MAGNITUDE(element, value)                                                              \
  ((element)->magnitude = (value), CHECK((element)->magnitude <= MAX_MAGNITUDE))
#else
#define MAGNITUDE_MEMBER
#define SET_MAGNITUDE(element, value) ((void)0)
#endif

#define CHECK_PRODUCT(a, b) CHECK((a)->magnitude *(b)->magnitude <= MAX_PRODUCT_MAGNITUDE)
