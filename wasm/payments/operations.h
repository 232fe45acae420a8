// The jobs of payments, whose subject is a vector_scheme.
#pragma once

#include "range/operations.h"

// Its tuples are balances: a commitment and two handles.
enum { BALANCE_WIDTH = 3 };

// Ends with an entry whose name is NULL.
extern const operation payment_operations[];
