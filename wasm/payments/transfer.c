#include "payments/transfer.h"

#include <string.h>

#include "bignum/natural.h"
#include "range/equation.h"

enum { V, R, REST_R, S };

// The points that the equations have beside the statement's.
enum { G = STATEMENT_POINTS, H, EXCESS, HANDLE_GAP, POINT_COUNT };

typedef struct {
  uint8_t witness, base;
} term;

// image = first + second, where only the leading equations have a second term.
enum { EQUATION_COUNT = 6, LONG_EQUATIONS = 2 };
static const struct {
  uint8_t image;
  term first, second;
} EQUATIONS[EQUATION_COUNT] = {
    {AMOUNT, {R, H}, {V, G}},
    {EXCESS, {REST_R, H}, {S, HANDLE_GAP}},
    {H, {S, SENDER_KEY}, {0}},
    {SENDER_HANDLE, {R, SENDER_KEY}, {0}},
    {RECEIVER_HANDLE, {R, RECEIVER_KEY}, {0}},
    {AUDITOR_HANDLE, {R, AUDITOR_KEY}, {0}},
};

static element *all_points(algebra *f, const element *generators, const element *statement) {
  const group *g = f->group;
  element *points = elements_take(g, &f->scratch, POINT_COUNT);
  memcpy(points, statement, STATEMENT_POINTS * g->element_size);
  memcpy(element_at(g, points, G), element_at(g, generators, AT_G), 2 * g->element_size);
  // (C + C' - B, D_sender - D), from the pairs (B, D) and (C, D_sender).
  element *pair = element_at(g, points, EXCESS);
  g->negate(pair, element_at(g, points, BALANCE), 2, f->scratch);
  g->add(pair, pair, element_at(g, points, AMOUNT), 2, f->scratch);
  g->add(pair, pair, element_at(g, points, REST), 1, f->scratch);
  return points;
}

// Writes each equation's terms with z in the place of the witnesses, less c times its image. For
// nonces and c = 0 those are the prover's commitments, and the verifier finds them again.
static void write_commitments(uint8_t *out, algebra f, const element *points,
                              const scalar z[WITNESS_COUNT], scalar c) {
  enum { IMAGES = EQUATION_COUNT, SECONDS = 2 * EQUATION_COUNT, COUNT = SECONDS + LONG_EQUATIONS };
  const group *g = f.group;
  element *products = elements_take(g, &f.scratch, COUNT);
  scalar *k = ARENA_ARRAY(&f.scratch, scalar, COUNT);
  for (size_t i = 0; i < COUNT; i++) {
    const size_t e = i % EQUATION_COUNT;
    const term own = i < IMAGES ? EQUATIONS[e].first : EQUATIONS[e].second;
    const bool is_image = i >= IMAGES && i < SECONDS;
    k[i] = is_image ? minus(&f, small(0), c) : z[own.witness];
    memcpy(element_at(g, products, i),
           element_at(g, points, is_image ? EQUATIONS[e].image : own.base), g->element_size);
  }
  g->multiply(products, products, as_integers(&f, k), COUNT, f.scratch);
  g->add(products, products, element_at(g, products, IMAGES), EQUATION_COUNT, f.scratch);
  g->add(products, products, element_at(g, products, SECONDS), LONG_EQUATIONS, f.scratch);
  for (size_t e = 0; e < EQUATION_COUNT; e++) {
    g->encode(&out[e * f.point_bytes], element_at(g, products, e), ENCODING_COMPACT);
  }
}

// The statement's transcript after the range proof and the commitments. Its first CHALLENGE_BYTES
// are the Fiat-Shamir challenge.
static transcript hash_commitments(algebra f, const element *points, const uint8_t *record,
                                   const scalar z[WITNESS_COUNT], scalar c) {
  const size_t range_bytes = range_proof_bytes(&f);
  const size_t length = range_bytes + (EQUATION_COUNT * f.point_bytes);
  uint8_t *message = arena_take(&f.scratch, length);
  memcpy(message, &record[transfer_statement_bytes(&f)], range_bytes);
  write_commitments(&message[range_bytes], f, points, z, c);
  transcript hashed = transcript_of(record, transfer_statement_bytes(&f));
  transcript_challenge(&f, &hashed, "transfer", message, length);
  return hashed;
}

