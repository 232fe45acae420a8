#include "groups/secp256k1/embedding.h"

#include <string.h>

#include "groups/curve/affine.h"
#include "groups/curve/field.h"
#include "groups/secp256k1/square_root.h"

// For each x, a y and whether y^2 = x^3 + 7.
static void solve_for_y(u256 y[LANES], mask on_curve[LANES], const u256 x[LANES]) {
  const u256 *sources[LANES];
  for (size_t lane = 0; lane < LANES; lane++) {
    sources[lane] = &x[lane];
  }
  lanes term, curve, root;
  field_load(&term, sources);
  field_square(&curve, &term);
  field_mul(&curve, &curve, &term);
  field_set_small(&term, CURVE_B);
  field_add(&curve, &curve, &term);
  square_root(&root, &curve);
  field_store(y, &root);

  u256 gap[LANES];
  field_square(&root, &root);
  field_sub(&curve, &curve, &root);
  field_store(gap, &curve);
  for (size_t lane = 0; lane < LANES; lane++) {
    on_curve[lane] = u256_is_zero(&gap[lane]);
  }
}

void secp256k1_embed(element *out, const uint8_t block[EMBEDDED_BYTES]) {
  uint8_t bytes[sizeof(u256)] = {0};
  memcpy(&bytes[1], block, EMBEDDED_BYTES);
  affine *point = out;
  *point = AFFINE_IDENTITY;
  mask found = 0;

  for (size_t first = 0; first < EMBEDDING_COUNTERS; first += LANES) {
    u256 x[LANES], y[LANES];
    mask on_curve[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
      bytes[1 + EMBEDDED_BYTES] = (uint8_t)(first + lane);
      u256_from_bytes(&x[lane], bytes);
    }
    solve_for_y(y, on_curve, x);
    for (size_t lane = 0; lane < LANES; lane++) {
      u256_move_if(&point->x, &x[lane], on_curve[lane] & ~found);
      u256_move_if(&point->y, &y[lane], on_curve[lane] & ~found);
      found |= on_curve[lane];
    }
  }
  affine_negate_if(point, u256_is_odd(&point->y));
}
