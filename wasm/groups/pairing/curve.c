// Numbers in brackets are magnitudes above 1, in G2.
#include "groups/pairing/curve.h"

#include <string.h>

#include "groups/pairing/tower.h"

// The first three bits of an encoding.
enum { COMPRESSED = 0x80, AT_INFINITY = 0x40, LARGER_Y = 0x20, FLAGS = 0xe0 };

typedef fp coordinate[2];

// In the field of the law `l`, which is in scope wherever these are used.
#define ADD(out, a, b) fp_add(out, a, b, l->degree)
#define SUB(out, a, b) fp_sub(out, a, b, l->degree)
#define TIMES(out, a, factor) fp_times(out, a, factor, l->degree)
#define MUL(out, a, b) fpn_mul(l->degree, out, a, b)
#define SQUARE(out, a) fpn_square(l->degree, out, a)
#define X(point) (point)
#define Y(point) ((point) + l->degree)
#define Z(point) ((point) + (2 * l->degree))

static fp cube_root_of_one;

// Frobenius's map multiplies w^2 by a multiple of u, whose norm is a cube root of one. Of the two
// roots, this is the one for which (root * x, y) = -z^2 (x, y).
void curve_set_up(void) {
  fp_dot(&cube_root_of_one, frobenius_factors[2], frobenius_factors[2], 2);
}

// factor * b * a, for the curve's b and an `a` of magnitude 1. [2]
static void times_b(const law *l, fp *out, const fp *a, int factor) {
  fp_scale(out, a, 4 * factor, l->degree);
  if (l->degree == 2) {
    fp2_times_xi(out, out);
  }
}

// Renes, Costello and Batina's complete addition, for a = 0. Neither curve has a point of order 2,
// so it is right outside the subgroups too.
static void add(const law *l, fp *out, const fp *a, const fp *b) {
  fp products[6];
  fp *xx = X(products), *yy = Y(products), *zz = Z(products);
  coordinate xy, yz, xz, s, t;
  MUL(xx, X(a), X(b));
  MUL(yy, Y(a), Y(b));
  MUL(zz, Z(a), Z(b));
  fpn_cross(l->degree, xy, a, b, products, 0, 1);
  fpn_cross(l->degree, yz, a, b, products, 1, 2);
  fpn_cross(l->degree, xz, a, b, products, 0, 2);
  fp_reduce(xz, xz, l->degree);
  times_b(l, xz, xz, 3);
  times_b(l, zz, zz, 3);
  TIMES(xx, xx, 3); // [3]
  ADD(s, yy, zz);   // [3]
  SUB(yy, yy, zz);  // [3]

  MUL(X(out), xy, yy);
  MUL(t, yz, xz);
  SUB(X(out), X(out), t);
  MUL(Y(out), s, yy);
  MUL(t, xx, xz);
  ADD(Y(out), Y(out), t);
  MUL(Z(out), yz, s);
  MUL(t, xx, xy);
  ADD(Z(out), Z(out), t);
}

// With e = 3b z^2:  X = 2xy (y^2 - 3e),  Y = (y^2 + 3e)^2 - 12 e^2,  Z = 8 y^3 z.
// The tangent is (e - y^2, 3x^2, -2yz), and is left out if `line` is NULL.
static void double_along(const law *l, fp *out, fp *line, const fp *a) {
  coordinate yy, e, yz, xy, t;
  SQUARE(yy, Y(a));
  SQUARE(e, Z(a));
  ADD(yz, Y(a), Z(a));
  SQUARE(yz, yz);
  SUB(yz, yz, yy);
  SUB(yz, yz, e); // twice yz [3]
  times_b(l, e, e, 3);
  if (line != NULL) {
    SUB(X(line), e, yy);
    SQUARE(t, X(a));
    TIMES(Y(line), t, 3);
    TIMES(Z(line), yz, -1);
  }
  MUL(xy, X(a), Y(a));
  ADD(xy, xy, xy); // [2]
  TIMES(t, yy, 4); // [4]
  MUL(Z(out), t, yz);

  TIMES(t, e, 3); // [6]
  SUB(yz, yy, t); // [7]
  MUL(X(out), xy, yz);
  ADD(t, yy, t); // [7]
  SQUARE(t, t);
  SQUARE(e, e);
  fp_scale(e, e, 12, l->degree);
  SUB(Y(out), t, e);
}

