// The numbers of secp256k1. groups/curve/parameters.h says what each is.
#pragma once

#include "groups/curve/u256.h"
#include "groups/secp256k1/secp256k1.h"

#define CURVE_GROUP secp256k1
#define CURVE_WALK secp256k1_walk
#define CURVE_HORNER secp256k1_horner_vartime
#define CURVE_FORMULAS "groups/secp256k1/point_formulas.inc"
#define CURVE_IS_EDWARDS 0
#define CURVE_HAS_GLV 1

enum { PRIME_BITS = 256, GAP_HIGH = 1, GAP_LOW = 977, MINUS_INVERSE_OF_PRIME = 0x12253531 };
enum { ORDER_BITS = 256, WORKING_BYTES = 65, COMPACT_BYTES = 33, CURVE_B = 7 };

static const u256 FIELD_PRIME = U256(0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff,
                                     0xffffffff, 0xfffffffe, 0xfffffc2f);

static const u256 CURVE_ORDER = U256(0xffffffff, 0xffffffff, 0xffffffff, 0xfffffffe, 0xbaaedce6,
                                     0xaf48a03b, 0xbfd25e8c, 0xd0364141);

static const u256 GENERATOR_X = U256(0x79be667e, 0xf9dcbbac, 0x55a06295, 0xce870b07, 0x029bfcdb,
                                     0x2dce28d9, 0x59f2815b, 0x16f81798);
static const u256 GENERATOR_Y = U256(0x483ada77, 0x26a3c465, 0x5da4fbfc, 0x0e1108a8, 0xfd17b448,
                                     0xa6855419, 0x9c47d08f, 0xfb10d4b8);

// The cube root of one for which (beta * x, y) = lambda * (x, y); see scalar_glv_split.
static const u256 BETA = U256(0x7ae96a2b, 0x657c0710, 0x6e64479e, 0xac3434e9, 0x9cf04975,
                              0x12f58995, 0xc1396c28, 0x719501ee);
