// Each lane keeps a total of its own, so that a step's terms are added LANES at a time.
#include "groups/horner.h"

#include "groups/curve/point.h"

void CURVE_HORNER(element *out, horner_sum sum, arena scratch) {
  points total, next;
  points_load(&total, NULL, 0);
  const element **term = sum.terms;
  for (size_t step = 0; step < sum.steps; step++) {
    for (unsigned i = 0; i < sum.doublings && term != sum.terms; i++) {
      points_double(&total, &total);
    }
    for (size_t first = 0; first < sum.counts[step]; first += LANES) {
      affine picked[LANES];
      const size_t count = MIN(LANES, sum.counts[step] - first);
      for (size_t lane = 0; lane < count; lane++) {
        picked[lane] = *(const affine *)*term++;
      }
      points_load(&next, picked, count);
      points_add(&total, &total, &next);
    }
  }
  points_fold(&total);
  points_store(out, &total, 1, scratch);
}
