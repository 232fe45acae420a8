// Arithmetic on vectors of elements and of scalars, item by item. An input of a single item stands
// for that item in every place. All of it is constant-time in scalars, signs and elements, except
// that the elements given to `multiply_each` are public. The subject is a tuple_scheme.
#pragma once

#include "base/job.h"

// The list ends with an entry whose name is NULL.
extern const operation elementwise_operations[];
