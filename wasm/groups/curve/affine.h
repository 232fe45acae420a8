// A point as it is stored in memory: the group's `element`.
#pragma once

#include "groups/curve/field_rules.h"

// Canonical coordinates. The identity is (0, 0), and no other element has y = 0.
typedef struct {
  u256 x, y;
} affine;

// The coordinate in which a point differs from its negative.
#if CURVE_IS_EDWARDS
#define SIGNED_COORDINATE x
#else
#define SIGNED_COORDINATE y
#endif

static const affine AFFINE_IDENTITY = {0};

static inline mask affine_is_identity(const affine *a) { return u256_is_zero(&a->y); }

static inline void affine_negate_if(affine *a, mask choice) {
  u256_negate_if(&a->SIGNED_COORDINATE, &FIELD_PRIME, choice);
}
