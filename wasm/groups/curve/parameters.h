// This folder is a group on any curve over a prime just below 2^255 or 2^256. It is compiled once
// for each curve, so that the curve's numbers are constants in the kernels; a module has one curve.
// The curve's own folder has its law, its encodings and the reduction of its scalars, and a
// parameters.h with:
//
//   CURVE_GROUP, CURVE_WALK   the names of its `group` and `group_walk`
//   CURVE_HORNER              the name of its function in groups/horner.h
//   CURVE_FORMULAS            the file of its law, for point.c
//   CURVE_IS_EDWARDS          1 for a twisted Edwards curve, 0 for a short Weierstrass one
//   CURVE_HAS_GLV             1 if it has a GLV endomorphism, which halves the length of scalars
//   FIELD_PRIME               p = 2^PRIME_BITS - GAP_HIGH * 2^32 - GAP_LOW, where GAP_HIGH <= 1
//                             and GAP_LOW <= 977
//   MINUS_INVERSE_OF_PRIME    -1/p modulo 2^30
//   CURVE_ORDER, ORDER_BITS   of the group
//   GENERATOR_X, GENERATOR_Y
//   WORKING_BYTES, COMPACT_BYTES
#pragma once

#ifdef CURVE_RISTRETTO255
#include "groups/ristretto255/parameters.h"
#else
#include "groups/secp256k1/parameters.h"
#endif
