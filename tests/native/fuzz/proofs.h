// What the decoders of proofs share.
#pragma once

#include "fuzz.h"
#include "proofs/values.h"

// Where the points of a proof are.
typedef struct {
  size_t start, count, length;
} point_places;

// An input is a few changes to a true proof, since bytes that are wrong throughout show little.
// Each is (its kind, a place, a byte).
buffer take_changed(buffer genuine, point_places points);

algebra algebra_for(const decoder *self);
buffer room_for_equation(const algebra *f, size_t points, size_t generators);

// Whether a sum of own points and generators is the identity. Its factors are in that order.
bool adds_up_to_zero(const algebra *f, buffer own, buffer generators, const scalar *k);

// (changes to a record of an aggregate proof)
bool check_aggregate(const decoder *self);
