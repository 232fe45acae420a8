// One set of names over both kernels, so that each formula is written once. `lanes` is the widest
// kernel that the build has; the batch code is written over it.
#pragma once

#include "groups/curve/fe.h"
#include "groups/curve/fe4.h"

#ifdef BLINDSUM_SIMD
typedef fe4 lanes;
#define LANES 4
#define KERNEL(element, name) _Generic(*(element), fe: fe_##name, fe4: fe4_##name)
#else
typedef fe lanes;
#define LANES 1
#define KERNEL(element, name) fe_##name
#endif

#define field_load(out, in) KERNEL(out, load)(out, in)
#define field_store(out, a) KERNEL(a, store)(out, a)
#define field_square_sub_low_vartime(out, a, b) KERNEL(a, square_sub_low_vartime)(out, a, b)
#define field_low_bits_vartime(x_low, y_parity, x, y)                                              \
  KERNEL(x, low_bits_vartime)(x_low, y_parity, x, y)
#define field_add(out, a, b) KERNEL(out, add)(out, a, b)
#define field_sub(out, a, b) KERNEL(out, sub)(out, a, b)
#define field_mul(out, a, b) KERNEL(out, mul)(out, a, b)
#define field_square(out, a) KERNEL(out, square)(out, a)
#define field_scale(out, a, factor) KERNEL(out, scale)(out, a, factor)
#define field_carry(out, a) KERNEL(out, carry)(out, a)
#define field_move_if(out, a, choice) KERNEL(out, move_if)(out, a, choice)
#define field_invert_by(out, a, inverter) KERNEL(out, invert)(out, a, inverter)
#define field_invert(out, a) field_invert_by(out, a, invert_modulo_prime)
#define field_rotate(out, a) KERNEL(out, rotate)(out, a)

// Loads one value into every lane.
#define field_broadcast(out, value) field_load(out, ((const u256 *[]){value, value, value, value}))
#define field_set_small(out, small) field_broadcast(out, &(const u256){{small}})

// out = a^(2^squarings) * b: one link of an addition chain.
static inline void square_then_mul(lanes *out, const lanes *a, int squarings, const lanes *b) {
  lanes power = *a;
  for (int i = 0; i < squarings; i++) {
    field_square(&power, &power);
  }
  field_mul(out, &power, b);
}
