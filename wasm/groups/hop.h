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

// Room for the position of one kangaroo. The group lays out an array of them as suits its
// arithmetic, in fours, so only its own functions can read one. An array starts as zeros.
typedef struct {
  _Alignas(16) uint8_t room[96];
} position;

// As much of an affine_point as a walk's rules look at.
typedef struct {
  uint32_t x[4]; // the lowest words
  uint32_t y_parity;
} landing;

typedef struct {
  void (*to_affine)(affine_point *out, const element *in, size_t count, arena scratch);

  void (*put)(position *positions, size_t index, const affine_point *at);
  void (*get)(affine_point *out, const position *positions, size_t index);

  // Moves a herd of kangaroos by one jump each. That is positions[i] += *by[i] for i < count, where
  // count >= 1. The two must differ in x, and neither may be the identity. Later positions become
  // unspecified.
  void (*hop_vartime)(landing *out, position *positions, const affine_point *const *by,
                      size_t count, arena scratch);
} group_hop;
