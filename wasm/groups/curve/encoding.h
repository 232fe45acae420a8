// The encodings of points, which each curve's own folder defines. Contracts are in groups/group.h.
#pragma once

#include "groups/group.h"

size_t curve_decode(element *out, const encoding *in, size_t count, arena scratch);
void curve_encode(uint8_t *out, const element *in, encoding_form as);
