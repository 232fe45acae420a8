#include "groups/classgroup/orders.h"

#include "groups/classgroup/compose.h"
#include "groups/classgroup/powers.h"

void orders_read(orders *out, const uint32_t **cursor) {
  out->maximal = class_group_of(z_read(cursor));
  out->suborder = class_group_of(z_read(cursor));
  out->conductor = z_read(cursor);
  out->modulus = z_read(cursor);
  out->generator = z_read(cursor);
  out->factor_count = natural_word(z_read(cursor).abs, 0);
  CHECK(out->factor_count <= ORDERS_MAX_PRIMES);
  for (modulus_factor *factor = out->factors; factor < out->factors + out->factor_count; factor++) {
    factor->prime = z_read(cursor);
    factor->power = z_read(cursor);
    factor->coefficient = z_read(cursor);
  }
}

static bool is_coprime_to_conductor(const orders *o, zint a, arena scratch) {
  for (size_t i = 0; i < o->factor_count; i++) {
    arena turn = scratch;
    if (z_is_zero(z_mod(&turn, a, o->factors[i].prime))) {
      return false;
    }
  }
  return true;
}

// A form of the same class whose a is coprime to the conductor: the value at (1, y) for the least y
// that will do. Modulo a prime that divides the discriminant a primitive form is a multiple of a
// square, so each prime rules out one residue of y at most.
static coefficients coprime_form(arena *from, const orders *o, const form *x) {
  const coefficients f = form_open(x);
  for (uint32_t y = 0;; y++) {
    arena turn = *from;
    const zint cy = z_mul(&turn, f.c, Z_OF(y));
    const zint half_way = z_add(&turn, f.b, cy);
    const zint a = z_add(&turn, f.a, z_mul(&turn, half_way, Z_OF(y)));
    if (is_coprime_to_conductor(o, a, turn)) {
      *from = turn;
      return (coefficients){a, z_add(from, half_way, cy), f.c};
    }
  }
}

bool form_passes_for_square(const orders *o, const class_group *group, const form *x,
                            arena scratch) {
  const zint value = coprime_form(&scratch, o, x).a;
  if (orders_are_binary(o)) {
    // The maximal order has the character of 8, and the suborder that of -4 too.
    const uint32_t residue = value.abs.words[0] % 8;
    return residue == 1 || (residue == 7 && group == &o->maximal);
  }
  for (size_t i = 0; i < o->factor_count; i++) {
    if (z_jacobi(value, o->factors[i].prime, scratch) != 1) {
      return false;
    }
  }
  return true;
}

// a stays, and b is divided by the index modulo 2a.
coefficients form_descend(arena *from, const orders *o, const form *x, zint index) {
  const coefficients f = coprime_form(from, o, x);
  if (z_is_odd(index)) {
    return (coefficients){.a = f.a,
                          .b = z_divide_mod(from, f.b, index, z_shift_left(from, f.a, 1))};
  }
  const zint half = z_divide_mod(from, z_shift_right(from, f.b, 1), index, f.a);
  return (coefficients){.a = f.a, .b = z_shift_left(from, half, 1)};
}

void form_to_maximal_vartime(form *out, const orders *o, const form *x, arena scratch) {
  const coefficients image = form_descend(&scratch, o, x, o->conductor);
  form_complete_vartime(out, &o->maximal, image.a, image.b, scratch);
}

void form_to_suborder_vartime(form *out, const orders *o, const form *x, arena scratch) {
  const class_group *group = &o->suborder;
  form *lift = forms_take(group, &scratch, 1);
  const coefficients f = coprime_form(&scratch, o, x);
  form_complete_vartime(lift, group, f.a, z_mul(&scratch, f.b, o->conductor), scratch);
  if (orders_are_binary(o) && f.a.abs.words[0] % 4 == 3) {
    // The kernel is twice as large as F, and this lift is in its half that holds no square. The
    // kernel's generator, (conductor^2, 2 conductor, ...), takes it to the other half.
    form *kernel = forms_take(group, &scratch, 1);
    const zint a = z_mul(&scratch, o->conductor, o->conductor);
    const zint b = z_shift_left(&scratch, o->conductor, 1);
    form_complete_vartime(kernel, group, a, b, scratch);
    form_compose_vartime(lift, lift, kernel, scratch);
  }
  form_power_vartime(out, group, lift, o->modulus, scratch);
}
