// A module for the tests alone, which opens up what the real ones keep inside. It is built with
// BLINDSUM_CHECKED, so a breach of a limb bound traps. Numbers are little-endian.
#include "dlog/operations.h"
#include "exports/module.h"
#include "groups/curve/field.h"
#include "groups/curve/fixed_base.h"
#include "groups/curve/scalar.h"

enum {
  ADD,
  SUB,
  MUL,
  SQUARE,
  SCALE,
  CARRY,
  INVERT,
  MOVE_IF,
  PRODUCT_1_4,
  PRODUCT_2_2,
  SUM_OF_7,
  INVERT_VARTIME
};

// CARRY, the PRODUCTs and SUM_OF_7 take each argument to the largest magnitude that the contract
// allows.
#define APPLY(action, out, a, b, choice)                                                           \
  switch (action) {                                                                                \
  case ADD: field_add(out, a, b); break;                                                           \
  case SUB: field_sub(out, a, b); break;                                                           \
  case MUL: field_mul(out, a, b); break;                                                           \
  case SQUARE: field_add(a, a, a), field_square(out, a); break;                                    \
  case SCALE: field_scale(out, a, MAX_SCALE_FACTOR); break;                                        \
  case CARRY:                                                                                      \
    field_add(b, b, b), field_add(b, b, b), field_add(a, a, b), field_carry(out, a);               \
    break;                                                                                         \
  case INVERT: field_invert(out, a); break;                                                        \
  case INVERT_VARTIME: field_invert_by(out, a, invert_modulo_prime_vartime); break;                \
  case MOVE_IF: *(out) = *(a), field_move_if(out, b, choice); break;                               \
  case PRODUCT_1_4: field_add(b, b, b), field_add(b, b, b), field_mul(out, a, b); break;           \
  case PRODUCT_2_2: field_add(a, a, a), field_add(b, b, b), field_mul(out, a, b); break;           \
  default:                                                                                         \
    *(out) = *(a);                                                                                 \
    for (int i = 1; i < MAX_MAGNITUDE; i++) {                                                      \
      field_add(out, out, a);                                                                      \
    }                                                                                              \
  }

typedef struct {
  u256 serial[4], vector[4];
  uint64_t serial_low[4], vector_low[4];           // of (2a)^2 - 2b, whatever the action
  uint32_t serial_words[4][4], vector_words[4][4]; // the low four of a
  uint32_t serial_parity[4], vector_parity[4];     // of 2b
} field_results;

static void apply_both(field_results *out, uint32_t action, fe a[4], fe b[4], fe4 *a4, fe4 *b4) {
  static const mask ODD_LANES[4] = {0, ~(mask)0, 0, ~(mask)0};
  for (size_t lane = 0; lane < 4; lane++) {
    fe result, twice;
    field_add(&result, &a[lane], &a[lane]), field_add(&twice, &b[lane], &b[lane]);
    field_square_sub_low_vartime(&out->serial_low[lane], &result, &twice);
    field_low_bits_vartime(&out->serial_words[lane], &out->serial_parity[lane], &a[lane], &twice);
    APPLY(action, &result, &a[lane], &b[lane], &ODD_LANES[lane])
    fe_store(&out->serial[lane], &result);
  }
  fe4 result, twice;
  field_add(&result, a4, a4), field_add(&twice, b4, b4);
  field_square_sub_low_vartime(out->vector_low, &result, &twice);
  field_low_bits_vartime(out->vector_words, out->vector_parity, a4, &twice);
  APPLY(action, &result, a4, b4, ODD_LANES)
  fe4_store(out->vector, &result);
}

// (action, four a, four b) -> field_results
static status field(chunk *work) {
  const u256 *a = chunk_input(work, 1);
  const u256 *b = chunk_input(work, 2);
  const u256 *as[4] = {a, a + 1, a + 2, a + 3};
  const u256 *bs[4] = {b, b + 1, b + 2, b + 3};
  fe a1[4], b1[4];
  fe4 a4, b4;
  for (size_t lane = 0; lane < 4; lane++) {
    fe_load(&a1[lane], &as[lane]);
    fe_load(&b1[lane], &bs[lane]);
  }
  fe4_load(&a4, as);
  fe4_load(&b4, bs);
  apply_both(chunk_output(work), *(const uint32_t *)chunk_input(work, 0), a1, b1, &a4, &b4);
  return STATUS_OK;
}

typedef struct {
  int32_t serial[4][FE_LIMBS];
  int32_t vector[4][FE4_LIMBS];
} raw_limbs;

static void set_limbs(fe serial[4], fe4 *vector, const raw_limbs *in) {
  for (size_t lane = 0; lane < 4; lane++) {
    memcpy(serial[lane].limbs, in->serial[lane], sizeof in->serial[lane]);
    SET_MAGNITUDE(&serial[lane], 1);
    for (size_t k = 0; k < FE4_LIMBS; k++) {
      vector->pairs[k / 2][(2 * lane) + (k % 2)] = (int16_t)in->vector[lane][k];
    }
  }
  SET_MAGNITUDE(vector, 1);
}

