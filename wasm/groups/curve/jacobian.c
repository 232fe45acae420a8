// Numbers in brackets are magnitudes above 1.
#include "groups/curve/jacobian.h"

#if !CURVE_IS_EDWARDS

void jacobian_start(jacobian *out, const affine_lanes *first) {
  out->x = first->x;
  out->y = first->y;
  field_set_small(&out->z, 1);
  memcpy(out->is_empty, first->is_identity, sizeof out->is_empty);
}

// With h and r the differences in x and in y, times Z^2 and Z^3:
// X' = r^2 - h^3 - 2 X h^2,  Y' = r (X h^2 - X') - Y h^3,  Z' = Z h
void jacobian_add(jacobian *total, const affine_lanes *next) {
  lanes h, r, hh, hhh, xhh, x, y, z;
  field_square(&z, &total->z);
  field_mul(&h, &z, &next->x);
  field_sub(&h, &h, &total->x); // [2]
  field_mul(&z, &z, &total->z);
  field_mul(&r, &z, &next->y);
  field_sub(&r, &r, &total->y); // [2]
  field_square(&hh, &h);
  field_mul(&hhh, &hh, &h);
  field_mul(&xhh, &hh, &total->x);
  field_mul(&z, &total->z, &h);

  field_square(&x, &r);
  field_sub(&x, &x, &hhh);
  field_sub(&x, &x, &xhh);
  field_sub(&x, &x, &xhh); // [4]
  field_carry(&x, &x);
  field_sub(&y, &xhh, &x); // [2]
  field_mul(&y, &y, &r);
  field_mul(&hhh, &hhh, &total->y);
  field_sub(&y, &y, &hhh);
  field_carry(&y, &y);

  // An empty total has Z = 1 already.
  mask moves[LANES], z_moves[LANES];
  field_move_if(&x, &next->x, total->is_empty);
  field_move_if(&y, &next->y, total->is_empty);
  for (size_t lane = 0; lane < LANES; lane++) {
    moves[lane] = ~next->is_identity[lane];
    z_moves[lane] = moves[lane] & ~total->is_empty[lane];
    total->is_empty[lane] &= next->is_identity[lane];
  }
  field_move_if(&total->x, &x, moves);
  field_move_if(&total->y, &y, moves);
  field_move_if(&total->z, &z, z_moves);
}

// (X Z : Y : Z^3), which is the identity where the last summand cancelled the total.
void jacobian_finish(points *out, const jacobian *total) {
  points identity;
  points_load(&identity, NULL, 0);
  field_mul(&out->x, &total->x, &total->z);
  out->y = total->y;
  field_square(&out->z, &total->z);
  field_mul(&out->z, &out->z, &total->z);
  points_move_if(out, &identity, total->is_empty);
}

#endif
