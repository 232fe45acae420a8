// The constants of ristretto255. groups/curve/parameters.h explains those that every curve has.
#pragma once

#include "groups/curve/u256.h"
#include "groups/ristretto255/ristretto255.h"

#define CURVE_GROUP ristretto255
#define CURVE_WALK ristretto255_walk
#define CURVE_HORNER ristretto255_horner_vartime
#define CURVE_FORMULAS "groups/ristretto255/point_formulas.inc"
#define CURVE_IS_EDWARDS 1
#define CURVE_HAS_GLV 0

enum { PRIME_BITS = 255, GAP_HIGH = 0, GAP_LOW = 19, MINUS_INVERSE_OF_PRIME = 0x286bca1b };
enum { ORDER_BITS = 253, WORKING_BYTES = 64, COMPACT_BYTES = 32 };

static const u256 FIELD_PRIME = U256(0x7fffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff,
                                     0xffffffff, 0xffffffff, 0xffffffed);

static const u256 CURVE_ORDER = U256(0x10000000, 0x00000000, 0x00000000, 0x00000000, 0x14def9de,
                                     0xa2f79cd6, 0x5812631a, 0x5cf5d3ed);

// The chosen point for the base point of Ed25519.
static const u256 GENERATOR_X = U256(0x39f94a35, 0x5b614771, 0x3b818542, 0x0c61c592, 0x65902c83,
                                     0x1452104c, 0x6644e5ed, 0x10cd9bc2);
static const u256 GENERATOR_Y = U256(0x1dfcf70f, 0xa2095be5, 0x64a48a66, 0x60dc1135, 0x7118a66f,
                                     0x45a05dca, 0x2132d65a, 0x741d6613);

// d = -121665 / 121666, and twice that
static const u256 CURVE_D = U256(0x52036cee, 0x2b6ffe73, 0x8cc74079, 0x7779e898, 0x00700a4d,
                                 0x4141d8ab, 0x75eb4dca, 0x135978a3);
static const u256 CURVE_2D = U256(0x2406d9dc, 0x56dffce7, 0x198e80f2, 0xeef3d130, 0x00e0149a,
                                  0x8283b156, 0xebd69b94, 0x26b2f159);

// i, the even square root of -1
static const u256 ROOT_OF_MINUS_ONE = U256(0x2b832480, 0x4fc1df0b, 0x2b4d0099, 0x3dfbd7a7,
                                           0x2f431806, 0xad2fe478, 0xc4ee1b27, 0x4a0ea0b0);

// T, a point of order 8
static const u256 TORSION_X = U256(0x1fd5b9a0, 0x06394a28, 0xe9339932, 0x38de4abb, 0x5c193c70,
                                   0x13e5e238, 0xdea14646, 0xc545d14a);
static const u256 TORSION_Y = U256(0x05fc536d, 0x880238b1, 0x3933c6d3, 0x05acdfd5, 0xf098eff2,
                                   0x89f4c345, 0xb027b2c2, 0x8f95e826);
