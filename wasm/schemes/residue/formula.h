// Straight-line programs over naturals and rings, which ts/bignum records from a scheme's
// equations. A formula has no branch and no loop, and its sizes are fixed when it is recorded. So
// it is constant-time, except for its VARTIME instructions and the moment at which it refuses an
// input.
#pragma once

#include "base/job.h"

// In the order of ts/bignum/formula.ts. `r` is a ring and `n` the numbers of an instruction.
typedef enum {
  OP_READ,        // big-endian bytes of input n[0], at n[1] + item * n[2]
  OP_READ_LITTLE, // the same, little-endian
  OP_WRITE,       // (a) as n[0] big-endian bytes of the output, at n[1] + item * n[2]
  OP_RANDOM,
  OP_REQUIRE,  // (flag), or else fail with status n[0]
  OP_ADD,      // (a, b)
  OP_SUB,      // (a, b)
  OP_MUL,      // (a, b)
  OP_SLICE,    // (a) from bit n[0] on
  OP_IS_BELOW, // (a, b)
  OP_IS_EQUAL, // (a, b)
  OP_SELECT,   // (flag, if set, if clear), which may be residues

  OP_ENTER,      // (r, natural)
  OP_LEAVE,      // (r, a)
  OP_PRODUCT,    // (r, a, b)
  OP_SQUARE,     // (r, a), n[0] times over
  OP_POWER,      // (r, a, exponent of n[0] bits)
  OP_COMB,       // (r, a), for exponents of n[0] bits
  OP_COMB_POWER, // (r, comb, exponent of n[0] bits)

  OP_QUOTIENT_VARTIME,    // (a, b)
  OP_REMAINDER_VARTIME,   // (a, b)
  OP_GCD_VARTIME,         // (a, b)
  OP_INVERSE_VARTIME,     // (a, modulus), or 0
  OP_JACOBI_VARTIME,      // (a, n), plus 1
  OP_RING_VARTIME,        // (modulus)
  OP_SQUARE_RING_VARTIME, // (the modulus's root)
  OP_BABIES_VARTIME,      // (r, base): a store of n[0] baby steps
  OP_LOG_VARTIME,         // (r, a, base, 1 / base, store of n[0] steps), within n[1] giant steps
} opcode;

typedef enum { IN_REGISTERS, IN_FORMULA, IN_TABLES, IN_OUTPUT } space;

// A natural below 2^bits, or bits / 8 opaque bytes. A result never overlaps an operand.
typedef struct {
  uint32_t place; // an offset that 16 divides, plus its space
  uint32_t bits;
} operand;

typedef struct {
  uint32_t opcode;
  uint32_t numbers[3];
  operand out;
  operand in[5];
} instruction;

// Its constants follow its instructions.
typedef struct {
  uint32_t length;
  uint32_t register_bytes;
  uint32_t padding[2];
  instruction instructions[];
} formula;

// (formula, its tables or nothing, up to four inputs) -> what it writes. An item is one evaluation.
status formula_evaluate(chunk *work);