// (action, raw_limbs a, raw_limbs b) -> field_results; for limbs that no load would give
static status field_limbs(chunk *work) {
  fe a1[4], b1[4];
  fe4 a4 = {0}, b4 = {0};
  set_limbs(a1, &a4, chunk_input(work, 1));
  set_limbs(b1, &b4, chunk_input(work, 2));
  apply_both(chunk_output(work), *(const uint32_t *)chunk_input(work, 0), a1, b1, &a4, &b4);
  return STATUS_OK;
}

// (512 bits, a, b) -> the 512 bits reduced, a + b, a * b, and any two halves of a
static status scalars(chunk *work) {
  u256 *out = chunk_output(work);
  scalar_reduce(&out[0], chunk_input(work, 0));
  scalar_add(&out[1], chunk_input(work, 1), chunk_input(work, 2));
  scalar_mul(&out[2], chunk_input(work, 1), chunk_input(work, 2));
#if CURVE_HAS_GLV
  scalar_glv_split(&out[3], chunk_input(work, 1));
#endif
  return STATUS_OK;
}

// (P, pairs of integers a and b) -> a * P + b * G for each
static status fixed(chunk *work) {
  fixed_table *tables = ARENA_ARRAY(&work->scratch, fixed_table, 2);
  CURVE_GROUP.build_table(&tables[0], chunk_input(work, 0), work->scratch);
  CURVE_GROUP.build_table(&tables[1], CURVE_GROUP.generator, work->scratch);
  fixed_sum *sums = ARENA_ARRAY(&work->scratch, fixed_sum, work->count);
  const uint32_t *k = chunk_input(work, 1);
  for (size_t i = 0; i < work->count; i++, k += (size_t)2 * INTEGER_WORDS) {
    sums[i] = (fixed_sum){.terms = {{&tables[0], k, 256}, {&tables[1], k + INTEGER_WORDS, 256}}};
  }
  CURVE_GROUP.multiply_fixed(chunk_output(work), sums, work->count, work->scratch);
  return STATUS_OK;
}

// (encodings, their form, k) -> k times each, in that form
static status multiply(chunk *work) {
  const group *g = &CURVE_GROUP;
  const encoding_form as = *(const uint32_t *)chunk_input(work, 1);
  const size_t size = g->encoded_bytes[as];
  encoding *in = ARENA_ARRAY(&work->scratch, encoding, work->count);
  element *decoded = elements_take(g, &work->scratch, work->count);
  for (size_t i = 0; i < work->count; i++) {
    in[i] = (encoding){(const uint8_t *)chunk_input(work, 0) + (i * size), as};
  }
  work->failed = g->decode(decoded, in, work->count, work->scratch);
  if (work->failed < work->count) {
    return STATUS_INVALID_CIPHERTEXT;
  }
  g->multiply(decoded, decoded, (integers){chunk_input(work, 2), 0, ORDER_BITS}, work->count,
              work->scratch);
  for (size_t i = 0; i < work->count; i++) {
    g->encode((uint8_t *)chunk_output(work) + (i * size), element_at(g, decoded, i), as);
  }
  return STATUS_OK;
}

// (points, digits, width) -> the sum of digit * point
static status window(chunk *work) {
  CURVE_GROUP.window_sum_vartime(chunk_output(work), chunk_input(work, 0), chunk_input(work, 1),
                                 work->job->inputs[1].length / sizeof(int16_t),
                                 *(const uint32_t *)chunk_input(work, 2), work->scratch);
  return STATUS_OK;
}

// (step, centre, reach) -> WALK_MAX_HASHES hashes
static status walk(chunk *work) {
  void *step_multiples = arena_take(&work->scratch, CURVE_WALK.step_multiples_size);
  CURVE_WALK.build_step_multiples(step_multiples, chunk_input(work, 0), work->scratch);
  CURVE_WALK.hash_vartime(chunk_output(work), chunk_input(work, 1), step_multiples,
                          *(const uint32_t *)chunk_input(work, 2), work->scratch);
  return STATUS_OK;
}

// (seed, item) -> the first two blocks of its stream
static status stream(chunk *work) {
  random_stream from = {chunk_input(work, 0), *(const uint32_t *)chunk_input(work, 1), 0};
  uint32_t *out = chunk_output(work);
  random_block(out, &from);
  random_block(out + RANDOM_BLOCK_WORDS, &from);
  return STATUS_OK;
}

static const operation probe_operations[] = {
    {"field", 1, field, DETERMINISTIC},
    {"field_limbs", 1, field_limbs, DETERMINISTIC},
    {"scalars", 1, scalars, DETERMINISTIC},
    {"fixed", 64, fixed, DETERMINISTIC},
    {"window", 1, window, DETERMINISTIC},
    {"walk", 1, walk, DETERMINISTIC},
    {"multiply", 64, multiply, DETERMINISTIC},
    {"stream", 1, stream, DETERMINISTIC},
    {0},
};

const module_definition this_module = {
    .subject = &CURVE_WALK,
    .operation_lists = {probe_operations, dlog_operations},
};
