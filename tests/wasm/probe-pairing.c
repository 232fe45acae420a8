// Like probe.c, for wasm/groups/pairing. Residues and elements come and go in their encodings.
#include "exports/module.h"
#include "groups/pairing/bls12_381.h"
#include "groups/pairing/pairing.h"
#include "groups/pairing/tower.h"
#include "groups/pairing/walks.h"

static uint32_t word_in(const chunk *work, size_t input) {
  return *(const uint32_t *)chunk_input(work, input);
}

enum { WIDTH = 12, RESIDUES = WIDTH * FP_LANES };

static fp *read_lanes(chunk *work, size_t input) {
  fp_stored *stored = ARENA_ARRAY(&work->scratch, fp_stored, RESIDUES);
  fp *value = ARENA_ARRAY(&work->scratch, fp, WIDTH);
  fp_decode(stored, chunk_input(work, input), RESIDUES);
  fp_load(value, stored, WIDTH, FP_LANES);
  return value;
}

static void write_lanes(chunk *work, const fp *value) {
  fp_stored *stored = ARENA_ARRAY(&work->scratch, fp_stored, RESIDUES);
  fp_store(stored, value, WIDTH, FP_LANES);
  fp_encode(chunk_output(work), stored, RESIDUES);
}

enum {
  MUL,
  INVERT,
  SQRT,
  MUL_2,
  SQUARE_2,
  SQRT_2,
  MUL_6,
  INVERT_6,
  MUL_12,
  SQUARE_12,
  INVERT_12,
  FROBENIUS,
  LINE
};

// (action, twelve residues a for each lane, the same b) -> a, changed as far as the action's field
// goes
static status tower(chunk *work) {
  fp *a = read_lanes(work, 1);
  const fp *b = read_lanes(work, 2);
  switch (word_in(work, 0)) {
  case MUL: fp_mul(a, a, b); break;
  case INVERT: fp_invert(a, a); break;
  case SQRT: fpn_sqrt(1, a, a); break;
  case MUL_2: fp2_mul(a, a, b); break;
  case SQUARE_2: fp2_square(a, a); break;
  case SQRT_2: fpn_sqrt(2, a, a); break;
  case MUL_6: fp6_mul(a, a, b); break;
  case INVERT_6: fp6_invert(a, a); break;
  case MUL_12: fp12_mul(a, a, b); break;
  case SQUARE_12: fp12_square(a, a); break;
  case INVERT_12: fp12_invert(a, a); break;
  case FROBENIUS: fp12_frobenius(a, a); break;
  case LINE: fp12_mul_by_line(a, b); break;
  default: fp12_cyclotomic_square(a, a);
  }
  write_lanes(work, a);
  return STATUS_OK;
}

// (the limbs of three a and three b) -> their dot, the product of two of each in Fp2, the square of
// a in Fp2, and a reduced; for limbs that no load would give
static status limbs(chunk *work) {
  fp in[2 * FP_MAX_TERMS];
  fp *out = ARENA_ARRAY(&work->scratch, fp, WIDTH);
  fp_broadcast(in, chunk_input(work, 0), (size_t)2 * FP_MAX_TERMS);
  fp_clear(out, WIDTH);
  fp_dot(&out[0], in, &in[FP_MAX_TERMS], FP_MAX_TERMS);
  fp2_mul(&out[1], in, &in[FP_MAX_TERMS]);
  fp2_square(&out[3], in);
  fp_reduce(&out[5], in, 1);
  write_lanes(work, out);
  return STATUS_OK;
}

// The elements of an input of encodings in one form, or NULL if one is refused.
static element *read_elements(chunk *work, const group *g, size_t input, encoding_form as,
                              size_t *count) {
  const buffer bytes = work->job->inputs[input];
  *count = bytes.length / g->encoded_bytes[as];
  element *out = elements_take(g, &work->scratch, *count);
  encoding *in = ARENA_ARRAY(&work->scratch, encoding, *count);
  for (size_t i = 0; i < *count; i++) {
    in[i] = (encoding){(const uint8_t *)bytes.data + (i * g->encoded_bytes[as]), as};
  }
  work->failed = g->decode(out, in, *count, work->scratch);
  return work->failed == *count ? out : NULL;
}

