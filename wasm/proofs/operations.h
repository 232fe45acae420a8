// The jobs of proofs, whose subject is a tuple_scheme. proofs/relation.h explains the terms. Points
// are in the compact form unless they are called elements, and integers are smaller than the order.
#pragma once

#include "base/job.h"

// (relation, secrets, a table for each shared base or nothing) -> records, in place
// An item is a branch of a record.
status proof_commit(chunk *work);
// (relation, secrets) -> records, in place
status proof_respond(chunk *work);

// Decodes the public points of a batch of proofs. An item is a point.
// (relation, records) -> decoded: an element for each point, then for each a byte that is 1 if it
// was not valid
status proof_decode_vartime(chunk *work);
// (relation, decoded) -> the statements' own points, in the working form. An item is one of them.
status proof_own_points(chunk *work);
// Combines the equations of a batch of public proofs with random weights.
// (relation, records, decoded) -> factors: a scalar for each point, then for each record's shared
// bases, then each record's verdict
status proof_weigh_vartime(chunk *work);
// Computes parts of the verifier's multi-scalar multiplication with `dot`. An item is a point.
// (relation, decoded, factors, record_range) -> parts: an element for each chunk
status proof_dot_parts(chunk *work);
// Computes parts of a verifier's multi-scalar multiplication by Pippenger's method. An item is one
// window of a slice of the points.
// (relation, decoded, factors, record_range) -> parts: an element for each item
status proof_window_parts_vartime(chunk *work);
// Finishes the verification of a batch of public proofs.
// (relation, decoded, factors, record_range, parts) -> a byte that is 1 if all of them hold
status proof_conclude_vartime(chunk *work);

// () -> G, as an element
status algebra_generator(chunk *work);
// () -> uniform scalars
status algebra_random(chunk *work);
// (integers a, integers b) -> the scalar that is the sum of a[i] * b[i]
status algebra_scalar_dot(chunk *work);
// (table of G, table of the one base, or else a base for each, k, l or nothing) -> k * base + l * G
status algebra_products(chunk *work);
// (rows of points, rows of integers) -> the dot product of each row
status algebra_point_dot(chunk *work);

// Each list ends with an entry whose name is NULL.
extern const operation proof_operations[];
// The jobs for elements of thousands of bits, which have smaller chunks and no windows.
extern const operation wide_proof_operations[];
