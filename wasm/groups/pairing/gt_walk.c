// The walk of a search in GT. An element's hash is the low 64 bits of c * 2^390 modulo p, where c
// is its first coefficient, which it shares with its inverse.
//
// The first coefficient of a product C R is a weighted sum of the twelve of R, and the inverse of R
// differs from R in the sign of the last six. So two half sums give two hashes, with no inversion.
#include "groups/pairing/batch.h"
#include "groups/pairing/bls12_381.h"
#include "groups/pairing/target.h"
#include "groups/pairing/tower.h"
#include "groups/pairing/walks.h"

enum { VECTORS = WALK_MAX_REACH / FP_LANES, GT_WIDTH = 12 };

// Writes the hash of each lane to every other place of `out`.
static void hash_lanes(uint64_t *out, const fp *a) {
  uint64_t hashes[FP_LANES];
  fp_store_low(hashes, a);
  for (size_t lane = 0; lane < FP_LANES; lane++) {
    out[2 * lane] = hashes[lane];
  }
}

static uint64_t hash_first_lane(const fp *a) {
  uint64_t hashes[FP_LANES];
  fp_store_low(hashes, a);
  return hashes[0];
}

typedef struct {
  fp values[VECTORS][GT_WIDTH];
} step_multiples;

static void build_step_multiples(void *memory, const element *step, arena scratch) {
  step_multiples *out = memory;
  fp_stored *elements = elements_take(&bls12_381_gt, &scratch, WALK_MAX_REACH);
  batch_multiples(&gt_law, elements, step, WALK_MAX_REACH, scratch);
  for (size_t v = 0; v < VECTORS; v++) {
    gt_law.load(&gt_law, out->values[v], stored_at(&gt_law, elements, v * FP_LANES), FP_LANES);
  }
}

// In C R, the coefficients of w^k and w^(6 - k) meet with a factor w^6 = xi. The real part of a
// product in Fp2 is a0 b0 - a1 b1.
static void weights_of(fp out[GT_WIDTH], const fp centre[GT_WIDTH]) {
  for (size_t k = 0; k < 6; k++) {
    fp *weight = &out[fp12_place_of(k)];
    fp_copy(weight, &centre[fp12_place_of((6 - k) % 6)], 2);
    if (k > 0) {
      fp2_times_xi(weight, weight);
    }
    fp2_conjugate(weight, weight);
  }
}

static void hash_block(uint64_t out[WALK_MAX_HASHES], const element *centre, const void *memory,
                       size_t reach, arena scratch) {
  CHECK(reach <= WALK_MAX_REACH);
  const step_multiples *steps = memory;
  fp *value = law_take(&gt_law, &scratch, 1);
  fp *weights = law_take(&gt_law, &scratch, 1);
  fp_broadcast(value, centre, GT_WIDTH);
  fp_add(value, value, fp_one, 1);
  out[0] = hash_first_lane(value);
  weights_of(weights, value);
  for (size_t v = 0; v < DIVIDE_UP(reach, FP_LANES); v++) {
    fp sums[GT_WIDTH / FP_MAX_TERMS];
    for (size_t at = 0; at < GT_WIDTH; at += FP_MAX_TERMS) {
      fp_dot(&sums[at / FP_MAX_TERMS], &weights[at], &steps->values[v][at], FP_MAX_TERMS);
    }
    fp_add(&sums[0], &sums[0], &sums[1], 1);
    fp_add(&sums[2], &sums[2], &sums[3], 1);
    for (size_t side = 0; side < 2; side++) {
      (side == 0 ? fp_add : fp_sub)(&sums[1], &sums[0], &sums[2], 1);
      hash_lanes(&out[1 + (2 * v * FP_LANES) + side], &sums[1]);
    }
  }
}

const group_walk gt_walk = {
    .group = &bls12_381_gt,
    .step_multiples_size = sizeof(step_multiples),
    .build_step_multiples = build_step_multiples,
    .hash_vartime = hash_block,
};
