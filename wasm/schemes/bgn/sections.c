#include "schemes/bgn/sections.h"

#include <string.h>

#include "groups/pairing/bls12_381.h"
#include "schemes/elgamal/elgamal.h"
#include "schemes/keys.h"

static const section g2_section = {{&bls12_381_g2, ELGAMAL_WIDTH}, .previous = &g1_section};
const section g1_section = {{&bls12_381_g1, ELGAMAL_WIDTH}, .next = &g2_section};
const section product_section = {.scheme = {&bls12_381_gt, (size_t)ELGAMAL_WIDTH *ELGAMAL_WIDTH}};

section_offsets section_offsets_of(const section *s) {
  if (s->previous == NULL) {
    return (section_offsets){0};
  }
  const group *g = s->previous->scheme.group;
  return (section_offsets){
      g->table_size,
      g->element_size,
      {g->encoded_bytes[ENCODING_WORKING], g->encoded_bytes[ENCODING_COMPACT]}};
}

// The length of a section's encodings, or 0 if it is NULL.
static size_t body_bytes(const section *s, encoding_form as) {
  return s == NULL ? 0 : s->scheme.width * s->scheme.group->encoded_bytes[as];
}

static size_t own_slot_bytes(const section *s) { return 1 + body_bytes(s, ENCODING_WORKING); }

static size_t whole_slot_bytes(const section *s) {
  return body_bytes(s->previous, ENCODING_WORKING) + own_slot_bytes(s) +
         body_bytes(s->next, ENCODING_WORKING);
}

void *section_slots_take(chunk *work, const section *s, size_t count) {
  return arena_take(&work->scratch, count * own_slot_bytes(s));
}

void *section_slots(chunk *work, const section *s, size_t input) {
  uint8_t *slots = section_slots_take(work, s, work->count);
  for (size_t i = 0; i < work->count; i++) {
    const uint8_t *whole =
        (const uint8_t *)chunk_input(work, input) + ((work->first + i) * whole_slot_bytes(s));
    uint8_t *own = slots + (i * own_slot_bytes(s));
    own[0] = whole[0];
    memcpy(own + 1, whole + 1 + body_bytes(s->previous, slot_form(whole)),
           body_bytes(s, slot_form(whole)));
  }
  return slots;
}

void section_slots_write(const chunk *work, const section *s, size_t first, const void *slots,
                         size_t count) {
  for (size_t i = 0; i < count; i++) {
    const uint8_t *own = (const uint8_t *)slots + (i * own_slot_bytes(s));
    uint8_t *whole = (uint8_t *)chunk_output(work) + ((first + i) * whole_slot_bytes(s));
    whole[0] = own[0];
    memcpy(whole + 1 + body_bytes(s->previous, slot_form(own)), own + 1,
           body_bytes(s, slot_form(own)));
  }
}

// Asking for one that does not exist is a bug, and traps in every build.
static const operation *operation_named(const char *name) {
  const operation *lists[] = {wide_tuple_operations, key_operations, wide_elgamal_operations};
  for (size_t list = 0; list < sizeof lists / sizeof *lists; list++) {
    for (const operation *op = lists[list]; op->name != NULL; op++) {
      if (strcmp(op->name, name) == 0) {
        return op;
      }
    }
  }
  __builtin_trap();
}

status section_run(chunk *work, const section *s, const char *name, void *output,
                   const buffer inputs[JOB_MAX_INPUTS]) {
  job task = {.operation = operation_named(name), .output = {.data = output}};
  memcpy(task.inputs, inputs, sizeof task.inputs);
  if (task.operation->randomness == RANDOM) {
    uint32_t seeds[RANDOM_BLOCK_WORDS];
    random_stream stream = chunk_random(work, 0);
    random_block(seeds, &stream);
    memcpy(task.seed, &seeds[s->previous == NULL ? 0 : SEED_WORDS], sizeof task.seed);
  }
  chunk inner = {
      .job = &task, .subject = &s->scheme, .count = work->count, .scratch = work->scratch};
  const status outcome = task.operation->run(&inner);
  work->failed = inner.failed;
  return outcome;
}

status section_read(tuples *out, chunk *work, const section *s, size_t input, size_t count) {
  job task = {0};
  for (size_t i = 0; i < count; i++) {
    task.inputs[i].data = section_slots(work, s, input + i);
  }
  chunk inner = {
      .job = &task, .subject = &s->scheme, .count = work->count, .scratch = work->scratch};
  const status outcome =
      count == 1 ? tuples_read(out, &inner, 0) : tuples_read_both(&out[0], &out[1], &inner);
  work->scratch = inner.scratch;
  work->failed = inner.failed;
  return outcome;
}
