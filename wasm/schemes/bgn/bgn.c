// Boneh-Goh-Nissim (BGN), with one multiplication, in groups of prime order (Freeman; Attrapadung
// et al.). A fresh ciphertext is exponential ElGamal twice, with generators P of G1 and Q of G2.
//
//   keys      secret s and t, public s * P and t * Q
//   encrypt   (R, S) = (a * P, a * sP + m * P) and (U, T) = (b * Q, b * tQ + m * Q)
//   multiply  (e(R, U), e(R, T), e(S, U), e(S, T)), with R and S of one ciphertext, and U and T of
//             the other
//   unmask    S - s * R = m * P, or of a product st * C0 - s * C1 - t * C2 + C3 = m * e(P, Q)
//
// It is IND-CPA secure if the decisional Diffie-Hellman problem is hard in both G1 and G2 (SXDH).
// Everything here is constant-time, except for whether a plaintext or a weight is below 2^64.
#include "schemes/bgn/bgn.h"

#include <string.h>

#include "groups/pairing/bls12_381.h"
#include "groups/pairing/pairing.h"
#include "groups/scalars.h"
#include "schemes/bgn/sections.h"

// The inputs of every operation of a public key. Tables and keys have an entry for each section.
// IS_PRODUCT is present, whatever it holds, exactly when the ciphertexts are products.
enum { BASE_TABLES, KEY, KEY_TABLES, IS_PRODUCT, LEFT, RIGHT };

enum { PRODUCT_WIDTH = 4, MASKS = PRODUCT_WIDTH - 1 };

static const group *const G1 = &bls12_381_g1, *const G2 = &bls12_381_g2, *const GT = &bls12_381_gt;

static bool is_on_products(const chunk *work) { return chunk_input(work, IS_PRODUCT) != NULL; }

// Part of an input, or nothing if that is absent.
static buffer input_from(const chunk *work, size_t position, size_t offset) {
  uint8_t *data = work->job->inputs[position].data;
  return (buffer){.data = data == NULL ? NULL : data + offset};
}

static size_t secret_offset(const section *s) {
  return s->previous == NULL ? 0 : G1->integer_words * sizeof(uint32_t);
}

// () -> the sizes of the tables of G1 and G2, of that of GT, of a key, of an element of GT and of
// an integer
static status set_up(chunk *work) {
  bls12_381_set_up(work->scratch);
  const uint32_t sizes[] = {G1->table_size + G2->table_size, GT->table_size,
                            G1->element_size + G2->element_size, GT->element_size,
                            G1->integer_words * sizeof(uint32_t)};
  memcpy(chunk_output(work), sizes, sizeof sizes);
  return STATUS_OK;
}

// (nothing, a key or nothing for the generators, nothing, whether for GT) -> their tables; an item
// is a section
static status build_tables(chunk *work) {
  const section *s = is_on_products(work) ? &product_section : &g1_section;
  s = work->first == 0 ? s : s->next;
  const section_offsets at = section_offsets_of(s);
  return section_run(work, s, "build_table", (uint8_t *)chunk_output(work) + at.table,
                     (buffer[JOB_MAX_INPUTS]){input_from(work, KEY, at.element)});
}

// () -> s and t
static status generate_secret(chunk *work) {
  random_stream stream = chunk_random(work, 0);
  G1->random_exponent(chunk_output(work), &stream);
  G2->random_exponent(scalars_at(G1, chunk_output(work), 1), &stream);
  return STATUS_OK;
}

// (base tables, s and t) -> sP and tQ in the compact form
static status derive_public(chunk *work) {
  for (const section *s = &g1_section; s != NULL; s = s->next) {
    const section_offsets at = section_offsets_of(s);
    const buffer inputs[JOB_MAX_INPUTS] = {input_from(work, BASE_TABLES, at.table),
                                           input_from(work, 1, secret_offset(s))};
    uint8_t *out = (uint8_t *)chunk_output(work) + at.encoding[ENCODING_COMPACT];
    RETURN_IF_FAILED(section_run(work, s, "derive_public", out, inputs));
  }
  return STATUS_OK;
}

