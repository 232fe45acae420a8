// Inputs and outputs are lists of numbers (bignum/signed_vartime.h), in which a form is three. The
// first input names the group: its discriminant, or for the maps the list of groups/classgroup/
// orders.h. An output starts with a form_fault, and has nothing more unless that is FORM_OK.
#include "schemes/cl/forms.h"

#include "groups/classgroup/compose.h"
#include "groups/classgroup/easy.h"
#include "groups/classgroup/encoding.h"
#include "groups/classgroup/powers.h"

enum { GROUP, OPERANDS, BYTES };

typedef struct {
  orders orders; // without a suborder, only `maximal` is set
  const class_group *group;
  const uint32_t *operands;
  const uint8_t *bytes;
  form *result;
  uint32_t *out;
  arena scratch;
} call;

// Sets the result, or the output after the fault.
typedef form_fault step(call *c);

NEVER_INLINE static status run(chunk *work, step *compute, bool has_suborder) {
  const uint32_t *cursor = chunk_input(work, GROUP);
  uint32_t *out = chunk_output(work);
  call c = {.operands = chunk_input(work, OPERANDS),
            .bytes = chunk_input(work, BYTES),
            .out = out + 1,
            .scratch = work->scratch};
  if (has_suborder) {
    orders_read(&c.orders, &cursor);
  } else {
    c.orders.maximal = class_group_of(z_read(&cursor));
  }
  c.group = has_suborder ? &c.orders.suborder : &c.orders.maximal;
  c.result = forms_take(c.group, &c.scratch, 1);
  c.result->a_count = 0;
  out[0] = compute(&c);
  if (out[0] == FORM_OK && c.result->a_count > 0) {
    form_write(&c.out, c.result);
  }
  return STATUS_OK;
}

#define RETURN_IF_FAULT(check)                                                                     \
  do {                                                                                             \
    const form_fault fault_ = (check);                                                             \
    if (fault_ != FORM_OK) {                                                                       \
      return fault_;                                                                               \
    }                                                                                              \
  } while (0)

static form_fault read_form(form *out, call *c, const class_group *group) {
  const coefficients x = coefficients_read(&c->operands);
  RETURN_IF_FAULT(form_check_vartime(group, x, c->scratch));
  form_reduce_vartime(out, x, c->scratch);
  return FORM_OK;
}

// () -> the bound on the class number; the bytes of a plain form, a compressed one and a comb
static form_fault describe(call *c) {
  z_write(&c->out, class_number_bound(&c->scratch, c->group));
  z_write(&c->out, Z_OF((uint32_t)form_encoded_bytes(c->group, false)));
  z_write(&c->out, Z_OF((uint32_t)form_encoded_bytes(c->group, true)));
  z_write(&c->out, Z_OF((uint32_t)(FORM_COMB_SIZE * c->group->form_bytes)));
  return FORM_OK;
}

// (a form that need not be reduced)
static form_fault reduce(call *c) {
  const coefficients x = coefficients_read(&c->operands);
  const form_fault fault = form_check_vartime(c->group, x, c->scratch);
  RETURN_IF_FAULT(fault == FORM_NOT_REDUCED ? FORM_OK : fault);
  form_reduce_vartime(c->result, x, c->scratch);
  return FORM_OK;
}

// (count, then that many forms, each with its exponent) -> the product of the powers
static form_fault multi_power(call *c) {
  const size_t count = natural_word(z_read(&c->operands).abs, 0);
  form *bases = forms_take(c->group, &c->scratch, count);
  zint *exponents = ARENA_ARRAY(&c->scratch, zint, count);
  for (size_t i = 0; i < count; i++) {
    RETURN_IF_FAULT(read_form(form_at(c->group, bases, i), c, c->group));
    exponents[i] = z_read(&c->operands);
  }
  form_multi_power_vartime(c->result, c->group, bases, exponents, count, c->scratch);
  return FORM_OK;
}

// (prime) -> its form, or nothing if it has none
static form_fault prime_form(call *c) {
  form_of_prime_vartime(c->result, c->group, z_read(&c->operands), c->scratch);
  return FORM_OK;
}

// (form) -> its compressed bytes
static form_fault compress(call *c) {
  form *x = forms_take(c->group, &c->scratch, 1);
  RETURN_IF_FAULT(read_form(x, c, c->group));
  form_encode((uint8_t *)c->out, c->group, x, true, c->scratch);
  return FORM_OK;
}

// (nothing; compressed bytes) -> their form, or nothing if they are not one
static form_fault decompress(call *c) {
  if (!form_decode(c->result, c->group, c->bytes, true, c->scratch)) {
    c->result->a_count = 0;
  }
  return FORM_OK;
}

// (1 for the maximal order or else 0, a form of it) -> 1 if it passes for a square, or else 0
static form_fault test_square(call *c) {
  const class_group *group = z_is_one(z_read(&c->operands)) ? &c->orders.maximal : c->group;
  form *x = forms_take(group, &c->scratch, 1);
  RETURN_IF_FAULT(read_form(x, c, group));
  z_write(&c->out, Z_OF(form_passes_for_square(&c->orders, group, x, c->scratch)));
  return FORM_OK;
}

// (a form of the suborder)
static form_fault to_maximal(call *c) {
  form *x = forms_take(c->group, &c->scratch, 1);
  RETURN_IF_FAULT(read_form(x, c, c->group));
  form_to_maximal_vartime(c->result, &c->orders, x, c->scratch);
  return FORM_OK;
}

// (a form of the maximal order)
static form_fault to_suborder(call *c) {
  form *x = forms_take(&c->orders.maximal, &c->scratch, 1);
  RETURN_IF_FAULT(read_form(x, c, &c->orders.maximal));
  form_to_suborder_vartime(c->result, &c->orders, x, c->scratch);
  return FORM_OK;
}

// (m) -> that power of the easy subgroup's generator
static form_fault easy_power(call *c) {
  easy_power_vartime(c->result, &c->orders, z_read(&c->operands), c->scratch);
  return FORM_OK;
}

#define OPERATION(name, has_suborder)                                                              \
  static status run_##name(chunk *work) { return run(work, name, has_suborder); }

OPERATION(describe, false)
OPERATION(reduce, false)
OPERATION(multi_power, false)
OPERATION(prime_form, false)
OPERATION(compress, false)
OPERATION(decompress, false)
OPERATION(test_square, true)
OPERATION(to_maximal, true)
OPERATION(to_suborder, true)
OPERATION(easy_power, true)

const operation form_operations[] = {
    {"describe", 1, run_describe, DETERMINISTIC},
    {"reduce", 1, run_reduce, DETERMINISTIC},
    {"multi_power", 1, run_multi_power, DETERMINISTIC},
    {"prime_form", 1, run_prime_form, DETERMINISTIC},
    {"compress", 1, run_compress, DETERMINISTIC},
    {"decompress", 1, run_decompress, DETERMINISTIC},
    {"test_square", 1, run_test_square, DETERMINISTIC},
    {"to_maximal", 1, run_to_maximal, DETERMINISTIC},
    {"to_suborder", 1, run_to_suborder, DETERMINISTIC},
    {"easy_power", 1, run_easy_power, DETERMINISTIC},
    {0},
};