static scalar read_challenge(const uint8_t in[CHALLENGE_BYTES]) {
  scalar c = {0};
  natural_from_bytes((natural){c.words, SCALAR_WORDS}, in, CHALLENGE_BYTES);
  return c;
}

status transfer_sign(chunk *work) {
  enum { GENERATORS, RECORD, WITNESSES };
  algebra f = algebra_of(work);
  const uint8_t *record = chunk_input(work, RECORD);
  element *statement = elements_take(f.group, &f.scratch, STATEMENT_POINTS);
  if (!point_list_decode(statement, &f, &record[SHA256_BYTES], STATEMENT_POINTS)) {
    return STATUS_INVALID_CIPHERTEXT;
  }
  const element *points = all_points(&f, chunk_input(work, GENERATORS), statement);

  random_stream stream = chunk_random(work, 0);
  scalar z[WITNESS_COUNT];
  for (size_t i = 0; i < WITNESS_COUNT; i++) {
    z[i] = uniform(&f, &stream);
  }
  uint8_t *out = chunk_output(work);
  memcpy(out, hash_commitments(f, points, record, z, small(0)).hash, CHALLENGE_BYTES);
  const scalar c = read_challenge(out);
  for (size_t i = 0; i < WITNESS_COUNT; i++) {
    z[i] = plus(&f, z[i], times(&f, c, input_scalar(&f, chunk_input(work, WITNESSES), i)));
  }
  scalar_list_encode(&out[CHALLENGE_BYTES], &f, z, WITNESS_COUNT);
  return STATUS_OK;
}

// Whether a record's sigma proof holds. `statement` has its points.
static bool is_signed(algebra f, const element *generators, const element *statement,
                      const uint8_t *record) {
  const uint8_t *proof = &record[transfer_statement_bytes(&f) + range_proof_bytes(&f)];
  scalar z[WITNESS_COUNT];
  if (!scalar_list_decode(z, &f, &proof[CHALLENGE_BYTES], WITNESS_COUNT)) {
    return false;
  }
  const element *points = all_points(&f, generators, statement);
  const transcript hashed = hash_commitments(f, points, record, z, read_challenge(proof));
  return memcmp(hashed.hash, proof, CHALLENGE_BYTES) == 0;
}

status transfer_weigh_vartime(chunk *work) {
  algebra f = algebra_of(work);
  const group *g = f.group;
  const size_t proof_at = transfer_statement_bytes(&f);
  const uint8_t *record = (const uint8_t *)chunk_input(work, 1) +
                          (work->first * (proof_at + range_proof_bytes(&f) + SIGMA_BYTES));
  const equation out = equation_of(work, RANGE_OWN_POINTS, GENERATOR_COUNT);
  element *points = elements_take(g, &f.scratch, STATEMENT_POINTS + RANGE_POINTS);
  random_stream stream = chunk_random(work, 0);

  *out.is_well_formed =
      point_list_decode(points, &f, &record[SHA256_BYTES], STATEMENT_POINTS + RANGE_POINTS) &&
      is_signed(f, chunk_input(work, 0), points, record) &&
      range_weigh_vartime(out.of_generators, out.of_points, f, transcript_of(record, proof_at),
                          &record[proof_at], uniform(&f, &stream));
  if (*out.is_well_formed) {
    // C, and then C', which the proof's points follow.
    memcpy(out.points, element_at(g, points, AMOUNT), g->element_size);
    memcpy(element_at(g, out.points, 1), element_at(g, points, REST),
           (1 + RANGE_POINTS) * g->element_size);
  }
  return STATUS_OK;
}