static void twice(const law *l, fp *out, const fp *a) { double_along(l, out, NULL, a); }

void curve_tangent_step(fp line[6], fp t[6]) { double_along(&g2_law, t, line, t); }

void curve_chord_step(fp line[6], fp t[6], const fp q[6]) {
  const law *l = &g2_law;
  coordinate product;
  MUL(product, Y(q), Z(t));
  SUB(Y(line), product, Y(t)); // the difference in y
  MUL(product, X(q), Z(t));
  SUB(Z(line), X(t), product); // minus the difference in x
  MUL(X(line), Y(line), X(q));
  MUL(product, Z(line), Y(q));
  ADD(X(line), X(line), product);
  TIMES(X(line), X(line), -1);
  add(l, t, t, q);
}

static void negate_if(const law *l, fp *a, fp_word choice) {
  fp_negate_if(Y(a), choice, l->degree);
}

static void g1_endomorphism(const law *l, fp *out, const fp *a) {
  fp_mul(X(out), X(a), &cube_root_of_one);
  fp_negate(Y(out), Y(a), 1);
  fp_copy(Z(out), Z(a), 1);
}

// Frobenius's map, by way of the untwisted point (x / w^2, y / w^3), multiplies G2 by p = -z.
static void g2_endomorphism(const law *l, fp *out, const fp *a) {
  for (size_t at = 0; at < l->width; at += 2) {
    fp2_conjugate(&out[at], &a[at]);
  }
  fp2_mul(X(out), X(out), frobenius_factors[1]);
  fp_negate(Y(out), Y(out), 2);
  fp2_mul(Z(out), Z(out), frobenius_factors[3]);
}

static fp_word is_identity(const law *l, const fp *a) { return fp_is_zero(Z(a), l->degree); }

static void load(const law *l, fp *out, const fp_stored *in, size_t count) {
  fp_load(out, in, l->stored_width, count);
  const fp_word at_infinity = fp_is_zero(Y(out), l->degree);
  fp_move_if(Y(out), fp_one, at_infinity, l->degree);
  fp_clear(Z(out), l->degree);
  fp_move_if(Z(out), fp_one, ~at_infinity, l->degree);
}

static void store(const law *l, fp_stored *out, fp *in, size_t count, arena scratch) {
  const size_t vectors = DIVIDE_UP(count, FP_LANES), degree = l->degree;
  fp *z = ARENA_ARRAY(&scratch, fp, vectors * degree);
  fp *inverses = ARENA_ARRAY(&scratch, fp, vectors * degree);
  for (size_t v = 0; v < vectors; v++) {
    // The identity trades its Y and Z, so as not to spoil the inversion, and comes out as (0, 0).
    fp *point = &in[v * l->width];
    const fp_word at_infinity = is_identity(l, point);
    fp_copy(&z[v * degree], Z(point), degree);
    fp_move_if(&z[v * degree], Y(point), at_infinity, degree);
    fp_move_if(Y(point), Z(point), at_infinity, degree);
  }
  fpn_invert_all(degree, inverses, z, vectors);
  for (size_t v = 0; v < vectors; v++) {
    fp *point = &in[v * l->width];
    MUL(X(point), X(point), &inverses[v * degree]);
    MUL(Y(point), Y(point), &inverses[v * degree]);
    fp_store(&out[v * FP_LANES * l->stored_width], point, l->stored_width, count - (v * FP_LANES));
  }
}

// x^3 + b z^3 [3]
static void right_side(const law *l, fp *out, const fp *x, const fp *z) {
  coordinate t;
  SQUARE(t, z);
  MUL(t, t, z);
  times_b(l, t, t, 1);
  SQUARE(out, x);
  MUL(out, out, x);
  ADD(out, out, t);
}

static fp_word is_on_curve(const law *l, const fp *a, arena scratch) {
  (void)scratch;
  coordinate left, right;
  right_side(l, right, X(a), Z(a));
  SQUARE(left, Y(a));
  MUL(left, left, Z(a));
  SUB(left, left, right);
  return fp_is_zero(left, l->degree);
}

