// The jobs on keys that every tuple_scheme shares, if its secret is a scalar s and its public key a
// point P.
#pragma once

#include "schemes/tuple.h"

// Ends with an entry whose name is NULL.
extern const operation key_operations[];
