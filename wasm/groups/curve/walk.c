// The inner loop of FastECDLP. An element's hash is the low 64 bits of the x of its Weierstrass
// image (0 for the identity).
//
// C + R and C - R have chords of the same run, x(R) - x(C), and no y is needed: one shared inverse
// (three multiplications), two slopes and two squares make two hashes, 3.5 multiplications each.
// The squares are needed only at their ends, which makes it about 3.
#include "groups/curve/chords.h"
#include "groups/curve/hop.h"
#include "groups/curve/weierstrass.h"

typedef struct {
  lanes x[WALK_MAX_REACH / LANES]; // of the rungs' images
  lanes y[WALK_MAX_REACH / LANES];
  affine rungs[WALK_MAX_REACH];
} ladder;

static void build_ladder(void *memory, const element *step, arena scratch) {
  ladder *out = memory;
  points rung;
  points_broadcast(&rung, step);
  points_multiples(out->rungs, &rung, WALK_MAX_REACH, scratch);
  const affine *images = weierstrass_images(out->rungs, WALK_MAX_REACH, &scratch);
  for (size_t v = 0; v < WALK_MAX_REACH / LANES; v++) {
    affine_lanes loaded;
    chords_load(&loaded, &images[v * LANES], LANES);
    out->x[v] = loaded.x;
    out->y[v] = loaded.y;
  }
}

static uint64_t hash(const affine *a) { return u256_low_64(&a->x); }

// The hash of slope^2 - x_sum, to every other place of `out`.
static void hash_chords(uint64_t *out, const lanes *rise, const lanes *inverse_run,
                        const lanes *x_sum) {
  lanes x;
  uint64_t hashes[LANES];
  field_mul(&x, rise, inverse_run);
  field_square_sub_low_vartime(hashes, &x, x_sum);
  for (size_t lane = 0; lane < LANES; lane++) {
    out[2 * lane] = hashes[lane];
  }
}

// From the centre's image. False if the centre is a rung or its negative, where one chord does not
// exist.
static bool hash_by_chords(uint64_t *out, const affine *centre, const ladder *steps, size_t reach,
                           arena scratch) {
  const size_t vectors = DIVIDE_UP(reach, LANES);
  lanes *runs = ARENA_ARRAY(&scratch, lanes, vectors);
  lanes *inverses = ARENA_ARRAY(&scratch, lanes, vectors);
  lanes x, y;
  field_broadcast(&x, &centre->x);
  field_broadcast(&y, &centre->y);
  for (size_t v = 0; v < vectors; v++) {
    field_sub(&runs[v], &steps->x[v], &x);
  }
  if (!points_invert_all(inverses, runs, vectors)) {
    return false;
  }
  for (size_t v = 0; v < vectors; v++) {
    lanes x_sum, rise;
    field_add(&x_sum, &steps->x[v], &x);
    field_sub(&rise, &steps->y[v], &y);
    hash_chords(&out[2 * v * LANES], &rise, &inverses[v], &x_sum);
    field_add(&rise, &steps->y[v], &y);
    hash_chords(&out[(2 * v * LANES) + 1], &rise, &inverses[v], &x_sum);
  }
  return true;
}

// The same by the complete law: five times slower, and right for every centre.
static void hash_by_sums(uint64_t *out, const affine *centre, const ladder *steps, size_t reach,
                         arena scratch) {
  affine *sums = ARENA_ARRAY(&scratch, affine, reach);
  for (size_t side = 0; side < 2; side++) {
    for (size_t i = 0; i < reach; i++) {
      // C - R hashes as R - C does.
      sums[i] = *centre;
      affine_negate_if(&sums[i], mask_from_bit((uint32_t)side));
    }
    CURVE_GROUP.add(sums, sums, steps->rungs, reach, scratch);
    arena rest = scratch;
    const affine *images = weierstrass_images(sums, reach, &rest);
    for (size_t i = 0; i < reach; i++) {
      out[(2 * i) + side] = hash(&images[i]);
    }
  }
}

static void hash_vartime(uint64_t out[WALK_MAX_HASHES], const element *centre, const void *steps,
                         size_t reach, arena scratch) {
  CHECK(reach <= WALK_MAX_REACH);
  const affine *image = weierstrass_images(centre, 1, &scratch);
  out[0] = hash(image);
  if (reach > 0 &&
      (affine_is_identity(image) || !hash_by_chords(out + 1, image, steps, reach, scratch))) {
    hash_by_sums(out + 1, centre, steps, reach, scratch);
  }
}

const group_walk CURVE_WALK = {
    .group = &CURVE_GROUP,
    .ladder_size = sizeof(ladder),
    .build_ladder = build_ladder,
    .hash_vartime = hash_vartime,
    .hop = &curve_hop,
};
