// Castagnos-Laguillaumie (CL) encryption, in all its variants. With a generator g, a secret x and
// the key h = g^x:
//
//   encrypt   (c1, c2) = (g^r, f^m psi(h)^r)        decrypt   m = log_f (c2 / psi(c1^x))
//
// f generates the easy subgroup F of the suborder. In the compact variants g is in the maximal
// order and psi maps from there to the suborder; in the others psi does nothing. The variants
// differ only in how g and the conductor are chosen (ts/schemes/cl). Nothing is constant-time.
#pragma once

#include "base/job.h"

extern const operation cl_operations[];
