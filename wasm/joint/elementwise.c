#include "joint/elementwise.h"

#include <string.h>

#include "joint/draw.h"

// The item of an input that belongs to the chunk's item `offset`.
static const void *item_of(const chunk *work, size_t input, size_t offset, size_t size) {
  const buffer list = work->job->inputs[input];
  return (const uint8_t *)list.data + (list.length == size ? 0 : (work->first + offset) * size);
}

static scalar scalar_of(const chunk *work, size_t input, size_t offset) {
  return *(const scalar *)item_of(work, input, offset, sizeof(scalar));
}

// The chunk's elements of one input, as a list in its scratch.
static element *elements_of(const chunk *work, algebra *f, size_t input) {
  const size_t size = f->group->element_size;
  element *list = elements_take(f->group, &f->scratch, work->count);
  for (size_t i = 0; i < work->count; i++) {
    memcpy(element_at(f->group, list, i), item_of(work, input, i, size), size);
  }
  return list;
}

// The chunk's elements of one input, each times its sign. The signs are the scalars 1 and -1 of the
// next input, and are all 1 if that is absent.
static element *signed_elements_of(const chunk *work, algebra *f, size_t input) {
  const group *g = f->group;
  element *list = elements_of(work, f, input);
  if (chunk_input(work, input + 1) == NULL) {
    return list;
  }
  element *negated = elements_take(g, &f->scratch, work->count);
  g->negate(negated, list, work->count, f->scratch);
  for (size_t i = 0; i < work->count; i++) {
    // The order is odd, so of the two signs only 1 is.
    const mask is_positive = mask_from_bit(scalar_of(work, input + 1, i).words[0] & 1);
    uint32_t *kept = element_at(g, list, i);
    const uint32_t *other = element_at(g, negated, i);
    for (size_t word = 0; word < g->element_size / sizeof *kept; word++) {
      kept[word] = mask_select(is_positive, kept[word], other[word]);
    }
  }
  return list;
}

static element *output_elements(const chunk *work) {
  return element_at(tuple_group(work), chunk_output(work), work->first);
}

static scalar *output_scalars(const chunk *work) {
  return (scalar *)chunk_output(work) + work->first;
}

// (elements) -> points in the compact form
static status encode_points(chunk *work) {
  const algebra f = algebra_of(work);
  uint8_t *points = chunk_output(work);
  for (size_t i = work->first; i < work->first + work->count; i++) {
    f.group->encode(&points[i * f.point_bytes], element_at(f.group, chunk_input(work, 0), i),
                    ENCODING_COMPACT);
  }
  return STATUS_OK;
}

// (elements a, elements b, signs s or nothing) -> a + s * b
static status add_each(chunk *work) {
  algebra f = algebra_of(work);
  const element *a = elements_of(work, &f, 0);
  const element *b = signed_elements_of(work, &f, 1);
  f.group->add(output_elements(work), a, b, work->count, f.scratch);
  return STATUS_OK;
}

// (elements a, signs s or nothing) -> for each chunk, the sum of its s * a
static status sum_parts(chunk *work) {
  algebra f = algebra_of(work);
  const group *g = f.group;
  element *list = signed_elements_of(work, &f, 0);
  for (size_t count = work->count; count > 1; count -= count / 2) {
    g->add(list, list, element_at(g, list, count - (count / 2)), count / 2, f.scratch);
  }
  memcpy(element_at(g, chunk_output(work), work->first / work->job->operation->grain), list,
         g->element_size);
  return STATUS_OK;
}

// (elements a, scalars k) -> k * a
static status multiply_each(chunk *work) {
  algebra f = algebra_of(work);
  const element *a = elements_of(work, &f, 0);
  scalar *k = ARENA_ARRAY(&f.scratch, scalar, work->count);
  for (size_t i = 0; i < work->count; i++) {
    k[i] = scalar_of(work, 1, i);
  }
  f.group->multiply(output_elements(work), a, as_integers(&f, k), work->count, f.scratch);
  return STATUS_OK;
}