// (sP, tQ, each in either form) -> the two as elements, then the two in the compact form
static status decode_public(chunk *work) {
  uint8_t *elements = chunk_output(work);
  uint8_t *compact = elements + G1->element_size + G2->element_size;
  for (const section *s = &g1_section; s != NULL; s = s->next) {
    const group *g = s->scheme.group;
    const section_offsets at = section_offsets_of(s);
    element *both = elements_take(g, &work->scratch, 2);
    const buffer inputs[JOB_MAX_INPUTS] = {work->job->inputs[s->previous != NULL]};
    RETURN_IF_FAILED(section_run(work, s, "decode_public", both, inputs));
    memcpy(elements + at.element, both, g->element_size);
    memcpy(compact + at.encoding[ENCODING_COMPACT], element_at(g, both, 1),
           g->encoded_bytes[ENCODING_COMPACT]);
  }
  return STATUS_OK;
}

// (sP and tQ) -> the key of products: -e(sP, tQ), e(sP, Q) and e(P, tQ)
static status pair_key(chunk *work) {
  const element *in_g1 = chunk_input(work, 0), *in_g2 = element_at(G1, in_g1, 1);
  element *p = elements_take(G1, &work->scratch, MASKS);
  element *q = elements_take(G2, &work->scratch, MASKS);
  for (size_t i = 0; i < MASKS; i++) {
    memcpy(element_at(G1, p, i), i == 2 ? G1->generator : in_g1, G1->element_size);
    memcpy(element_at(G2, q, i), i == 1 ? G2->generator : in_g2, G2->element_size);
  }
  G1->negate(p, p, 1, work->scratch);
  pairing_miller_loop(chunk_output(work), p, q, MASKS, 1, work->scratch);
  pairing_final_exponentiation(chunk_output(work), chunk_output(work), MASKS, work->scratch);
  return STATUS_OK;
}

typedef enum { CIPHERTEXTS, INTEGERS, FORM } operand;

// What an operation of tuple.c or elgamal.c takes and gives.
typedef struct {
  operand operands[2];
  bool is_under_key;
  bool is_total; // one ciphertext for each chunk
} signature;

static buffer operand_for(chunk *work, const section *s, operand kind, size_t input) {
  if (kind == CIPHERTEXTS && chunk_input(work, input) != NULL) {
    return (buffer){.data = section_slots(work, s, input)};
  }
  return input_from(work, input,
                    kind == INTEGERS ? work->first * G1->integer_words * sizeof(uint32_t) : 0);
}

// Leaves the job to the operation of the same name, section by section. Those of elgamal.c have
// their inputs in the same places as here, with twisted ElGamal's table in that of IS_PRODUCT.
static status by_sections(chunk *work, signature takes) {
  const operation *own = work->job->operation;
  const size_t count = takes.is_total ? 1 : work->count;
  for (const section *s = is_on_products(work) ? &product_section : &g1_section; s; s = s->next) {
    const section_offsets at = section_offsets_of(s);
    buffer inputs[JOB_MAX_INPUTS] = {0};
    if (takes.is_under_key) {
      inputs[0] = input_from(work, BASE_TABLES, at.table);
      inputs[1] = input_from(work, KEY, at.element);
      inputs[2] = input_from(work, KEY_TABLES, at.table);
    }
    for (size_t i = 0; i < 2; i++) {
      inputs[(takes.is_under_key ? LEFT : 0) + i] =
          operand_for(work, s, takes.operands[i], LEFT + i);
    }
    void *slots = section_slots_take(work, s, count);
    RETURN_IF_FAILED(section_run(work, s, own->name, slots, inputs));
    section_slots_write(work, s, takes.is_total ? work->first / own->grain : work->first, slots,
                        count);
  }
  return STATUS_OK;
}

static status recode(chunk *work) {
  return by_sections(work, (signature){.operands = {CIPHERTEXTS, FORM}});
}

// Adds, subtracts or negates, according to the job's name.
static status combine(chunk *work) {
  return by_sections(work, (signature){.operands = {CIPHERTEXTS, CIPHERTEXTS}});
}

static status scale(chunk *work) {
  return by_sections(work, (signature){.operands = {CIPHERTEXTS, INTEGERS}});
}

static status total(chunk *work) {
  return by_sections(work, (signature){{CIPHERTEXTS, INTEGERS}, .is_total = true});
}

static status encrypt(chunk *work) {
  return by_sections(work, (signature){{INTEGERS}, .is_under_key = true});
}

static status change_fresh(chunk *work) {
  return by_sections(work, (signature){{CIPHERTEXTS, INTEGERS}, .is_under_key = true});
}

