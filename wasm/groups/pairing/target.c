#include "groups/pairing/target.h"

#include <string.h>

#include "groups/pairing/tower.h"

enum { WIDTH = 12, HALF = 6 };

static void add(const law *l, fp *out, const fp *a, const fp *b) {
  (void)l;
  fp12_mul(out, a, b);
}

static void twice(const law *l, fp *out, const fp *a) {
  (void)l;
  fp12_cyclotomic_square(out, a);
}

// The order divides p^6 + 1, so the conjugate is the inverse.
static void negate_if(const law *l, fp *a, fp_word choice) {
  (void)l;
  fp_negate_if(&a[HALF], choice, HALF);
}

// p = -z modulo r.
static void endomorphism(const law *l, fp *out, const fp *a) {
  fp12_frobenius(out, a);
  law_negate(l, out);
}

static fp_word is_identity(const law *l, const fp *a) {
  fp first;
  fp_sub(&first, a, fp_one, 1);
  return fp_is_zero(&first, 1) & fp_is_zero(&a[1], l->width - 1);
}

static void load(const law *l, fp *out, const fp_stored *in, size_t count) {
  fp_load(out, in, l->width, count);
  fp_add(out, out, fp_one, 1);
  fp_reduce(out, out, 1);
}

static void store(const law *l, fp_stored *out, fp *in, size_t count, arena scratch) {
  (void)scratch;
  for (size_t first = 0; first < count; first += FP_LANES, in += WIDTH) {
    fp_sub(in, in, fp_one, 1);
    fp_store(&out[first * WIDTH], in, l->width, count - first);
  }
}

// a^(p^4) a = a^(p^2). Zero passes too, and fails the test of the order that follows.
static fp_word is_cyclotomic(const law *l, const fp *a, arena scratch) {
  fp *second = law_take(l, &scratch, 1);
  fp *fourth = law_take(l, &scratch, 1);
  fp12_frobenius(second, a);
  fp12_frobenius(second, second);
  fp12_frobenius(fourth, second);
  fp12_frobenius(fourth, fourth);
  fp12_mul(fourth, fourth, a);
  fp_sub(fourth, fourth, second, WIDTH);
  return fp_is_zero(fourth, WIDTH);
}

void target_write(const law *l, uint8_t *out, const fp_stored *in, encoding_form as) {
  fp value[WIDTH];
  fp_stored coefficients[WIDTH];
  load(l, value, in, 1);
  if (as == ENCODING_COMPACT) {
    fp_add(value, value, fp_one, 1);
    fp6_invert(&value[HALF], &value[HALF]);
    fp6_mul(value, value, &value[HALF]);
  }
  const size_t count = as == ENCODING_COMPACT ? HALF : WIDTH;
  fp_store(coefficients, value, count, 1);
  fp_encode(out, coefficients, count);
}

// (t + w) / (t - w), for the t in the first half of `value`. Zero would give -1, which is not in
// the group, and gives 1 instead.
static void decompress(const law *l, fp *out, const fp *value, arena scratch) {
  fp *below = law_take(l, &scratch, 1);
  fp_copy(out, value, HALF);
  fp_clear(&out[HALF], HALF);
  fp_copy(&out[HALF], fp_one, 1);
  fp12_conjugate(below, out);
  fp12_invert(below, below);
  fp12_mul(out, out, below);
  fp_negate_if(out, fp_is_zero(value, HALF), 1);
}

static fp_word parse(const law *l, fp_stored *out, const encoding *in, size_t count,
                     arena scratch) {
  fp_word is_valid = {0}, is_compact = {0};
  bool any_is_compact = false;
  memset(out, 0, count * WIDTH * sizeof *out);
  for (size_t lane = 0; lane < count; lane++) {
    const bool compact = in[lane].form == ENCODING_COMPACT;
    is_valid[lane] = (int32_t)fp_decode(&out[lane * WIDTH], in[lane].bytes, compact ? HALF : WIDTH);
    is_compact[lane] = -(int32_t)compact;
    any_is_compact |= compact;
  }
  fp *value = law_take(l, &scratch, 1);
  fp_load(value, out, WIDTH, count);
  if (any_is_compact) {
    fp *whole = law_take(l, &scratch, 1);
    decompress(l, whole, value, scratch);
    fp_move_if(value, whole, is_compact, WIDTH);
  }
  store(l, out, value, count, scratch);
  return is_valid;
}

const law gt_law = {
    .degree = WIDTH,
    .width = WIDTH,
    .stored_width = WIDTH,
    .pieces = 4,
    .add = add,
    .twice = twice,
    .negate_if = negate_if,
    .endomorphism = endomorphism,
    .is_identity = is_identity,
    .load = load,
    .store = store,
    .parse = parse,
    .is_on_curve = is_cyclotomic,
};
