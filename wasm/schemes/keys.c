#include "schemes/keys.h"

// () -> the sizes of a table, an element and an integer
static status sizes(chunk *work) {
  const group *g = tuple_group(work);
  uint32_t *out = chunk_output(work);
  out[0] = (uint32_t)g->table_size;
  out[1] = (uint32_t)g->element_size;
  out[2] = (uint32_t)(g->integer_words * sizeof(uint32_t));
  return STATUS_OK;
}

// (P, or nothing for G) -> its table
static status build_table(chunk *work) {
  const group *g = tuple_group(work);
  const element *base = chunk_input(work, 0);
  g->build_table(chunk_output(work), base != NULL ? base : g->generator, work->scratch);
  return STATUS_OK;
}

// () -> s
static status generate_secret(chunk *work) {
  random_stream stream = chunk_random(work, 0);
  tuple_group(work)->random_exponent(chunk_output(work), &stream);
  return STATUS_OK;
}

// (P in either form) -> P as an element, then P in the compact form
static status decode_public(chunk *work) {
  const group *g = tuple_group(work);
  const buffer bytes = work->job->inputs[0];
  const encoding_form as =
      bytes.length == g->encoded_bytes[ENCODING_COMPACT] ? ENCODING_COMPACT : ENCODING_WORKING;
  element *key = chunk_output(work);
  // The identity would hide nothing.
  if (bytes.length != g->encoded_bytes[as] ||
      g->decode(key, &(encoding){bytes.data, as}, 1, work->scratch) != 1 ||
      element_is_identity(g, key)) {
    return STATUS_INVALID_KEY;
  }
  g->encode(element_at(g, key, 1), key, ENCODING_COMPACT);
  return STATUS_OK;
}

const operation key_operations[] = {
    {"sizes", 1, sizes, DETERMINISTIC},
    {"build_table", 1, build_table, DETERMINISTIC},
    {"generate_secret", 1, generate_secret, RANDOM},
    {"decode_public", 1, decode_public, DETERMINISTIC},
    {0},
};
