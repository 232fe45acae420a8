// Linear algebra on ciphertexts that are tuples of points on a curve. It has a module of its own,
// which a page that only encrypts does not download.
#pragma once

#include "groups/horner.h"
#include "schemes/tuple.h"

// The subject of that module.
typedef struct {
  tuple_scheme scheme;
  horner_function *horner_vartime;
} linear_scheme;

extern const operation linear_operations[];