static void write_elements(const chunk *work, const group *g, const element *in, encoding_form as) {
  const buffer out = work->job->output;
  for (size_t i = 0; i < out.length / g->encoded_bytes[as]; i++) {
    g->encode((uint8_t *)out.data + (i * g->encoded_bytes[as]), element_at(g, in, i), as);
  }
}

enum { COMPRESS, DECOMPRESS, NEGATE, ADD, SUM, MULTIPLY, DOT };

// (group, action, elements, elements or integers, room for a table) -> elements. The last action is
// in[i] + k[i] * the generator.
static status in_group(chunk *work) {
  const group *g = (const group *[]){&bls12_381_g1, &bls12_381_g2, &bls12_381_gt}[word_in(work, 0)];
  const uint32_t action = word_in(work, 1);
  size_t count = 0;
  element *a =
      read_elements(work, g, 2, action == DECOMPRESS ? ENCODING_COMPACT : ENCODING_WORKING, &count);
  if (a == NULL) {
    return STATUS_INVALID_ARGUMENT;
  }
  const integers k = action < MULTIPLY ? (integers){0}
                                       : integers_measure(chunk_input(work, 3), g->integer_words,
                                                          count, g->order_bits);
  const element *b = action == ADD ? read_elements(work, g, 3, ENCODING_WORKING, &count) : NULL;
  fixed_sum *sums = ARENA_ARRAY(&work->scratch, fixed_sum, count);
  void *table = work->job->inputs[4].data;
  switch (action) {
  case COMPRESS:
  case DECOMPRESS: break;
  case NEGATE: g->negate(a, a, count, work->scratch); break;
  case ADD: g->add(a, a, b, count, work->scratch); break;
  case SUM: g->sum_vartime(a, a, count, work->scratch); break;
  case MULTIPLY: g->multiply(a, a, k, count, work->scratch); break;
  case DOT: g->dot(a, a, k, count, work->scratch); break;
  default:
    g->build_table(table, g->generator, work->scratch);
    for (size_t i = 0; i < count; i++) {
      sums[i] = (fixed_sum){element_at(g, a, i), {{table, integer_at(k, i), k.bits}}};
    }
    g->multiply_fixed(a, sums, count, work->scratch);
  }
  write_elements(work, g, a, action == COMPRESS ? ENCODING_COMPACT : ENCODING_WORKING);
  return STATUS_OK;
}

// (points of G1, points of G2, terms) -> sums of that many pairings
static status pair(chunk *work) {
  size_t count = 0;
  const element *p = read_elements(work, &bls12_381_g1, 0, ENCODING_WORKING, &count);
  const element *q = read_elements(work, &bls12_381_g2, 1, ENCODING_WORKING, &count);
  count /= word_in(work, 2);
  element *out = elements_take(&bls12_381_gt, &work->scratch, count);
  pairing_miller_loop(out, p, q, count, word_in(work, 2), work->scratch);
  pairing_final_exponentiation(out, out, count, work->scratch);
  write_elements(work, &bls12_381_gt, out, ENCODING_WORKING);
  return STATUS_OK;
}

// (step and centre, reach, room for the step's multiples) -> WALK_MAX_HASHES hashes
static status walk(chunk *work) {
  size_t count = 0;
  const element *step = read_elements(work, pairing_walk.group, 0, ENCODING_WORKING, &count);
  void *step_multiples = work->job->inputs[2].data;
  pairing_walk.build_step_multiples(step_multiples, step, work->scratch);
  pairing_walk.hash_vartime(chunk_output(work), element_at(pairing_walk.group, step, 1),
                            step_multiples, word_in(work, 1), work->scratch);
  return STATUS_OK;
}

static const operation probe_operations[] = {
    {"tower", 1, tower, DETERMINISTIC},    {"limbs", 1, limbs, DETERMINISTIC},
    {"group", 1, in_group, DETERMINISTIC}, {"pair", 1, pair, DETERMINISTIC},
    {"walk", 1, walk, DETERMINISTIC},      {0},
};

const module_definition this_module = {
    .operation_lists = {pairing_walk_operations, probe_operations}};
