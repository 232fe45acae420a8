// Scalars and points on their own, for the statements of proofs and for the sharing of keys.
#include <string.h>

#include "proofs/operations.h"
#include "proofs/products.h"
#include "proofs/relation.h"

// Terms in one call of `dot`, whose scratch grows with them.
enum { DOT_TERMS = 8 };

status algebra_random(chunk *work) {
  const group *g = tuple_group(work);
  for (size_t i = 0; i < work->count; i++) {
    random_stream stream = chunk_random(work, i);
    scalars_random(scalars_at(g, chunk_output(work), work->first + i), g, &stream);
  }
  return STATUS_OK;
}

status algebra_scalar_dot(chunk *work) {
  const group *g = tuple_group(work);
  const size_t count = work->job->inputs[0].length / (g->integer_words * sizeof(uint32_t));
  uint32_t *a = scalars_take(g, &work->scratch, 1);
  uint32_t *b = scalars_take(g, &work->scratch, 1);
  for (size_t i = 0; i < count; i++) {
    scalars_from_integer(a, g, scalars_at(g, chunk_input(work, 0), i), work->scratch);
    scalars_from_integer(b, g, scalars_at(g, chunk_input(work, 1), i), work->scratch);
    scalars_add_product(chunk_output(work), g, a, b, work->scratch);
  }
  return STATUS_OK;
}

status algebra_products(chunk *work) {
  enum { GENERATOR_TABLE, TABLE, BASES, K, L };
  const group *g = tuple_group(work);
  const size_t point_bytes = g->encoded_bytes[ENCODING_COMPACT];
  const uint8_t *bases = chunk_input(work, BASES);
  const uint32_t *l = chunk_input(work, L);
  const unsigned l_bits = l == NULL ? 0
                                    : integers_measure(scalars_at(g, l, work->first),
                                                       g->integer_words, work->count, g->order_bits)
                                          .bits;
  product *list = ARENA_ARRAY(&work->scratch, product, work->count);
  for (size_t i = 0; i < work->count; i++) {
    const size_t item = work->first + i;
    list[i] = (product){
        .table = chunk_input(work, TABLE),
        .base = bases == NULL ? NULL : &bases[item * point_bytes],
        .k = scalars_at(g, chunk_input(work, K), item),
        .l = l == NULL ? NULL : scalars_at(g, l, item),
        .l_bits = l_bits,
        .out = (uint8_t *)chunk_output(work) + (item * point_bytes),
    };
  }
  return products_compute(g, chunk_input(work, GENERATOR_TABLE), list, work->count, work->scratch);
}

status algebra_point_dot(chunk *work) {
  const group *g = tuple_group(work);
  const size_t point_bytes = g->encoded_bytes[ENCODING_COMPACT];
  const size_t terms = work->job->inputs[0].length / point_bytes / work->job->count;
  element *total = memset(elements_take(g, &work->scratch, 1), 0, g->element_size);
  element *points = elements_take(g, &work->scratch, DOT_TERMS);

  for (size_t done = 0; done < terms; done += DOT_TERMS) {
    const size_t first = (work->first * terms) + done;
    const size_t count = MIN(DOT_TERMS, terms - done);
    encoding encodings[DOT_TERMS];
    for (size_t i = 0; i < count; i++) {
      const uint8_t *bytes = chunk_input(work, 0);
      encodings[i] = (encoding){&bytes[(first + i) * point_bytes], ENCODING_COMPACT};
    }
    if (g->decode(points, encodings, count, work->scratch) != count) {
      return STATUS_INVALID_CIPHERTEXT;
    }
    const integers k = integers_measure(scalars_at(g, chunk_input(work, 1), first),
                                        g->integer_words, count, g->order_bits);
    g->dot(points, points, k, count, work->scratch);
    g->add(total, total, points, 1, work->scratch);
  }
  g->encode((uint8_t *)chunk_output(work) + (work->first * point_bytes), total, ENCODING_COMPACT);
  return STATUS_OK;
}

status algebra_generator(chunk *work) {
  const group *g = tuple_group(work);
  memcpy(chunk_output(work), g->generator, g->element_size);
  return STATUS_OK;
}