// (the table of a base B, scalars k, elements a, signs s or nothing) -> k * B + s * a
static status add_multiples(chunk *work) {
  algebra f = algebra_of(work);
  const group *g = f.group;
  fixed_sum *sums = ARENA_ARRAY(&f.scratch, fixed_sum, work->count);
  for (size_t i = 0; i < work->count; i++) {
    const uint32_t *k = item_of(work, 1, i, sizeof(scalar));
    sums[i] = (fixed_sum){.terms = {{chunk_input(work, 0), k, g->order_bits}}};
  }
  // Whoever chose `a` could make it meet a partial sum, so it is added last, by the complete law.
  element *multiples = elements_take(g, &f.scratch, work->count);
  g->multiply_fixed(multiples, sums, work->count, f.scratch);
  const element *a = signed_elements_of(work, &f, 2);
  g->add(output_elements(work), multiples, a, work->count, f.scratch);
  return STATUS_OK;
}

// () -> uniform scalars
static status random_scalars(chunk *work) {
  const algebra f = algebra_of(work);
  for (size_t i = 0; i < work->count; i++) {
    random_stream stream = chunk_random(work, i);
    output_scalars(work)[i] = uniform(&f, &stream);
  }
  return STATUS_OK;
}

// () -> the scalars 1 and -1, with equal odds
static status random_signs(chunk *work) {
  const algebra f = algebra_of(work);
  for (size_t i = 0; i < work->count; i++) {
    uint32_t block[RANDOM_BLOCK_WORDS];
    random_stream stream = chunk_random(work, i);
    random_block(block, &stream);
    output_scalars(work)[i] = minus(&f, small(block[0] & 2), small(1));
  }
  return STATUS_OK;
}

// (a digest) -> its indexed challenges
static status challenges(chunk *work) {
  const algebra f = algebra_of(work);
  for (size_t i = 0; i < work->count; i++) {
    output_scalars(work)[i] = indexed_challenge(&f, chunk_input(work, 0), work->first + i);
  }
  return STATUS_OK;
}

// (scalars a, b and c) -> a * b + c
static status multiply_add(chunk *work) {
  const algebra f = algebra_of(work);
  for (size_t i = 0; i < work->count; i++) {
    const scalar product = times(&f, scalar_of(work, 0, i), scalar_of(work, 1, i));
    output_scalars(work)[i] = plus(&f, product, scalar_of(work, 2, i));
  }
  return STATUS_OK;
}

// (scalars a, scalars b) -> the sum of a * b. The one item is the whole of `a`.
static status inner_product(chunk *work) {
  const algebra f = algebra_of(work);
  scalar total = small(0);
  for (size_t i = 0; i < work->job->inputs[0].length / sizeof(scalar); i++) {
    total = plus(&f, total, times(&f, scalar_of(work, 0, i), scalar_of(work, 1, i)));
  }
  *output_scalars(work) = total;
  return STATUS_OK;
}

// (scalars) -> their encodings
static status encode_scalars(chunk *work) {
  const algebra f = algebra_of(work);
  uint8_t *encodings = chunk_output(work);
  scalar_list_encode(&encodings[work->first * SCALAR_BYTES], &f,
                     (const scalar *)chunk_input(work, 0) + work->first, work->count);
  return STATUS_OK;
}

// (public encodings) -> scalars
static status decode_scalars(chunk *work) {
  const algebra f = algebra_of(work);
  const uint8_t *encodings = chunk_input(work, 0);
  return scalar_list_decode(output_scalars(work), &f, &encodings[work->first * SCALAR_BYTES],
                            work->count)
             ? STATUS_OK
             : STATUS_OUT_OF_RANGE;
}

const operation elementwise_operations[] = {
    {"encode_points", 4096, encode_points, DETERMINISTIC},
    {"add_each", 512, add_each, DETERMINISTIC},
    {"sum_parts", 512, sum_parts, DETERMINISTIC},
    {"multiply_each", 32, multiply_each, DETERMINISTIC},
    {"add_multiples", 256, add_multiples, DETERMINISTIC},
    {"random_scalars", 1024, random_scalars, RANDOM},
    {"random_signs", 1024, random_signs, RANDOM},
    {"challenges", 1024, challenges, DETERMINISTIC},
    {"multiply_add", 4096, multiply_add, DETERMINISTIC},
    {"inner_product", 1, inner_product, DETERMINISTIC},
    {"encode_scalars", 4096, encode_scalars, DETERMINISTIC},
    {"decode_scalars", 4096, decode_scalars, DETERMINISTIC},
    {0},
};
