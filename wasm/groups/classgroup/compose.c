#include "groups/classgroup/compose.h"

// With s = (b1 + b2) / 2, m = (b2 - b1) / 2, g = gcd(a1, a2, s), v1 = a1 / g and v2 = a2 / g, the
// product of two forms is F = (v1 v2, b2 + 2 v2 k, ...) for a k that makes both of
//
//   p = (v2 r + m y) / v1    and    q = (s r + g c2 y) / v1
//
// whole whenever r = v1 x + k y. Then F(x, y) = r p + y q.
typedef struct {
  zint v1, v2, s, m, g_c2, b1, k;
  bool is_square; // then m = 0 and v1 = v2, so p = r
} product;

// Euclid's algorithm on v1 and k gives pairs (r, y) in which r falls as y grows. Where the two
// terms of F balance, two pairs in a row are a basis in which F is all but reduced.
static void reduce_product(form *out, const product *f, arena scratch) {
  arena *from = &scratch;
  const size_t weight = (2 * z_bits(f->v1)) + z_bits(f->g_c2);
  const size_t stop_bits = (weight - MIN(weight, z_bits(f->v2))) / 4;
  const z_relations pairs = z_partial_euclid(from, f->k, f->v1, stop_bits);
  const zint r = pairs.last.remainder, y = pairs.last.cofactor;
  // The second pair takes the sign that gives the basis determinant 1: r y2 - r2 y = v1.
  const zint r2 = z_signed(pairs.previous.remainder.abs, !y.negative);
  const zint y2 = z_abs(pairs.previous.cofactor);

  const zint minus_one = z_negate(Z_OF(1));
  const zint p = f->is_square ? r : z_dot_over(from, f->v2, r, f->m, y, f->v1);
  const zint q = z_dot_over(from, f->s, r, f->g_c2, y, f->v1);
  // That determinant makes p y2 - p2 y = v2 and q y2 - q2 y = s.
  const zint p2 = f->is_square ? r2 : z_dot_over(from, p, y2, minus_one, f->v2, y);
  const zint q2 = z_dot_over(from, q, y2, minus_one, f->s, y);

  const coefficients nearly_reduced = {
      .a = z_dot(from, r, p, y, q),
      .b = z_sub(from, z_shift_left(from, z_dot(from, r2, p, y2, q), 1), f->b1),
      .c = z_dot(from, r2, p2, y2, q2),
  };
  form_reduce_vartime(out, nearly_reduced, scratch);
}

static void compose(form *out, coefficients x, coefficients y, arena scratch) {
  arena *from = &scratch;
  const bool is_x_first = z_compare_abs(x.a, y.a) >= 0;
  const coefficients f1 = is_x_first ? x : y, f2 = is_x_first ? y : x;
  product f = {.v1 = f1.a, .v2 = f2.a, .g_c2 = f2.c, .b1 = f1.b};
  f.s = z_shift_right(from, z_add(from, f1.b, f2.b), 1);
  f.m = z_sub(from, f2.b, f.s);

  // d = gcd(a1, a2) = u a2 modulo a1, and g = v s + w d. Then k = -(w u m + v c2).
  const z_relation d = z_bezout(from, f2.a, f1.a);
  zint minus_k = z_mul(from, d.cofactor, f.m);
  const z_relation g =
      z_is_one(d.remainder) ? d : z_bezout(from, z_mod(from, f.s, d.remainder), d.remainder);
  if (!z_equals(g.remainder, d.remainder)) { // otherwise v = 0 and w = 1
    const zint w = z_dot_over(from, g.remainder, Z_OF(1), z_negate(g.cofactor), f.s, d.remainder);
    minus_k = z_dot(from, w, z_mod(from, minus_k, f1.a), g.cofactor, f2.c);
  }
  if (!z_is_one(g.remainder)) {
    f.v1 = z_quotient(from, f1.a, g.remainder);
    f.v2 = z_quotient(from, f2.a, g.remainder);
    f.g_c2 = z_mul(from, g.remainder, f2.c);
  }
  f.k = z_mod(from, z_negate(minus_k), f.v1);
  reduce_product(out, &f, scratch);
}

void form_compose_vartime(form *out, const form *x, const form *y, arena scratch) {
  compose(out, form_open(x), form_open(y), scratch);
}

void form_divide_vartime(form *out, const form *x, const form *y, arena scratch) {
  coefficients inverse = form_open(y);
  inverse.b = z_negate(inverse.b);
  compose(out, form_open(x), inverse, scratch);
}

void form_square_vartime(form *out, const form *x, arena scratch) {
  arena *from = &scratch;
  const coefficients f1 = form_open(x);
  // g = gcd(a, b) = v b modulo a, and k = -v c.
  const z_relation g = z_bezout(from, f1.b, f1.a);
  product f = {.s = f1.b, .b1 = f1.b, .is_square = true};
  f.v1 = f.v2 = z_quotient(from, f1.a, g.remainder);
  f.g_c2 = z_is_one(g.remainder) ? f1.c : z_mul(from, g.remainder, f1.c);
  f.k = z_mul_mod(from, z_negate(g.cofactor), f1.c, f.v1);
  reduce_product(out, &f, scratch);
}
