// The prover treats every branch alike, so nothing shows which is the true one. With m the true
// value, it draws c and a nonce u for each witness, and commits to
//
//   A = u[i] * base + u[j] * G + c * (v - m) * G
//
// which the responses z = u + c * w satisfy. In the true branch c drops out of A, so it can be
// changed after hashing. Between the two steps a record holds each u in the place of its z.
#include "proofs/operations.h"
#include "proofs/products.h"
#include "proofs/relation.h"

// Both steps take the relation and the secrets of each record, and work on the records in place.
enum { SECRETS = 1, FIRST_TABLE };

static uint8_t *record_at(const chunk *work, const relation *r, size_t index) {
  return (uint8_t *)chunk_output(work) + (index * r->record_bytes);
}

// The claim's witnesses, then m.
static uint32_t *read_secrets(const chunk *work, const relation *r, size_t record,
                              const claim *about, arena *scratch) {
  const group *g = r->group;
  const size_t first = (record * r->counts.secret_count) + about->first_secret;
  uint32_t *secrets = scalars_take(g, scratch, about->witness_count + 1);
  for (size_t i = 0; i <= about->witness_count; i++) {
    scalars_from_integer(scalars_at(g, secrets, i), g,
                         scalars_at(g, chunk_input(work, SECRETS), first + i), *scratch);
  }
  return secrets;
}

// Draws one branch's scalars, and lists its commitments. Returns how many there are.
static size_t plan_branch(product *out, chunk *work, const relation *r, size_t offset) {
  const group *g = r->group;
  const size_t index = (work->first + offset) / r->counts.branch_count;
  const size_t number = (work->first + offset) % r->counts.branch_count;
  const branch *own = &r->branches[number];
  const claim *about = &r->claims[own->claim];
  const uint8_t *record = record_at(work, r, index);

  random_stream stream = chunk_random(work, offset);
  uint32_t *c = scalars_take(g, &work->scratch, 1 + about->witness_count);
  const uint32_t *nonces = scalars_at(g, c, 1);
  for (size_t i = 0; i <= about->witness_count; i++) {
    scalars_random(scalars_at(g, c, i), g, &stream);
    scalars_encode(record_scalar(r, record, own->first_scalar + i), g, scalars_at(g, c, i));
  }

  for (size_t e = 0; e < about->equation_count; e++) {
    const equation *q = &r->equations[about->first_equation + e];
    out[e] = (product){
        .k = scalars_at(g, nonces, q->witness),
        .l =
            q->generator_witness == NO_WITNESS ? NULL : scalars_at(g, nonces, q->generator_witness),
        .l_bits = g->order_bits,
        .out = record_point(r, record, own->first_commitment + e),
    };
    if (q->base < r->counts.base_count) {
      out[e].table = chunk_input(work, FIRST_TABLE + q->base);
      out[e].decoded = element_at(g, r->bases, q->base);
    } else {
      out[e].base = record_point(r, record, q->base);
    }
    if (e + 1 == about->equation_count && about->branch_count > 1) {
      const uint32_t *secrets = read_secrets(work, r, index, about, &work->scratch);
      uint32_t *shift = scalars_at(g, secrets, about->witness_count); // m, until it is c * (v - m)
      scalars_subtract(shift, g, scalars_at(g, r->values, number), shift, work->scratch);
      g->multiply_scalars(shift, shift, c, work->scratch);
      out[e].l = shift;
    }
  }
  return about->equation_count;
}

status proof_commit(chunk *work) {
  const relation r = relation_open(work);
  product *commitments = ARENA_ARRAY(&work->scratch, product, work->count * MAX_EQUATIONS);
  size_t count = 0;
  for (size_t offset = 0; offset < work->count; offset++) {
    count += plan_branch(&commitments[count], work, &r, offset);
  }
  return products_compute(r.group, chunk_input(work, FIRST_TABLE), commitments, count,
                          work->scratch);
}

static void respond_to_claim(const chunk *work, const relation *r, size_t index, const claim *about,
                             const uint32_t *hash, arena scratch) {
  const group *g = r->group;
  const uint8_t *record = record_at(work, r, index);
  const branch *branches = &r->branches[about->first_branch];
  const uint32_t *secrets = read_secrets(work, r, index, about, &scratch);
  uint32_t *shortfall = scalars_take(g, &scratch, 1);
  uint32_t *c = scalars_take(g, &scratch, 1);
  uint32_t *z = scalars_take(g, &scratch, 1);

  for (size_t b = 0; b < about->branch_count; b++) {
    scalars_decode(c, g, record_scalar(r, record, branches[b].first_scalar));
    scalars_add(shortfall, g, shortfall, c);
  }
  scalars_subtract(shortfall, g, hash, shortfall, scratch);

  for (size_t b = 0; b < about->branch_count; b++) {
    const mask is_true = scalars_are_equal(g, scalars_at(g, r->values, about->first_branch + b),
                                           scalars_at(g, secrets, about->witness_count));
    for (size_t word = 0; word < g->integer_words; word++) {
      z[word] = shortfall[word] & is_true;
    }
    uint8_t *encoded = record_scalar(r, record, branches[b].first_scalar);
    scalars_decode(c, g, encoded);
    scalars_add(c, g, c, z);
    scalars_encode(encoded, g, c);

    for (size_t i = 0; i < about->witness_count; i++) {
      encoded = record_scalar(r, record, branches[b].first_scalar + 1 + i);
      scalars_decode(z, g, encoded);
      scalars_add_product(z, g, c, scalars_at(g, secrets, i), scratch);
      scalars_encode(encoded, g, z);
    }
  }
}

status proof_respond(chunk *work) {
  const relation r = relation_open(work);
  uint32_t *hash = scalars_take(r.group, &work->scratch, 1);
  for (size_t index = work->first; index < work->first + work->count; index++) {
    record_challenge(hash, &r, record_at(work, &r, index));
    for (size_t i = 0; i < r.counts.claim_count; i++) {
      respond_to_claim(work, &r, index, &r.claims[i], hash, work->scratch);
    }
  }
  return STATUS_OK;
}
