// The verifier checks a batch as one equation. It gives each equation of each branch a fresh random
// weight of 128 bits and adds them all up, which leaves one factor for each point:
//
//   the sum of weight * (A + c * image - c * v * G - z[i] * base - z[j] * G)
//
// That is the identity if every equation holds, and otherwise once in 2^128 times. All is public.
#include <string.h>

#include "proofs/operations.h"
#include "proofs/relation.h"

enum { WEIGHT_WORDS = 4 };
enum { RECORDS = 1, DECODED };

status proof_decode_vartime(chunk *work) {
  const relation r = relation_open(work);
  const group *g = r.group;
  element *points = element_at(g, chunk_output(work), work->first);
  bool *is_faulty = (bool *)element_at(g, chunk_output(work), work->job->count) + work->first;
  encoding *encodings = ARENA_ARRAY(&work->scratch, encoding, work->count);
  for (size_t i = 0; i < work->count; i++) {
    const size_t index = (work->first + i) / r.counts.point_count;
    const size_t point = r.counts.base_count + ((work->first + i) % r.counts.point_count);
    const uint8_t *record = (const uint8_t *)chunk_input(work, RECORDS) + (index * r.record_bytes);
    encodings[i] = (encoding){record_point(&r, record, point), ENCODING_COMPACT};
  }
  for (size_t i = 0; i < work->count; i++) {
    i += g->decode(element_at(g, points, i), &encodings[i], work->count - i, work->scratch);
    if (i < work->count) {
      is_faulty[i] = true;
      memset(element_at(g, points, i), 0, g->element_size);
    }
  }
  return STATUS_OK;
}

status proof_own_points(chunk *work) {
  const relation r = relation_open(work);
  const group *g = r.group;
  for (size_t i = work->first; i < work->first + work->count; i++) {
    const size_t from = (i / r.counts.own_count * r.counts.point_count) + (i % r.counts.own_count);
    g->encode((uint8_t *)chunk_output(work) + (i * g->encoded_bytes[ENCODING_WORKING]),
              element_at(g, chunk_input(work, 1), from), ENCODING_WORKING);
  }
  return STATUS_OK;
}

// What can be found wrong without the group's arithmetic. ts/proofs/sigma/verifier.ts reads it.
typedef struct {
  uint32_t is_malformed;
  uint32_t failed_claims; // whose challenges do not add up to the hash
  uint32_t first_failed;
} verdict;

static verdict check_challenges(const relation *r, const uint8_t *record, arena scratch) {
  const group *g = r->group;
  uint32_t *hash = scalars_take(g, &scratch, 1);
  uint32_t *next = scalars_take(g, &scratch, 1);
  record_challenge(hash, r, record);
  verdict result = {0};
  for (uint32_t i = r->counts.claim_count; i-- > 0;) {
    const claim *about = &r->claims[i];
    arena own = scratch;
    uint32_t *total = scalars_take(g, &own, 1);
    for (size_t b = about->first_branch; b < about->first_branch + about->branch_count; b++) {
      for (size_t s = about->witness_count + 1; s-- > 0;) { // the responses, and then c
        if (!scalars_decode(next, g, record_scalar(r, record, r->branches[b].first_scalar + s))) {
          return (verdict){.is_malformed = true};
        }
      }
      scalars_add(total, g, total, next);
    }
    if (!scalars_are_equal(g, total, hash)) {
      result.failed_claims++;
      result.first_failed = i;
    }
  }
  return result;
}

// The factors of one record's points, while they are added up.
typedef struct {
  const relation *relation;
  uint32_t *of_bases;
  uint32_t *of_points;
  random_stream stream;
  uint32_t random[RANDOM_BLOCK_WORDS];
  size_t random_left;
} factors;

static uint32_t *factor_of(const factors *f, size_t point) {
  const size_t bases = f->relation->counts.base_count;
  return point < bases ? scalars_at(f->relation->group, f->of_bases, point)
                       : scalars_at(f->relation->group, f->of_points, point - bases);
}

