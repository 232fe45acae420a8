// A slot of BGN is a tuple in G1 followed by one in G2, or a single tuple in GT. Each of these
// sections is handed in turn to the operations of tuple.c and elgamal.c, as if it were a whole
// slot.
#pragma once

#include "schemes/tuple.h"

typedef struct section {
  tuple_scheme scheme;
  const struct section *previous; // in the slot
  const struct section *next;
} section;

// The first sections of a fresh ciphertext and of a product.
extern const section g1_section, product_section;

// What the sections before this one take up in a list of one table, element or encoding for each.
typedef struct {
  size_t table, element, encoding[ENCODING_FORM_COUNT];
} section_offsets;

section_offsets section_offsets_of(const section *s);

// The chunk's slots in one input, cut down to a section, in new scratch.
void *section_slots(chunk *work, const section *s, size_t input);

// Room for `count` such slots, and the way from there into the output's slots from `first` on.
void *section_slots_take(chunk *work, const section *s, size_t count);
void section_slots_write(const chunk *work, const section *s, size_t first, const void *slots,
                         size_t count);

// Runs the operation of that name on the chunk's items, which stand first in `inputs`. It has a
// seed of its own: a nonce shared between G1 and G2 would give the plaintext away to a pairing.
status section_run(chunk *work, const section *s, const char *name, void *output,
                   const buffer inputs[JOB_MAX_INPUTS]);

// Decodes and validates one section of each of `count` inputs, one or two, from `input` on.
status section_read(tuples *out, chunk *work, const section *s, size_t input, size_t count);
