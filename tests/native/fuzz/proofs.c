// Proofs of relations, of transfers and of circuits. No change to a true one is accepted.
#include "proofs.h"

#include "payments/transfer.h"
#include "proofs/relation.h"

enum { VERDICT_WORDS = 3, WIDTH = 6, MAX_CHANGES = 3 };

buffer take_changed(buffer genuine, point_places points) {
  enum { FLIP_BITS, SET_BYTE, FILL_POINT, COPY_POINT, KIND_COUNT };
  const buffer out = copy_of(genuine.data, genuine.length);
  for (size_t i = 0; i < MAX_CHANGES && input_left() > 0; i++) {
    const uint8_t kind = take_byte() % KIND_COUNT;
    const size_t place = *(const uint16_t *)take(sizeof(uint16_t)).data;
    const uint8_t value = take_byte();
    uint8_t *byte = bytes_at(out, place % out.length);
    uint8_t *first = bytes_at(out, points.start);
    uint8_t *point = &first[place % points.count * points.length];
    switch (kind) {
    case FLIP_BITS: *byte ^= value; break;
    case SET_BYTE: *byte = value; break;
    case FILL_POINT: memset(point, value, points.length); break;
    default: memmove(point, &first[value % points.count * points.length], points.length);
    }
  }
  return out;
}

// Flipping no bits leaves the proof true.
static void seed_change(const decoder *self) {
  (void)self;
  const uint8_t zeros[1 + (4 * MAX_CHANGES)] = {0};
  seed_add(zeros, sizeof zeros);
  seed_end();
}

// As a forger would, so that changed points reach the equations.
static void mend_challenges(const relation *r, uint8_t *record) {
  const group *g = r->group;
  uint32_t *rest = scalars_take(g, &scratch, 1), *c = scalars_take(g, &scratch, 1);
  for (const claim *about = r->claims; about < r->claims + r->counts.claim_count; about++) {
    const branch *branches = &r->branches[about->first_branch];
    record_challenge(rest, r, record);
    for (size_t b = 1; b < about->branch_count; b++) {
      if (scalars_decode(c, g, record_scalar(r, record, branches[b].first_scalar))) {
        scalars_subtract(rest, g, rest, c, scratch);
      }
    }
    scalars_encode(record_scalar(r, record, branches[0].first_scalar), g, rest);
  }
}

// (flags, changes). The jobs are those of ts/proofs/sigma/verifier.ts.
static bool check_relation(const decoder *self) {
  enum { MEND = 1, BY_WINDOWS = 2 };
  const char *module = self->name;
  const buffer compiled = sample(module, self->variant == 0 ? "relation" : "other-relation");
  const buffer genuine = sample(module, self->variant == 0 ? "record" : "other-record");
  const uint8_t flags = take_byte();
  select_prime(2048);
  const relation r = relation_open(
      &(chunk){.job = &(job){.inputs = {compiled}}, .subject = module_named(module)->subject});
  const group *g = r.group;
  const size_t points = r.counts.point_count;
  const buffer record = take_changed(
      genuine, (point_places){SHA256_BYTES, points, g->encoded_bytes[ENCODING_COMPACT]});
  if (flags & MEND) {
    mend_challenges(&r, record.data);
  }

  const size_t verdict_at = (points + r.counts.base_count) * g->integer_words * sizeof(uint32_t);
  const buffer decoded = room(points * (g->element_size + 1));
  const buffer factors = room(verdict_at + (VERDICT_WORDS * sizeof(uint32_t)));
  REQUIRE(RUN(module, "decode_records_vartime", points, decoded, compiled, record) == 0);
  REQUIRE(RUN(module, "weigh_vartime", 1, factors, compiled, record, decoded) == 0);
  const uint32_t *verdict = (const void *)bytes_at(factors, verdict_at);
  bool holds = verdict[0] == 0 && verdict[1] == 0;
  if (holds) {
    const uint32_t width = flags & BY_WINDOWS && g->window_sum_vartime != NULL ? WIDTH : 0;
    const buffer range = copy_of((uint32_t[]){0, 1, 1, width}, 4 * sizeof(uint32_t));
    const char *name = width > 0 ? "window_parts_vartime" : "dot_parts";
    const size_t items = width > 0 ? integer_digit_count(g->order_bits, width) : points;
    const size_t grain = operation_named(module_named(module), name)->grain;
    const buffer parts = room(DIVIDE_UP(items, grain) * g->element_size), answer = room(1);
    REQUIRE(RUN(module, name, items, parts, compiled, decoded, factors, range) == 0);
    REQUIRE(RUN(module, "conclude_vartime", 1, answer, compiled, decoded, factors, range, parts) ==
            0);
    holds = *bytes_at(answer, 0);
  }
  // Another statement may be true for all to see, as one about the identity is.
  const size_t own_bytes = r.counts.own_count * g->encoded_bytes[ENCODING_COMPACT];
  if (memcmp(bytes_at(record, SHA256_BYTES), bytes_at(genuine, SHA256_BYTES), own_bytes) == 0) {
    REQUIRE(holds == are_same(record, genuine));
  }
  return holds;
}

