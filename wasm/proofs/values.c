#include "proofs/values.h"

#include <string.h>

// The most in one call of `dot` and of `decode`, whose scratch grows with them.
enum { DOT_TERMS = 48, DECODED_POINTS = 256 };

void linear_combination(element *out, const algebra *f, const element *in, integers k,
                        size_t count) {
  const group *g = f->group;
  arena scratch = f->scratch;
  element *part = elements_take(g, &scratch, 1);
  for (size_t done = 0; done < count; done += DOT_TERMS) {
    const integers rest = {integer_at(k, done), k.stride, k.bits};
    g->dot(done == 0 ? out : part, element_at(g, in, done), rest, MIN(DOT_TERMS, count - done),
           scratch);
    if (done > 0) {
      g->add(out, out, part, 1, scratch);
    }
  }
}

void scalar_list_invert(scalar *out, const algebra *f, const scalar *in, size_t count) {
  scalar product = small(1);
  for (size_t i = 0; i < count; i++) {
    out[i] = product;
    product = times(f, product, in[i]);
  }
  product = inverse(f, product);
  for (size_t i = count; i-- > 0;) {
    out[i] = times(f, out[i], product);
    product = times(f, product, in[i]);
  }
}

bool point_list_decode(element *out, const algebra *f, const uint8_t *in, size_t count) {
  arena scratch = f->scratch;
  encoding *encodings = ARENA_ARRAY(&scratch, encoding, MIN(DECODED_POINTS, count));
  for (size_t done = 0; done < count; done += DECODED_POINTS) {
    const size_t size = MIN(DECODED_POINTS, count - done);
    for (size_t i = 0; i < size; i++) {
      encodings[i] = (encoding){&in[(done + i) * f->point_bytes], ENCODING_COMPACT};
    }
    if (f->group->decode(element_at(f->group, out, done), encodings, size, scratch) != size) {
      return false;
    }
  }
  return true;
}

void point_list_encode(uint8_t *out, const algebra *f, const element *in, size_t count) {
  for (size_t i = 0; i < count; i++) {
    f->group->encode(&out[i * f->point_bytes], element_at(f->group, in, i), ENCODING_COMPACT);
  }
}

bool scalar_list_decode(scalar *out, const algebra *f, const uint8_t *in, size_t count) {
  mask are_valid = ~(mask)0;
  for (size_t i = 0; i < count; i++) {
    out[i] = small(0);
    are_valid &= scalars_decode(out[i].words, f->group, &in[i * SCALAR_BYTES]);
  }
  return are_valid != 0;
}

void scalar_list_encode(uint8_t *out, const algebra *f, const scalar *in, size_t count) {
  for (size_t i = 0; i < count; i++) {
    scalars_encode(&out[i * SCALAR_BYTES], f->group, in[i].words);
  }
}
