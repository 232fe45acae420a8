#include "schemes/tuple.h"

static const tuple_scheme *scheme_of(const chunk *work) { return work->subject; }

static size_t slot_bytes(const tuple_scheme *scheme) {
  return 1 + (scheme->width * scheme->group->encoded_bytes[ENCODING_WORKING]);
}

tuples tuples_take(chunk *work, size_t count) {
  const tuple_scheme *scheme = scheme_of(work);
  return (tuples){scheme->group, count,
                  elements_take(scheme->group, &work->scratch, scheme->width * count)};
}

static size_t part_count(const chunk *work) { return scheme_of(work)->width * work->count; }

// Where the parts of the chunk's ciphertexts are in one input, in the order of `tuples`.
static void locate_parts(encoding *in, const chunk *work, size_t input) {
  const tuple_scheme *scheme = scheme_of(work);
  const uint8_t *slot =
      (const uint8_t *)chunk_input(work, input) + (work->first * slot_bytes(scheme));
  for (size_t i = 0; i < work->count; i++, slot += slot_bytes(scheme)) {
    const encoding_form as = slot_form(slot);
    for (size_t part = 0; part < scheme->width; part++) {
      in[(part * work->count) + i] =
          (encoding){slot + 1 + (part * scheme->group->encoded_bytes[as]), as};
    }
  }
}

static status read_slots(tuples *out, chunk *work, size_t input, bool is_trusted) {
  const tuple_scheme *scheme = scheme_of(work);
  const size_t total = part_count(work);
  *out = tuples_take(work, work->count);
  arena scratch = work->scratch;
  encoding *in = ARENA_ARRAY(&scratch, encoding, total);
  locate_parts(in, work, input);
  const group *g = scheme->group;
  if ((is_trusted ? g->decode_trusted : g->decode)(out->parts, in, total, scratch) == total) {
    return STATUS_OK;
  }
  // The first bad ciphertext may have its fault in any part.
  work->failed = work->count;
  for (size_t part = 0; part < scheme->width; part++) {
    work->failed = g->decode(out->parts, &in[part * work->count], work->failed, scratch);
  }
  return STATUS_INVALID_CIPHERTEXT;
}

status tuples_read(tuples *out, chunk *work, size_t input) {
  return read_slots(out, work, input, false);
}

status tuples_read_trusted(tuples *out, chunk *work, size_t input) {
  return read_slots(out, work, input, true);
}

void tuples_write(const chunk *work, size_t first, tuples list, encoding_form as) {
  const tuple_scheme *scheme = scheme_of(work);
  const group *g = scheme->group;
  uint8_t *slot = (uint8_t *)chunk_output(work) + (first * slot_bytes(scheme));
  for (size_t i = 0; i < list.count; i++, slot += slot_bytes(scheme)) {
    slot[0] = (uint8_t)as;
    for (size_t part = 0; part < scheme->width; part++) {
      g->encode(slot + 1 + (part * g->encoded_bytes[as]), element_at(g, tuples_part(list, part), i),
                as);
    }
  }
}

integers tuples_read_integers(const chunk *work, size_t input) {
  const group *g = tuple_group(work);
  const uint32_t *words =
      (const uint32_t *)chunk_input(work, input) + (work->first * g->integer_words);
  return integers_measure(words, g->integer_words, work->count, g->order_bits);
}

// (ciphertexts, form) -> the same ciphertexts in that form
static status recode(chunk *work) {
  tuples a;
  RETURN_IF_FAILED(tuples_read(&a, work, 0));
  tuples_write(work, work->first, a, *(const uint8_t *)chunk_input(work, 1));
  return STATUS_OK;
}

status tuples_read_both(tuples *a, tuples *b, chunk *work) {
  const group *g = tuple_group(work);
  const size_t total = part_count(work);
  *a = (tuples){g, work->count, elements_take(g, &work->scratch, 2 * total)};
  *b = (tuples){g, work->count, element_at(g, a->parts, total)};
  arena scratch = work->scratch;
  encoding *in = ARENA_ARRAY(&scratch, encoding, 2 * total);
  locate_parts(in, work, 0);
  locate_parts(&in[total], work, 1);
  if (g->decode(a->parts, in, 2 * total, scratch) == 2 * total) {
    return STATUS_OK;
  }
  RETURN_IF_FAILED(tuples_read(a, work, 0));
  return tuples_read(b, work, 1);
}

static status add_or_subtract(chunk *work, bool subtracting) {
  tuples a, b;
  RETURN_IF_FAILED(tuples_read_both(&a, &b, work));
  if (subtracting) {
    b.group->negate(b.parts, b.parts, part_count(work), work->scratch);
  }
  a.group->add(a.parts, a.parts, b.parts, part_count(work), work->scratch);
  tuples_write(work, work->first, a, ENCODING_WORKING);
  return STATUS_OK;
}

// (ciphertexts, ciphertexts) -> ciphertexts
static status add(chunk *work) { return add_or_subtract(work, false); }
static status subtract(chunk *work) { return add_or_subtract(work, true); }

// (ciphertexts) -> ciphertexts
static status negate(chunk *work) {
  tuples a;
  RETURN_IF_FAILED(tuples_read(&a, work, 0));
  a.group->negate(a.parts, a.parts, part_count(work), work->scratch);
  tuples_write(work, work->first, a, ENCODING_WORKING);
  return STATUS_OK;
}

// (one ciphertext, one integer) -> ciphertext
static status scale(chunk *work) {
  tuples a;
  RETURN_IF_FAILED(tuples_read(&a, work, 0));
  integers k = tuples_read_integers(work, 1);
  k.stride = 0;
  a.group->multiply(a.parts, a.parts, k, part_count(work), work->scratch);
  tuples_write(work, work->first, a, ENCODING_WORKING);
  return STATUS_OK;
}

// (ciphertexts, weights or nothing) -> one ciphertext for each chunk, for the caller to sum again
static status total(chunk *work) {
  tuples a;
  RETURN_IF_FAILED(tuples_read(&a, work, 0));
  const tuples result = tuples_take(work, 1);
  for (size_t part = 0; part < scheme_of(work)->width; part++) {
    if (chunk_input(work, 1) == NULL) {
      a.group->sum_vartime(tuples_part(result, part), tuples_part(a, part), a.count, work->scratch);
    } else {
      a.group->dot(tuples_part(result, part), tuples_part(a, part), tuples_read_integers(work, 1),
                   a.count, work->scratch);
    }
  }
  tuples_write(work, work->first / work->job->operation->grain, result, ENCODING_WORKING);
  return STATUS_OK;
}

const operation tuple_operations[] = {
    {"recode", 128, recode, DETERMINISTIC},    {"add", 64, add, DETERMINISTIC},
    {"subtract", 64, subtract, DETERMINISTIC}, {"negate", 128, negate, DETERMINISTIC},
    {"scale", 1, scale, DETERMINISTIC},        {"sum", 768, total, DETERMINISTIC},
    {"dot", 48, total, DETERMINISTIC},         {0},
};

const operation wide_tuple_operations[] = {
    {"recode", 8, recode, DETERMINISTIC},     {"add", 4, add, DETERMINISTIC},
    {"subtract", 4, subtract, DETERMINISTIC}, {"negate", 4, negate, DETERMINISTIC},
    {"scale", 1, scale, DETERMINISTIC},       {"sum", 16, total, DETERMINISTIC},
    {"dot", 8, total, DETERMINISTIC},         {0},
};
