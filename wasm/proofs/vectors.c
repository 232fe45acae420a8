#include "proofs/vectors.h"

#include <string.h>

#include "base/bytes.h"
#include "groups/secp256k1/comb.h"
#include "proofs/windows.h"

// (points in the compact form) -> elements
static status decode_points(chunk *work) {
  const algebra f = algebra_of(work);
  const uint8_t *points = chunk_input(work, 0);
  return point_list_decode(element_at(f.group, chunk_output(work), work->first), &f,
                           &points[work->first * f.point_bytes], work->count)
             ? STATUS_OK
             : STATUS_INVALID_CIPHERTEXT;
}

// Hashes a public digest and each generator's number to the curve.
// (a digest, the number of the first) -> elements
static status generators_vartime(chunk *work) {
  enum { MESSAGE_BYTES = SHA256_BYTES + sizeof(uint32_t) + 1 };
  const vector_scheme *scheme = work->subject;
  algebra f = algebra_of(work);
  const uint32_t first = *(const uint32_t *)chunk_input(work, 1) + (uint32_t)work->first;
  uint8_t *messages = arena_take(&f.scratch, work->count * MESSAGE_BYTES);
  for (size_t i = 0; i < work->count; i++) {
    uint8_t *message = memcpy(&messages[i * MESSAGE_BYTES], chunk_input(work, 0), SHA256_BYTES);
    store_big_endian(&message[SHA256_BYTES], first + (uint32_t)i);
    message[MESSAGE_BYTES - 1] = 0;
  }
  generators_hash_vartime(element_at(f.group, chunk_output(work), work->first), &f,
                          scheme->shape_hash, messages, MESSAGE_BYTES, work->count);
  return STATUS_OK;
}

// Adds vectors of elements in constant time.
// (a vector, any number of vectors of its length) -> their sum
static status add_vectors(chunk *work) {
  const group *g = tuple_group(work);
  const buffer start = work->job->inputs[0];
  const buffer others = work->job->inputs[1];
  element *total = memcpy(chunk_output(work), start.data, start.length);
  for (size_t at = 0; at < others.length; at += start.length) {
    g->add(total, total, (const uint8_t *)others.data + at, start.length / g->element_size,
           work->scratch);
  }
  return STATUS_OK;
}

// Computes parts of a constant-time multi-scalar multiplication. An item is a term.
// (public elements, scalars) -> an element for each chunk
static status dot_parts(chunk *work) {
  const vector_scheme *scheme = work->subject;
  const algebra f = algebra_of(work);
  element *out = element_at(f.group, chunk_output(work), work->first / COMB_MAX_TERMS);
  const element *in = element_at(f.group, chunk_input(work, 0), work->first);
  const integers k = as_integers(&f, (const scalar *)chunk_input(work, 1) + work->first);
  random_stream stream = chunk_random(work, 0);
  if (scheme->comb_sum == NULL || work->count < COMB_MIN_TERMS ||
      !scheme->comb_sum(out, in, k, work->count, &stream, f.scratch)) {
    linear_combination(out, &f, in, k, work->count);
  }
  return STATUS_OK;
}

// Computes the Pippenger windows of up to WINDOW_MAX_TERMS public terms. An item is a window.
// (elements, scalars, the width of a window) -> an element for each window
static status window_parts_vartime(chunk *work) {
  const algebra f = algebra_of(work);
  const buffer elements = work->job->inputs[0];
  windows_sum_vartime(element_at(f.group, chunk_output(work), work->first), f.group, elements.data,
                      as_integers(&f, chunk_input(work, 1)),
                      elements.length / f.group->element_size, work->first,
                      *(const uint32_t *)chunk_input(work, 2), f.scratch);
  return STATUS_OK;
}

// Joins the Pippenger windows of public terms.
// (an element for each window, the width of a window) -> the sum
static status join_windows_vartime(chunk *work) {
  windows_join_vartime(chunk_output(work), tuple_group(work), work->job->inputs[0],
                       *(const uint32_t *)chunk_input(work, 1), work->scratch);
  return STATUS_OK;
}

const operation vector_operations[] = {
    {"decode_points", 256, decode_points, DETERMINISTIC},
    {"generators_vartime", 64, generators_vartime, DETERMINISTIC},
    {"add_vectors", 1, add_vectors, DETERMINISTIC},
    {"dot_parts", COMB_MAX_TERMS, dot_parts, RANDOM},
    {"window_parts_vartime", 1, window_parts_vartime, DETERMINISTIC},
    {"join_windows_vartime", 1, join_windows_vartime, DETERMINISTIC},
    {0},
};