static void write_product(const chunk *work, size_t index, element *parts) {
  const chunk as_tuple = {.job = work->job, .subject = &product_section.scheme};
  tuples_write(&as_tuple, index, (tuples){GT, 1, parts}, ENCODING_WORKING);
}

// (..., one ciphertext, one plaintext) -> ciphertext. A product gains m * e(P, Q) in its last part.
static status add_plain(chunk *work) {
  if (!is_on_products(work)) {
    return change_fresh(work);
  }
  tuples c;
  RETURN_IF_FAILED(section_read(&c, work, &product_section, LEFT, 1));
  const integers m =
      integers_measure(chunk_input(work, RIGHT), GT->integer_words, 1, GT->order_bits);
  const fixed_sum sum = {tuples_part(c, MASKS),
                         {{chunk_input(work, BASE_TABLES), m.words, m.bits}}};
  GT->multiply_fixed(tuples_part(c, MASKS), &sum, 1, work->scratch);
  write_product(work, 0, c.parts);
  return STATUS_OK;
}

// (..., one ciphertext) -> ciphertext. A uniform product of zero has any first three parts, and the
// last that cancels them, which the key of products gives.
static status rerandomize(chunk *work) {
  if (!is_on_products(work)) {
    return change_fresh(work);
  }
  tuples c;
  RETURN_IF_FAILED(section_read(&c, work, &product_section, LEFT, 1));
  const integers k = {scalars_take(GT, &work->scratch, MASKS), GT->integer_words, GT->order_bits};
  element *zero = elements_take(GT, &work->scratch, PRODUCT_WIDTH);
  fixed_sum sums[MASKS];
  random_stream stream = chunk_random(work, 0);
  for (size_t i = 0; i < MASKS; i++) {
    GT->random_exponent(scalars_at(GT, k.words, i), &stream);
    sums[i] = (fixed_sum){.terms = {{chunk_input(work, BASE_TABLES), integer_at(k, i), k.bits}}};
  }
  GT->multiply_fixed(zero, sums, MASKS, work->scratch);
  GT->dot(element_at(GT, zero, MASKS), chunk_input(work, KEY), k, MASKS, work->scratch);
  GT->add(c.parts, c.parts, zero, PRODUCT_WIDTH, work->scratch);
  write_product(work, 0, c.parts);
  return STATUS_OK;
}

// The Miller loops of the sum of the chunk's products. Both halves of each operand are checked,
// though only one is used. Without RIGHT there is one item, and its factor is (0, Q), which stands
// for 1.
static status miller_loops(element *out, chunk *work) {
  const size_t operands = chunk_input(work, RIGHT) == NULL ? 1 : 2;
  tuples in_g1[2], in_g2[2];
  RETURN_IF_FAILED(section_read(in_g1, work, &g1_section, LEFT, operands));
  RETURN_IF_FAILED(section_read(in_g2, work, g1_section.next, LEFT, operands));
  const tuples left = in_g1[0], right = in_g2[operands - 1];
  if (operands == 1) {
    memset(tuples_part(right, 0), 0, G2->element_size);
    memcpy(tuples_part(right, 1), G2->generator, G2->element_size);
  }
  element *p = elements_take(G1, &work->scratch, PRODUCT_WIDTH * work->count);
  element *q = elements_take(G2, &work->scratch, PRODUCT_WIDTH * work->count);
  for (size_t n = 0; n < PRODUCT_WIDTH * work->count; n++) {
    const size_t item = n / PRODUCT_WIDTH, part = n % PRODUCT_WIDTH;
    memcpy(element_at(G1, p, n), element_at(G1, tuples_part(left, part / 2), item),
           G1->element_size);
    memcpy(element_at(G2, q, n), element_at(G2, tuples_part(right, part % 2), item),
           G2->element_size);
  }
  pairing_miller_loop(out, p, q, PRODUCT_WIDTH, work->count, work->scratch);
  return STATUS_OK;
}

// (..., fresh ciphertexts, fresh ciphertexts or nothing for ones) -> products. Its grain is 1.
static status multiply(chunk *work) {
  element *parts = elements_take(GT, &work->scratch, PRODUCT_WIDTH);
  RETURN_IF_FAILED(miller_loops(parts, work));
  pairing_final_exponentiation(parts, parts, PRODUCT_WIDTH, work->scratch);
  write_product(work, work->first, parts);
  return STATUS_OK;
}