algebra algebra_for(const decoder *self) {
  return algebra_of(&(chunk){.subject = module_named(self->name)->subject, .scratch = scratch});
}

buffer room_for_equation(const algebra *f, size_t points, size_t generators) {
  return room(sizeof(uint32_t) + (points * f->group->element_size) +
              ((points + generators) * sizeof(scalar)));
}

bool adds_up_to_zero(const algebra *f, buffer own, buffer generators, const scalar *k) {
  const group *g = f->group;
  const size_t count = own.length / g->element_size;
  element *sums = room(2 * g->element_size).data, *second = element_at(g, sums, 1);
  linear_combination(sums, f, own.data, as_integers(f, k), count);
  linear_combination(second, f, generators.data, as_integers(f, &k[count]),
                     generators.length / g->element_size);
  g->add(sums, sums, second, 1, scratch);
  return element_is_identity(g, sums) != 0;
}

// (changes to a record), as far as its sigma proof, which signs all of it
static bool check_transfer(const decoder *self) {
  const algebra f = algebra_for(self);
  const buffer genuine = sample(self->name, "record");
  const buffer record = take_changed(
      genuine, (point_places){SHA256_BYTES, STATEMENT_POINTS + RANGE_POINTS, f.point_bytes});
  const buffer entry = room_for_equation(&f, RANGE_OWN_POINTS, GENERATOR_COUNT);
  REQUIRE(RUN(self->name, "weigh_vartime", 1, entry, sample(self->name, "generators"), record) ==
          0);
  REQUIRE(*bytes_at(entry, 0) == are_same(record, genuine));
  return *bytes_at(entry, 0);
}

// (changes to a range proof), which a sender can sign whatever it holds
static bool check_range(const decoder *self) {
  const algebra f = algebra_for(self);
  const group *g = f.group;
  const uint8_t *record = sample(self->name, "record").data;
  const size_t proof_at = transfer_statement_bytes(&f);
  const buffer genuine = copy_of(&record[proof_at], range_proof_bytes(&f));
  const buffer proof = take_changed(genuine, (point_places){0, RANGE_POINTS, f.point_bytes});
  const buffer generators = sample(self->name, "generators");
  const buffer own = room(RANGE_OWN_POINTS * g->element_size);
  scalar *k = room((RANGE_OWN_POINTS + GENERATOR_COUNT) * sizeof *k).data;
  const uint8_t *statement = &record[SHA256_BYTES];
  REQUIRE(point_list_decode(own.data, &f, &statement[AMOUNT * f.point_bytes], 1));
  REQUIRE(point_list_decode(element_at(g, own.data, 1), &f, &statement[REST * f.point_bytes], 1));

  const bool holds =
      point_list_decode(element_at(g, own.data, RANGE_VALUES), &f, proof.data, RANGE_POINTS) &&
      range_weigh_vartime(&k[RANGE_OWN_POINTS], k, f, transcript_of(record, proof_at), proof.data,
                          small(7)) &&
      adds_up_to_zero(&f, own, generators, k);
  REQUIRE(holds == are_same(proof, genuine));
  return holds;
}

const decoder proof_decoders[] = {
    {check_relation, seed_change, "elgamal-secp256k1", 0},
    {check_relation, seed_change, "elgamal-secp256k1", 1},
    {check_relation, seed_change, "elgamal-ristretto255", 0},
    {check_relation, seed_change, "elgamal-ristretto255", 1},
    {check_relation, seed_change, "elgamal-modp", 0},
    {check_transfer, seed_change, "payments-secp256k1", 0},
    {check_transfer, seed_change, "payments-ristretto255", 0},
    {check_range, seed_change, "payments-secp256k1", 0},
    {check_range, seed_change, "payments-ristretto255", 0},
    {check_aggregate, seed_change, "range-secp256k1", 0},
    {check_aggregate, seed_change, "range-ristretto255", 0},
    {0},
};
