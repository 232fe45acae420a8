// The class group of a negative discriminant: binary quadratic forms a x^2 + b xy + c y^2 with
// b^2 - 4ac equal to it, one reduced form to a class. Nothing in this folder is constant-time.
// `out` may be an input.
#pragma once

#include "bignum/signed_vartime.h"

typedef struct {
  // Negative, and 0 or 1 modulo 4. The scratch has room for one of up to 24,576 bits.
  zint discriminant;
  size_t form_bytes;
} class_group;

// Any form, as numbers that live elsewhere.
typedef struct {
  zint a, b, c;
} coefficients;

// A reduced, primitive form, in `form_bytes` bytes. It holds no pointer, so it can be copied.
typedef struct {
  uint32_t a_count, b_count, c_count;
  bool is_b_negative;
  uint32_t words[];
} form;

// ts/classgroup/forms.ts has a message for each, in this order.
typedef enum {
  FORM_OK,
  FORM_WRONG_DISCRIMINANT,
  FORM_NOT_POSITIVE,
  FORM_NOT_PRIMITIVE,
  FORM_NOT_REDUCED,
} form_fault;

class_group class_group_of(zint discriminant);

// A number above the class number h, which is at most ln|D| * sqrt|D| / pi for |D| > 4.
zint class_number_bound(arena *from, const class_group *group);

static inline form *form_at(const class_group *group, const form *list, size_t index) {
  return (form *)((uint8_t *)list + (index * group->form_bytes));
}

static inline form *forms_take(const class_group *group, arena *from, size_t count) {
  return arena_take(from, count * group->form_bytes);
}

static inline void form_copy(form *out, const class_group *group, const form *x) {
  __builtin_memmove(out, x, group->form_bytes);
}

static inline coefficients form_open(const form *x) {
  uint32_t *words = (uint32_t *)x->words;
  return (coefficients){
      .a = {{words, x->a_count}, false},
      .b = {{words + x->a_count, x->b_count}, x->is_b_negative},
      .c = {{words + x->a_count + x->b_count, x->c_count}, false},
  };
}

static inline bool form_is_identity(const form *x) { return z_is_one(form_open(x).a); }

bool form_equals(const form *x, const form *y);

// Three numbers of a list (z_read).
coefficients coefficients_read(const uint32_t **cursor);
void form_write(uint32_t **cursor, const form *x);

// Checks that three numbers are a reduced, primitive form of the group, and gives the first fault.
form_fault form_check_vartime(const class_group *group, coefficients x, arena scratch);

// Checks that a and b belong to a reduced, primitive form of the group. If so, `out` is that form.
form_fault form_accept_vartime(form *out, const class_group *group, zint a, zint b, arena scratch);

// Reduces a quadratic form, by Gauss's algorithm. The form must be valid in every other way.
void form_reduce_vartime(form *out, coefficients x, arena scratch);

// Finds the reduced form in a class, given the a and b of a valid form of it.
void form_complete_vartime(form *out, const class_group *group, zint a, zint b, arena scratch);

void form_identity(form *out, const class_group *group, arena scratch);
void form_invert(form *out, const class_group *group, const form *x);

// Finds the class of the prime form (prime, b, c) with 0 <= b <= prime. False if there is no such
// primitive form; for a number that is not prime it may be false even if there is.
bool form_of_prime_vartime(form *out, const class_group *group, zint prime, arena scratch);
