#include "groups/classgroup/easy.h"

#include "groups/classgroup/quadratic.h"

// With e = gcd(t, M) and d = M / e, the form of 1 + t sqrt(K) is (d^2, d w, ...), where w is the
// odd inverse of t / e modulo d, or for M = 2^k twice the inverse.
static void form_of_number(form *out, const orders *o, zint t, arena scratch) {
  arena *from = &scratch;
  const z_relation e = z_bezout(from, t, o->modulus);
  const zint d = z_quotient(from, o->modulus, e.remainder);
  zint w = e.cofactor;
  if (orders_are_binary(o)) {
    w = z_shift_left(from, w, 1);
  } else if (!z_is_odd(w)) {
    w = z_add(from, w, d);
  }
  const zint a = z_mul(from, d, d), b = z_mul(from, d, w);
  form_complete_vartime(out, &o->suborder, a, b, scratch);
}

// The t of x, if x is in F. Its image is then the principal form in the order M times larger, whose
// discriminant is K, or 4K for 2^k. So a is the norm of some (r + y sqrt(K or 4K)) / 2, which
// Cornacchia's algorithm finds: r is the first remainder of 2a and b that is not above 2 sqrt(a).
// The remainder before it is larger by a factor of about sqrt|K|, so the bound need not be exact.
static zint number_of_form(arena *from, const orders *o, const form *x) {
  const coefficients image = form_descend(from, o, x, o->modulus);
  const zint twice_a = z_shift_left(from, image.a, 1);
  const z_relation root = z_partial_euclid(from, image.b, twice_a, (z_bits(image.a) / 2) + 2).last;
  const zint r = orders_are_binary(o) ? z_shift_right(from, root.remainder, 1) : root.remainder;
  return z_divide_mod(from, z_negate(root.cofactor), r, o->modulus);
}

void easy_power_vartime(form *out, const orders *o, zint m, arena scratch) {
  arena *from = &scratch;
  const quadratic_ring ring = {z_mod(from, o->maximal.discriminant, o->modulus), o->modulus};
  zint t;
  if (z_is_zero(ring.d)) { // the binomial expansion ends after its second term
    t = z_mul_mod(from, m, o->generator, o->modulus);
  } else {
    const quadratic power =
        quadratic_power_vartime(from, ring, (quadratic){Z_OF(1), o->generator}, m);
    t = z_divide_mod(from, power.v, power.u, o->modulus);
  }
  form_of_number(out, o, t, scratch);
}

// What one turn of the search below hands to the next.
typedef struct {
  quadratic rest, base;
  zint place, logarithm;
} digit_search;

static digit_search keep_search(uint32_t *room, size_t count, digit_search s) {
  return (digit_search){
      .rest = {z_keep(room, s.rest.u), z_keep(room + count, s.rest.v)},
      .base = {z_keep(room + (2 * count), s.base.u), z_keep(room + (3 * count), s.base.v)},
      .place = z_keep(room + (4 * count), s.place),
      .logarithm = z_keep(room + (5 * count), s.logarithm),
  };
}

// The Pohlig-Hellman method modulo one prime power, from the lowest digit up. Once `place`
// divides the t of both the rest and the base, multiplying adds them modulo prime * place. So a
// digit is a quotient, and a turn takes two powers no longer than the prime.
static zint logarithm_modulo(arena *from, const orders *o, const modulus_factor *factor, zint t) {
  const zint prime = factor->prime, power = factor->power;
  const quadratic_ring ring = {z_mod(from, o->maximal.discriminant, power), power};
  uint32_t *room = ARENA_ARRAY(from, uint32_t, 6 * power.abs.count);
  digit_search s = {
      .rest = {Z_OF(1), z_mod(from, t, power)},
      .base = {Z_OF(1), z_mod(from, o->generator, power)},
      .place = Z_OF(1),
      .logarithm = Z_OF(0),
  };
  for (;;) {
    arena turn = *from;
    const zint above = z_mul_mod(&turn, z_quotient(&turn, s.rest.v, s.place), s.base.u, prime);
    const zint below = z_mul_mod(&turn, z_quotient(&turn, s.base.v, s.place), s.rest.u, prime);
    const zint digit = z_divide_mod(&turn, above, below, prime);
    s.logarithm = z_add(&turn, s.logarithm, z_mul(&turn, digit, s.place));
    s.place = z_mul(&turn, s.place, prime);
    if (z_equals(s.place, power)) {
      return z_keep(room, s.logarithm);
    }
    const quadratic found = quadratic_power_vartime(&turn, ring, s.base, z_negate(digit));
    s.rest = quadratic_mul(&turn, ring, s.rest, found);
    s.base = quadratic_power_vartime(&turn, ring, s.base, prime);
    s = keep_search(room, power.abs.count, s);
  }
}

bool easy_logarithm_vartime(natural out, const orders *o, const form *x, arena scratch) {
  arena *from = &scratch;
  form *expected = forms_take(&o->suborder, from, 1);
  const zint t = form_is_identity(x) ? Z_OF(0) : number_of_form(from, o, x);
  form_of_number(expected, o, t, scratch);
  if (!form_equals(x, expected)) {
    return false;
  }
  // The Chinese remainder theorem joins the logarithms modulo the prime powers.
  zint m = Z_OF(0);
  for (const modulus_factor *factor = o->factors; factor < o->factors + o->factor_count; factor++) {
    m = z_add(from, m, z_mul(from, factor->coefficient, logarithm_modulo(from, o, factor, t)));
  }
  natural_copy(out, z_mod(from, m, o->modulus).abs);
  return true;
}