// (..., fresh ciphertexts, fresh ciphertexts) -> for each chunk, the Miller loops of their products
static status start_products(chunk *work) {
  const size_t index = work->first / work->job->operation->grain;
  return miller_loops(element_at(GT, chunk_output(work), index * PRODUCT_WIDTH), work);
}

// (what start_products gave) -> the one product that is the sum of them all
static status finish_products(chunk *work) {
  const buffer loops = work->job->inputs[0];
  element *parts = elements_take(GT, &work->scratch, PRODUCT_WIDTH);
  memcpy(parts, loops.data, PRODUCT_WIDTH * GT->element_size);
  for (size_t at = PRODUCT_WIDTH; at < loops.length / GT->element_size; at += PRODUCT_WIDTH) {
    GT->add(parts, parts, element_at(GT, loops.data, at), PRODUCT_WIDTH, work->scratch);
  }
  pairing_final_exponentiation(parts, parts, PRODUCT_WIDTH, work->scratch);
  write_product(work, 0, parts);
  return STATUS_OK;
}

// The chunk's place in an output of points, each a form byte and an encoding padded to the working
// size.
static uint8_t *point_slots(const chunk *work, const group *g) {
  return (uint8_t *)chunk_output(work) + (work->first * (1 + g->encoded_bytes[ENCODING_WORKING]));
}

// (s and t, fresh ciphertexts, form) -> m * P for each
static status unmask(chunk *work) {
  tuples unused;
  RETURN_IF_FAILED(section_read(&unused, work, g1_section.next, 1, 1));
  const buffer inputs[JOB_MAX_INPUTS] = {
      work->job->inputs[0], {.data = section_slots(work, &g1_section, 1)}, work->job->inputs[2]};
  return section_run(work, &g1_section, "unmask", point_slots(work, G1), inputs);
}

// (s and t, products, form) -> m * e(P, Q) for each. Its grain is 1.
static status unmask_product(chunk *work) {
  const uint32_t *s = chunk_input(work, 0), *t = scalars_at(GT, s, 1);
  const encoding_form as = *(const uint8_t *)chunk_input(work, 2);
  tuples c;
  RETURN_IF_FAILED(section_read(&c, work, &product_section, 1, 1));
  const integers k = {scalars_take(GT, &work->scratch, PRODUCT_WIDTH), GT->integer_words,
                      GT->order_bits};
  uint32_t *last = scalars_at(GT, k.words, MASKS);
  GT->multiply_scalars(scalars_at(GT, k.words, 0), s, t, work->scratch);
  scalars_subtract(scalars_at(GT, k.words, 1), GT, last, s, work->scratch);
  scalars_subtract(scalars_at(GT, k.words, 2), GT, last, t, work->scratch);
  *last = 1;
  GT->dot(c.parts, c.parts, k, PRODUCT_WIDTH, work->scratch);
  uint8_t *slot = point_slots(work, GT);
  slot[0] = (uint8_t)as;
  GT->encode(slot + 1, c.parts, as);
  return STATUS_OK;
}

const operation bgn_operations[] = {
    {"set_up", 1, set_up, DETERMINISTIC},
    {"build_tables", 1, build_tables, DETERMINISTIC},
    {"generate_secret", 1, generate_secret, RANDOM},
    {"derive_public", 1, derive_public, DETERMINISTIC},
    {"decode_public", 1, decode_public, DETERMINISTIC},
    {"pair_key", 1, pair_key, DETERMINISTIC},
    {"recode", 1, recode, DETERMINISTIC},
    {"add", 1, combine, DETERMINISTIC},
    {"subtract", 1, combine, DETERMINISTIC},
    {"negate", 1, combine, DETERMINISTIC},
    {"scale", 1, scale, DETERMINISTIC},
    {"sum", 16, total, DETERMINISTIC},
    {"dot", 4, total, DETERMINISTIC},
    {"encrypt", 4, encrypt, RANDOM},
    {"spend_zero", 16, change_fresh, DETERMINISTIC},
    {"add_plain", 1, add_plain, DETERMINISTIC},
    {"rerandomize", 1, rerandomize, RANDOM},
    {"multiply", 1, multiply, DETERMINISTIC},
    {"start_products", 4, start_products, DETERMINISTIC},
    {"finish_products", 1, finish_products, DETERMINISTIC},
    {"unmask", 4, unmask, DETERMINISTIC},
    {"unmask_product", 1, unmask_product, DETERMINISTIC},
    {0},
};
