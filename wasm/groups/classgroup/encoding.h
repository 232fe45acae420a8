// Forms as bytes of a fixed length (docs/formats/keys.md). Each form has one encoding of each kind.
#pragma once

#include "groups/classgroup/form.h"

// A compressed form is three quarters as long, by the method of Dobson, Galbraith and Smith.
size_t form_encoded_bytes(const class_group *group, bool is_compressed);

void form_encode(uint8_t *out, const class_group *group, const form *x, bool is_compressed,
                 arena scratch);

// False unless the bytes are those that form_encode gives for a reduced, primitive form.
bool form_decode(form *out, const class_group *group, const uint8_t *in, bool is_compressed,
                 arena scratch);
