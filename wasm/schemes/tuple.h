// Schemes whose ciphertext is a tuple of group elements, added and scaled part by part. Their
// homomorphic operations need no key, and are written here once.
//
// Between C and TypeScript a ciphertext's body fills a slot: its form, then the parts' encodings,
// then padding up to the size of the working form.
#pragma once

#include "base/job.h"
#include "groups/group.h"

// The subject of a scheme's module.
typedef struct {
  const group *group;
  size_t width; // parts in a ciphertext
} tuple_scheme;

static inline const group *tuple_group(const chunk *work) {
  return ((const tuple_scheme *)work->subject)->group;
}

// `count` ciphertexts: all their first parts, then all their second parts, and so on.
typedef struct {
  const group *group;
  size_t count;
  element *parts;
} tuples;

static inline element *tuples_part(tuples list, size_t part) {
  return element_at(list.group, list.parts, part * list.count);
}

// Room for `count` ciphertexts, from the chunk's scratch.
tuples tuples_take(chunk *work, size_t count);

// Decodes the chunk's ciphertexts from the slots of one input. This is the only way in for a
// caller's ciphertexts, so every operation validates.
status tuples_read(tuples *out, chunk *work, size_t input);

// Decodes and validates inputs 0 and 1 together, so that even one pair of ciphertexts fills the
// lanes.
status tuples_read_both(tuples *a, tuples *b, chunk *work);

// Decodes slots that never left the library, without validating them. The group must have
// decode_trusted.
status tuples_read_trusted(tuples *out, chunk *work, size_t input);

// Encodes ciphertexts to the output's slots, from slot `first` on.
void tuples_write(const chunk *work, size_t first, tuples list, encoding_form as);

// The chunk's integers in one input.
integers tuples_read_integers(const chunk *work, size_t input);

// The homomorphic operations. Each list ends with an entry whose name is NULL.
extern const operation tuple_operations[];
// Those operations with smaller chunks, for elements of thousands of bits.
extern const operation wide_tuple_operations[];
