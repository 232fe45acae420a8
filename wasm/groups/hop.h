// What Pollard's kangaroo method needs of a curve: many independent additions whose results are
// affine, so that their coordinates can choose the next jump. These coordinates decide the contents
// of table files, so a group may never change them. Nothing here is constant-time.
#pragma once

#include "groups/group.h"

enum { COORDINATE_WORDS = 8 };

// An element's image on a short Weierstrass curve, under a one-to-one homomorphism, in canonical
// affine coordinates. An element and its negative share x, and differ in the parity of y. The
// identity is all zeros.
typedef struct {
  uint32_t x[COORDINATE_WORDS], y[COORDINATE_WORDS];
} affine_point;

typedef struct {
  void (*to_affine)(affine_point *out, const element *in, size_t count, arena scratch);

  // Moves a herd of kangaroos by one jump each. That is at[i] += *by[i] for i < count, where count
  // >= 1. The two must differ in x, and neither may be the identity.
  void (*hop_vartime)(affine_point *at, const affine_point *const *by, size_t count, arena scratch);
} group_hop;
