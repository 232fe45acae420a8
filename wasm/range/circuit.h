// Constraints on the plaintexts m of some ciphertexts, as ts/proofs/aggregate/circuit.ts compiles
// them: rows that must each add up to zero, over m and two lists of N wires, a and b.
//
//   row k < N   a gate: a[k] * b[k] + its terms
//   row N       the lookup
//   row k > N   its terms alone
//
// The first D gates hold digits in base B, and the next B how often each digit occurs. That is the
// reciprocal argument of Bulletproofs++ (Eagen, Kanjalkar, Ruffing and Nick). After a is fixed
// comes a challenge e, and then
//
//   the gate of a digit is   (a[k] + e) * b[k] - 1
//   the lookup is            the sum of b[k] for k < D, less that of a[D + j] / (e + j) for j < B
//
// Two such sums of fractions agree at a random e only if they have the same poles, so every digit
// is below B.
#pragma once

#include "range/argument.h"

typedef enum { WIRE_A, WIRE_B, PLAINTEXT, CONSTANT, VARIABLE_KINDS } variable_kind;

// How the prover finds a term's variable, from what the row's earlier terms leave to be made up.
typedef enum {
  KNOWN,
  DIGIT, // the largest that does not pass it
  REST,  // all of it; the factor is 1
} term_role;

// factor * variable. The constant has the index 0 and the value 1.
typedef struct {
  uint32_t row, role, kind, index;
  scalar factor;
} circuit_term;

typedef struct {
  uint8_t digest[SHA256_BYTES]; // of the key and the constraints
  argument_shape shape;         // its length is N
  uint32_t digit_count, base;   // the base is a power of two, or 0 if there are no digits
  uint32_t ciphertext_count;
  uint32_t masked_place; // which point of a ciphertext holds m * G
  uint32_t term_count;
  // A row's terms lie together, after those that find its known wires. The gates come in rising
  // order, and so do the other rows.
  circuit_term terms[];
} circuit;

// A list of scalars for each kind of variable.
typedef struct {
  scalar *of[VARIABLE_KINDS];
} variables;

// Finds all wires but the digits' b, in constant time. They start as zeros.
void circuit_solve(variables values, const algebra *f, const circuit *c);

// e is the lookup's challenge, y weighs the rows, and u keeps the commitments to a and b apart.
typedef struct {
  scalar e, y, u;
} circuit_challenges;

// Row k is given the weight y^(k + 1), and so all rows add up to
//
//   <a, b> + wa.a + wb.b + wm.m + w1
//
// If that is zero, then with y[k] = y^(k + 1) the lists a + wb / y[] and u * (b + wa / y[]) have
// the weighted inner product
//
//   u * (the sum of wa[k] * wb[k] / y[k], less w1) - u * wm.m
//
// This writes `scale` times what is added to each list to `offsets`, which has 2N, and writes wm.
// Both start as zeros. It returns `scale` times the public part of that product.
scalar circuit_weigh(scalar *offsets, scalar *wm, algebra f, const circuit *c,
                     circuit_challenges with, scalar scale);
