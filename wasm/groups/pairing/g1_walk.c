// The FastECDLP walk in G1. A point's hash is the low 64 bits of x * 2^390 modulo p, and 0 for the
// identity.
#include "groups/pairing/batch.h"
#include "groups/pairing/bls12_381.h"
#include "groups/pairing/curve.h"
#include "groups/pairing/tower.h"
#include "groups/pairing/walks.h"

typedef fp lanes;

typedef struct {
  fp_stored x, y;
} affine;

#define CURVE_GROUP bls12_381_g1
#define LANES FP_LANES
#define field_add(out, a, b) fp_add(out, a, b, 1)
#define field_sub(out, a, b) fp_sub(out, a, b, 1)
#define field_mul fp_mul
#define field_broadcast(out, value) fp_broadcast(out, value, 1)
#define weierstrass_images(in, count, scratch) ((void)(scratch), (const affine *)(in))

static bool field_invert_all(fp *out, const fp *in, size_t count) {
  fpn_invert_all(1, out, in, count);
  const fp_word had_zero = fp_is_zero(out, 1);
  for (size_t lane = 0; lane < FP_LANES; lane++) {
    if (had_zero[lane]) {
      return false;
    }
  }
  return true;
}

// Gives the low 64 bits of a^2 - b in each lane, as a hash for a discrete-log search.
static void field_square_sub_low_vartime(uint64_t out[FP_LANES], const fp *a, const fp *b) {
  fp x;
  fp_mul(&x, a, a);
  fp_sub(&x, &x, b, 1);
  fp_store_low(out, &x);
}

static uint64_t hash(const affine *a) {
  uint64_t low = 0;
  for (int k = 0; k * FP_LIMB_BITS < 64; k++) {
    low |= (uint64_t)a->x.limbs[k] << (k * FP_LIMB_BITS);
  }
  return low;
}

static void load_coordinates(fp *x, fp *y, const element *in) {
  fp loaded[2];
  fp_load(loaded, in, 2, FP_LANES);
  *x = loaded[0];
  *y = loaded[1];
}

static void first_multiples(element *out, const element *step, arena scratch) {
  batch_multiples(&g1_law, out, step, WALK_MAX_REACH, scratch);
}

#include "groups/fastecdlp.inc"

const group_walk g1_walk = {
    .group = &bls12_381_g1,
    .step_multiples_size = sizeof(step_multiples),
    .build_step_multiples = build_step_multiples,
    .hash_vartime = hash_vartime,
};
