// What fp.c needs to multiply, from kernel_simd.c or kernel_serial.c. A product is made in three
// steps, so that operands can be used twice and columns can be added up before they are reduced.
//
// An operand is a value in centred digits, and columns are the coefficients of a product of two.
// Both may wrap around on the way, as long as what is reduced is a sum of at most FP_MAX_TERMS
// products of operands that came straight from fp_operand_from.
#pragma once

#include "groups/pairing/fp.h"

#ifdef BLINDSUM_SIMD
// Two digits of 13 bits for each limb.
typedef i16x8 fp_digit;
typedef u32x4 fp_column;
enum { FP_COLUMNS = (4 * FP_LIMBS) - 1 };
#else
typedef int32_t fp_digit;
typedef uint64_t fp_column;
enum { FP_COLUMNS = (2 * FP_LIMBS) - 1 };
#endif

typedef struct {
  fp_digit digits[FP_LIMBS];
} fp_operand;

typedef struct {
  fp_column sums[FP_COLUMNS];
} fp_columns;

// `minus_inverse` is -1/p modulo 2^26.
void fp_kernel_set_up(const fp *prime, uint32_t minus_inverse);

void fp_operand_from(fp_operand *out, const fp *a);
void fp_columns_multiply(fp_columns *out, const fp_operand *a, const fp_operand *b);

// Montgomery's reduction: (in + q * p) / R, for the q within about R/2 of zero that makes the
// division exact. All limbs but the last are in [0, 2^26). It overwrites `in`.
void fp_columns_reduce(fp *out, fp_columns *in);