// An encoding has a coordinate's coefficients highest first.
static void reverse_coefficients(const law *l, fp_stored out[4], const fp_stored *in) {
  for (size_t i = 0; i < l->stored_width; i++) {
    out[i ^ (l->degree - 1)] = in[i];
  }
}

// The lanes in which y, of magnitude 1, has a larger encoding than -y.
static fp_word is_larger(const law *l, const fp *y) {
  fp_word larger = fp_is_above_half(y);
  if (l->degree == 2) {
    larger = (larger & fp_is_zero(&y[1], 1)) | fp_is_above_half(&y[1]);
  }
  return larger;
}

void curve_write(const law *l, uint8_t *out, const fp_stored *in, encoding_form as) {
  fp_stored reversed[4];
  fp point[4];
  reverse_coefficients(l, reversed, in);
  fp_encode(out, reversed, as == ENCODING_COMPACT ? l->degree : l->stored_width);
  fp_load(point, in, l->stored_width, 1);
  out[0] |= (uint8_t)(AT_INFINITY & fp_is_zero(Y(point), l->degree)[0]);
  if (as == ENCODING_COMPACT) {
    out[0] |= (uint8_t)(COMPRESSED | (LARGER_Y & is_larger(l, Y(point))[0]));
  }
}

static fp_word has_flag(fp_word flags, int flag) { return fp_lanes_negative(-(flags & flag)); }

static fp_word parse(const law *l, fp_stored *out, const encoding *in, size_t count,
                     arena scratch) {
  (void)scratch;
  fp_word is_valid = {0}, flags = {0}, is_compact = {0};
  bool any_is_compact = false;
  for (size_t lane = 0; lane < count; lane++) {
    const bool compact = in[lane].form == ENCODING_COMPACT;
    uint8_t bytes[4 * FP_BYTES] = {0};
    fp_stored reversed[4];
    memcpy(bytes, in[lane].bytes, (compact ? l->degree : l->stored_width) * FP_BYTES);
    flags[lane] = bytes[0] & FLAGS;
    bytes[0] &= (uint8_t)~FLAGS;
    is_valid[lane] = (int32_t)fp_decode(reversed, bytes, l->stored_width);
    reverse_coefficients(l, &out[lane * l->stored_width], reversed);
    is_compact[lane] = -(int32_t)compact;
    any_is_compact |= compact;
  }
  const fp_word at_infinity = has_flag(flags, AT_INFINITY), larger = has_flag(flags, LARGER_Y);
  const fp_word needs_y = is_compact & ~at_infinity;
  fp point[4];
  fp_load(point, out, l->stored_width, count);
  if (any_is_compact) {
    coordinate y;
    right_side(l, y, X(point), fp_one);
    fpn_sqrt(l->degree, y, y);
    fp_negate_if(y, is_larger(l, y) ^ larger, l->degree);
    fp_move_if(Y(point), y, needs_y, l->degree);
    fp_store(out, point, l->stored_width, count);
  }
  // `load` takes every y = 0 for the identity, so that must be what was meant.
  const fp_word has_no_y = fp_is_zero(Y(point), l->degree);
  return is_valid & ~(has_flag(flags, COMPRESSED) ^ is_compact) & (needs_y | ~larger) &
         ~(has_no_y ^ at_infinity) & (~at_infinity | fp_is_zero(X(point), l->degree));
}

#define CURVE_LAW(d, map)                                                                          \
  {.degree = (d),                                                                                  \
   .width = (size_t)3 * (d),                                                                       \
   .stored_width = (size_t)2 * (d),                                                                \
   .pieces = (size_t)2 * (d),                                                                      \
   .add = add,                                                                                     \
   .twice = twice,                                                                                 \
   .negate_if = negate_if,                                                                         \
   .endomorphism = (map),                                                                          \
   .is_identity = is_identity,                                                                     \
   .load = load,                                                                                   \
   .store = store,                                                                                 \
   .parse = parse,                                                                                 \
   .is_on_curve = is_on_curve}

const law g1_law = CURVE_LAW(1, g1_endomorphism);
const law g2_law = CURVE_LAW(2, g2_endomorphism);