// Draws a random weight of 128 bits into a scalar that is zero.
static void draw_weight(uint32_t *out, factors *f) {
  if (f->random_left == 0) {
    random_block(f->random, &f->stream);
    f->random_left = RANDOM_BLOCK_WORDS;
  }
  f->random_left -= WEIGHT_WORDS;
  memcpy(out, &f->random[f->random_left], WEIGHT_WORDS * sizeof(uint32_t));
}

// Adds times * a * b to the point's factor, where b may be NULL for 1.
static void add_to_factor(const factors *f, size_t point, int32_t times, const uint32_t *a,
                          const uint32_t *b, arena scratch) {
  const group *g = f->relation->group;
  uint32_t *scaled = scalars_take(g, &scratch, 1);
  if (b != NULL) {
    g->multiply_scalars(scaled, a, b, scratch);
    a = scaled;
  }
  if (times != 1 && times != -1) {
    uint32_t *absolute = scalars_take(g, &scratch, 1);
    absolute[0] = mask_negate(mask_is_negative(times), (uint32_t)times);
    g->multiply_scalars(scaled, a, absolute, scratch);
    a = scaled;
  }
  if (times < 0) {
    scalars_subtract(factor_of(f, point), g, factor_of(f, point), a, scratch);
  } else {
    scalars_add(factor_of(f, point), g, factor_of(f, point), a);
  }
}

static void weigh_branch(factors *f, const uint8_t *record, size_t number, arena scratch) {
  const relation *r = f->relation;
  const group *g = r->group;
  const branch *own = &r->branches[number];
  const claim *about = &r->claims[own->claim];
  uint32_t *weighted_c = scalars_take(g, &scratch, 1);
  uint32_t *c = scalars_take(g, &scratch, 1 + about->witness_count);
  const uint32_t *z = scalars_at(g, c, 1);
  for (size_t i = 0; i <= about->witness_count; i++) {
    scalars_decode(scalars_at(g, c, i), g, record_scalar(r, record, own->first_scalar + i));
  }

  for (size_t e = 0; e < about->equation_count; e++) {
    const equation *q = &r->equations[about->first_equation + e];
    uint32_t *weight = factor_of(f, own->first_commitment + e);
    draw_weight(weight, f);
    g->multiply_scalars(weighted_c, weight, c, scratch);
    for (size_t s = q->first_summand; s < q->first_summand + q->summand_count; s++) {
      add_to_factor(f, r->summands[s].point, r->summands[s].factor, weighted_c, NULL, scratch);
    }
    add_to_factor(f, q->base, -1, weight, scalars_at(g, z, q->witness), scratch);
    if (q->generator_witness != NO_WITNESS) {
      add_to_factor(f, 0, -1, weight, scalars_at(g, z, q->generator_witness), scratch);
    }
  }
  add_to_factor(f, 0, -1, weighted_c, scalars_at(g, r->values, number), scratch);
}

status proof_weigh_vartime(chunk *work) {
  const relation r = relation_open(work);
  const group *g = r.group;
  const size_t count = work->job->count;
  const size_t points = r.counts.point_count;
  const bool *is_faulty = element_at(g, chunk_input(work, DECODED), count * points);
  uint32_t *of_bases = scalars_at(g, chunk_output(work), count * points);
  verdict *verdicts = (void *)scalars_at(g, of_bases, count * r.counts.base_count);

  for (size_t index = work->first; index < work->first + work->count; index++) {
    const uint8_t *record = (const uint8_t *)chunk_input(work, RECORDS) + (index * r.record_bytes);
    verdicts[index] = check_challenges(&r, record, work->scratch);
    verdicts[index].is_malformed |= memchr(&is_faulty[index * points], true, points) != NULL;
    if (verdicts[index].is_malformed || verdicts[index].failed_claims > 0) {
      continue; // its factors stay zero
    }
    factors f = {
        .relation = &r,
        .of_bases = scalars_at(g, of_bases, index * r.counts.base_count),
        .of_points = scalars_at(g, chunk_output(work), index * points),
        .stream = chunk_random(work, index - work->first),
    };
    for (size_t number = 0; number < r.counts.branch_count; number++) {
      weigh_branch(&f, record, number, work->scratch);
    }
  }
  return STATUS_OK;
}
