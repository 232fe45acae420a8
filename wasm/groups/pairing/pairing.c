#include "groups/pairing/pairing.h"

#include "groups/pairing/curve.h"
#include "groups/pairing/target.h"
#include "groups/pairing/tower.h"

// One pairing in each lane, on its way through the loop.
typedef struct {
  fp p[3], q[6];
  fp t[6];            // the multiple of q that has been reached
  fp_word is_trivial; // p or q is the identity
} pair;

// f *= the line at p. The twist leaves its three terms at 1, v and v w.
static void multiply_by_line(fp f[12], fp line[6], const pair *at) {
  static const fp ZEROS[4] = {0};
  for (size_t i = 2; i < 6; i++) {
    fp_mul(&line[i], &line[i], &at->p[(i / 2) - 1]);
  }
  fp_move_if(&line[0], fp_one, at->is_trivial, 2);
  fp_move_if(&line[2], ZEROS, at->is_trivial, 4);
  fp12_mul_by_line(f, line);
}

static void run_loop(fp f[12], pair *pairs, size_t count, arena scratch) {
  fp *line = ARENA_ARRAY(&scratch, fp, 6);
  fp12_set_one(f);
  for (int bit = 62; bit >= 0; bit--) {
    fp12_square(f, f);
    for (pair *each = pairs; each < pairs + count; each++) {
      curve_tangent_step(line, each->t);
      multiply_by_line(f, line, each);
      if (PAIRING_Z >> bit & 1) {
        curve_chord_step(line, each->t, each->q);
        multiply_by_line(f, line, each);
      }
    }
  }
  fp12_conjugate(f, f); // the parameter is negative
}

void pairing_miller_loop(element *out, const element *p, const element *q, size_t count,
                         size_t terms, arena scratch) {
  pair *pairs = ARENA_ARRAY(&scratch, pair, terms);
  fp *f = law_take(&gt_law, &scratch, 1);
  for (size_t first = 0; first < count; first += FP_LANES) {
    const size_t lanes = MIN(FP_LANES, count - first);
    for (size_t j = 0; j < terms; j++) {
      pair *each = &pairs[j];
      g1_law.load(&g1_law, each->p, stored_at(&g1_law, p, (j * count) + first), lanes);
      g2_law.load(&g2_law, each->q, stored_at(&g2_law, q, (j * count) + first), lanes);
      fp_copy(each->t, each->q, g2_law.width);
      each->is_trivial =
          g1_law.is_identity(&g1_law, each->p) | g2_law.is_identity(&g2_law, each->q);
    }
    run_loop(f, pairs, terms, scratch);
    gt_law.store(&gt_law, stored_at(&gt_law, out, first), f, lanes, scratch);
  }
}

// The power by (p^6 - 1)(p^2 + 1) leads into the cyclotomic subgroup. By Hayashida, Hayasaka and
// Teruya, what is left is 3 (p^4 - p^2 + 1) / r = (z + 1)^2 (p - z)(z^2 + p^2 - 1) + 3.
static void exponentiate(fp f[12], arena scratch) {
  const law *l = &gt_law;
  fp *a = law_take(l, &scratch, 1), *b = law_take(l, &scratch, 1), *c = law_take(l, &scratch, 1);
  fp12_invert(a, f);
  fp12_conjugate(f, f);
  fp12_mul(f, f, a);
  fp12_frobenius(a, f);
  fp12_frobenius(a, a);
  fp12_mul(f, f, a);

  law_times_z(l, b, f);
  fp12_mul(b, b, f);
  law_times_z(l, a, b);
  fp12_mul(a, a, b); // (z + 1)^2

  law_times_z(l, b, a);
  fp12_conjugate(b, b);
  fp12_frobenius(a, a);
  fp12_mul(a, a, b); // times p - z

  law_times_z(l, c, a);
  law_times_z(l, b, c);
  fp12_conjugate(c, a);
  fp12_mul(b, b, c);
  fp12_frobenius(a, a);
  fp12_frobenius(a, a);
  fp12_mul(a, a, b); // times z^2 + p^2 - 1

  fp12_cyclotomic_square(b, f);
  fp12_mul(f, f, b);
  fp12_mul(f, f, a);
}

void pairing_final_exponentiation(element *out, const element *in, size_t count, arena scratch) {
  fp *f = law_take(&gt_law, &scratch, 1);
  for (size_t first = 0; first < count; first += FP_LANES) {
    const size_t lanes = MIN(FP_LANES, count - first);
    gt_law.load(&gt_law, f, stored_at(&gt_law, in, first), lanes);
    exponentiate(f, scratch);
    gt_law.store(&gt_law, stored_at(&gt_law, out, first), f, lanes, scratch);
  }
}
