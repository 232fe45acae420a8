// Every zero-knowledge proof over a group is one sigma protocol, made non-interactive by the
// Fiat-Shamir transform. Schnorr proofs, Chaum-Pedersen (DLEQ) proofs and their disjunctions are
// cases of it. A relation says what it proves: several claims at once, each of the form
//
//   I know witnesses w, and one v among the claim's values, such that in each of its equations
//   image = w[i] * base + w[j] * G, with v * G added in the last.
//
// An image is a public combination of points. A claim has one branch for each value, and a branch
// holds a commitment A for each equation, a challenge c, and a response z for each witness:
//
//   A + c * (image - v * G) = z[i] * base + z[j] * G      (v counts in the last equation alone)
//
// The challenges of each claim add up to the hash, so all but one may be chosen in advance, and
// those branches be simulated: the OR proof of Cramer, Damgard and Schoenmakers (CDS).
//
// ts/proofs/sigma/relation.ts writes these structures, as 32-bit words. They are trusted.
#pragma once

#include "base/sha256.h"
#include "groups/scalars.h"
#include "schemes/tuple.h"

enum { NO_WITNESS = -1, MAX_EQUATIONS = 4 };

// Points are numbered: G, the other bases that all statements of a batch share, then a statement's
// own points, then the commitments of its proof.
typedef struct {
  uint32_t point;
  int32_t factor;
} summand;

typedef struct {
  uint32_t base;
  uint32_t witness;          // i, within the claim
  int32_t generator_witness; // j; NO_WITNESS in the last equation of a claim with several values
  uint32_t first_summand, summand_count; // the image
} equation;

typedef struct {
  uint32_t first_equation, equation_count;
  uint32_t first_branch, branch_count;
  uint32_t first_secret, witness_count; // the prover's secrets are the witnesses, then v
} claim;

typedef struct {
  uint32_t claim;
  uint32_t first_commitment; // a point's number
  uint32_t first_scalar;     // c, then each z
} branch;

typedef struct {
  uint32_t base_count;
  uint32_t own_count;   // points of a statement
  uint32_t point_count; // those and the commitments
  uint32_t scalar_count, secret_count, claim_count, branch_count;
  // Where each list starts, in bytes. `values` has a scalar for each branch, and `bases` elements.
  uint32_t claims, branches, equations, summands, values, bases;
} relation_header;

// A relation as the operations see it. A batch is a list of records, each of them
//
//   the hash of label, keys and context | own points | commitments | scalars
//
// with points in the compact form. The proof is the last two parts; the hash covers the first
// three.
typedef struct {
  const group *group;
  relation_header counts;
  const claim *claims;
  const branch *branches;
  const equation *equations;
  const summand *summands;
  const uint32_t *values;
  const element *bases;
  size_t hashed_bytes, record_bytes;
} relation;

// The relation that is the job's first input.
relation relation_open(const chunk *work);

// `point` is not one of the shared bases.
static inline uint8_t *record_point(const relation *r, const uint8_t *record, size_t point) {
  return (uint8_t *)record + SHA256_BYTES +
         ((point - r->counts.base_count) * r->group->encoded_bytes[ENCODING_COMPACT]);
}

static inline uint8_t *record_scalar(const relation *r, const uint8_t *record, size_t index) {
  return (uint8_t *)record + r->hashed_bytes + (index * scalars_encoded_bytes(r->group));
}

// The Fiat-Shamir challenge: the hash of the record, as a scalar.
void record_challenge(uint32_t *out, const relation *r, const uint8_t *record);
