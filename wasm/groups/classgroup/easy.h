// The subgroup F of orders.h, in which discrete logarithms are easy. It is isomorphic to the
// numbers 1 + t sqrt(K) modulo M, up to rational factors, so its powers and logarithms take no
// composition of forms.
#pragma once

#include "groups/classgroup/orders.h"

// Raises the generator of the easy subgroup F to any power m.
void easy_power_vartime(form *out, const orders *o, zint m, arena scratch);

// Finds the discrete logarithm of a form in the easy subgroup F. It is below M, and `out` has as
// many words as M. False if x is not in F.
bool easy_logarithm_vartime(natural out, const orders *o, const form *x, arena scratch);
