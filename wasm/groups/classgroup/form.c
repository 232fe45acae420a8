#include "groups/classgroup/form.h"

#include "groups/classgroup/quadratic.h"

class_group class_group_of(zint discriminant) {
  // In a reduced form |b| <= a <= sqrt(|D| / 3) and ac <= |D| / 3.
  const size_t words = (3 * DIVIDE_UP(discriminant.abs.count, 2)) + 1;
  const size_t bytes = sizeof(form) + (words * sizeof(uint32_t));
  return (class_group){discriminant, DIVIDE_UP(bytes, ARENA_ALIGNMENT) * ARENA_ALIGNMENT};
}

zint class_number_bound(arena *from, const class_group *group) {
  // ln 2 / pi < 0.2207
  const zint root = z_add(from, z_square_root(from, group->discriminant), Z_OF(1));
  const zint scaled = z_mul(from, root, Z_OF(2207 * (uint32_t)z_bits(group->discriminant)));
  return z_negate(z_quotient(from, z_negate(scaled), Z_OF(10000)));
}

bool form_equals(const form *x, const form *y) {
  return z_equals(form_open(x).a, form_open(y).a) && z_equals(form_open(x).b, form_open(y).b);
}

coefficients coefficients_read(const uint32_t **cursor) {
  const zint a = z_read(cursor);
  const zint b = z_read(cursor);
  return (coefficients){a, b, z_read(cursor)};
}

void form_write(uint32_t **cursor, const form *x) {
  z_write(cursor, form_open(x).a);
  z_write(cursor, form_open(x).b);
  z_write(cursor, form_open(x).c);
}

// -a < b <= a
static bool is_normal(coefficients x) {
  const int order = z_compare_abs(x.b, x.a);
  return order < 0 || (order == 0 && !x.b.negative);
}

// a <= c, and b >= 0 if they are equal
static bool is_ordered(coefficients x) {
  const int order = z_compare_abs(x.a, x.c);
  return order < 0 || (order == 0 && !x.b.negative);
}

static void store(form *out, coefficients x) {
  *out = (form){(uint32_t)x.a.abs.count, (uint32_t)x.b.abs.count, (uint32_t)x.c.abs.count,
                x.b.negative};
  z_keep(out->words, x.a);
  z_keep(out->words + out->a_count, x.b);
  z_keep(out->words + out->a_count + out->b_count, x.c);
}

// Checks that a positive form of the right discriminant is primitive and reduced.
static form_fault shape_fault(coefficients x, arena scratch) {
  const zint shared = z_gcd(&scratch, x.a, x.b);
  if (!z_is_one(shared) && !z_is_one(z_gcd(&scratch, x.c, shared))) {
    return FORM_NOT_PRIMITIVE;
  }
  return is_normal(x) && is_ordered(x) ? FORM_OK : FORM_NOT_REDUCED;
}

form_fault form_check_vartime(const class_group *group, coefficients x, arena scratch) {
  const zint minus_4a = z_negate(z_shift_left(&scratch, x.a, 2));
  if (!z_equals(z_dot(&scratch, x.b, x.b, minus_4a, x.c), group->discriminant)) {
    return FORM_WRONG_DISCRIMINANT;
  }
  return x.a.negative ? FORM_NOT_POSITIVE : shape_fault(x, scratch);
}

// (b^2 - D) / 4a
static z_division last_coefficient(arena *from, const class_group *group, zint a, zint b) {
  const zint numerator = z_sub(from, z_mul(from, b, b), group->discriminant);
  return z_divide(from, numerator, z_shift_left(from, a, 2));
}

form_fault form_accept_vartime(form *out, const class_group *group, zint a, zint b, arena scratch) {
  if (a.negative || z_is_zero(a)) {
    return FORM_NOT_POSITIVE;
  }
  const z_division c = last_coefficient(&scratch, group, a, b);
  const coefficients x = {a, b, c.quotient};
  const form_fault fault =
      z_is_zero(c.remainder) ? shape_fault(x, scratch) : FORM_WRONG_DISCRIMINANT;
  if (fault == FORM_OK) {
    store(out, x);
  }
  return fault;
}

// Gauss's algorithm. No coefficient ever outgrows the largest at the start.
void form_reduce_vartime(form *out, coefficients x, arena scratch) {
  const size_t count = MAX(MAX(x.a.abs.count, x.b.abs.count), x.c.abs.count);
  x.a = z_keep(ARENA_ARRAY(&scratch, uint32_t, count), x.a);
  x.b = z_keep(ARENA_ARRAY(&scratch, uint32_t, count), x.b);
  x.c = z_keep(ARENA_ARRAY(&scratch, uint32_t, count), x.c);
  for (;;) {
    if (!is_normal(x)) {
      // Substitutes x + ky for x, where a - b = 2ak + rest.
      arena turn = scratch;
      const z_division k = z_divide(&turn, z_sub(&turn, x.a, x.b), z_shift_left(&turn, x.a, 1));
      const zint b = z_sub(&turn, x.a, k.remainder);
      const zint mean = z_shift_right(&turn, z_add(&turn, x.b, b), 1);
      x.c = z_keep(x.c.abs.words, z_add(&turn, x.c, z_mul(&turn, k.quotient, mean)));
      x.b = z_keep(x.b.abs.words, b);
    }
    if (is_ordered(x)) {
      store(out, x);
      return;
    }
    x = (coefficients){x.c, z_negate(x.b), x.a};
  }
}

void form_complete_vartime(form *out, const class_group *group, zint a, zint b, arena scratch) {
  const z_division c = last_coefficient(&scratch, group, a, b);
  CHECK(z_is_zero(c.remainder));
  form_reduce_vartime(out, (coefficients){a, b, c.quotient}, scratch);
}

void form_identity(form *out, const class_group *group, arena scratch) {
  form_complete_vartime(out, group, Z_OF(1), Z_OF(z_is_odd(group->discriminant)), scratch);
}

void form_invert(form *out, const class_group *group, const form *x) {
  coefficients inverse = form_open(x);
  inverse.b = z_negate(inverse.b);
  // Where (a, -b, c) is not reduced, the form is its own inverse.
  const bool is_reduced = is_normal(inverse) && is_ordered(inverse);
  form_copy(out, group, x);
  if (is_reduced) {
    out->is_b_negative = inverse.b.negative;
  }
}

bool form_of_prime_vartime(form *out, const class_group *group, zint prime, arena scratch) {
  const zint discriminant = group->discriminant;
  // b^2 = D modulo 4 * prime. For 2, the only even prime, b^2 is 0, 1 or 4.
  zint b = z_is_odd(prime) ? square_root_mod_vartime(&scratch, discriminant, prime)
                           : z_square_root(&scratch, z_mod(&scratch, discriminant, Z_OF(8)));
  if (z_is_odd(b) != z_is_odd(discriminant)) {
    b = z_sub(&scratch, prime, b);
  }
  const z_division c = last_coefficient(&scratch, group, prime, b);
  const coefficients x = {prime, b, c.quotient};
  if (!z_is_zero(c.remainder) || shape_fault(x, scratch) == FORM_NOT_PRIMITIVE) {
    return false;
  }
  form_reduce_vartime(out, x, scratch);
  return true;
}
