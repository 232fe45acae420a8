// The Terelius-Wikström proof that rows of ElGamal ciphertexts under a key P were refreshed and
// permuted. It is sound if nobody knows a relation between the generators G, H and H[i].
// docs/formats/shuffle.md has the format and the transcript.
//
// Output row i is input row p(i), with (rho G, rho P) added to each ciphertext. The prover commits
// to the permutation as C[p(i)] = r[p(i)] G + H[i], is given a challenge u[j] for each input row,
// and sets v[i] = u[p(i)]. A chain B[i] = b[i] G + v[i] B[i - 1], from B[-1] = H, commits to the
// running products of v. One sigma protocol then proves knowledge of v, b and the x in:
//
//   sum       sum C[j] - sum H[i] = x1 G
//   product   B[last] - (product of u[j]) H = x2 G
//   opening   sum u[j] C[j] = x3 G + sum v[i] H[i]
//   column k  sum u[j] input[j][k] = x[k] (G, P) + sum v[i] output[i][k]
//   link i    B[i] = b[i] G + v[i] B[i - 1]
//
// A job works on a page of consecutive rows. Its first two inputs are the page and a secret seed,
// from which the prover draws all its randomness, and the verifier its weights.
#pragma once

#include "joint/draw.h"

typedef struct {
  uint32_t width; // ciphertexts in a row
  uint32_t first; // the number of the page's first row
  uint32_t count; // rows in the page
} shuffle_page;

// The equations other than the links, in the order of their witnesses and announcements. A column
// has one witness, and an announcement for each half of its ciphertexts.
enum { AT_SUM, AT_PRODUCT, AT_OPENING, AT_COLUMNS };

// What every job starts from.
typedef struct {
  algebra f;
  shuffle_page page;
  const uint32_t *seed;
} shuffle_job;

static inline shuffle_job shuffle_job_of(const chunk *work) {
  return (shuffle_job){algebra_of(work), *(const shuffle_page *)chunk_input(work, 0),
                       chunk_input(work, 1)};
}

// The prover's jobs, in the order of their use. All are constant-time in the seed and the records.
// Records are those of joint/sort.h, and points are in the compact form.

// An item is a ciphertext.
// (page, seed, table of G, table of P, input rows) -> row records, whose keys define p
status shuffle_refresh(chunk *work);
// (page, seed, sorted row records, the elements H[i]) -> generator records, whose keys are p(i);
// the output's elements, a column of points at a time; the nonces of v; and the output rows
status shuffle_unpack(chunk *work);
// An item is a row.
// (page, seed, table of G, sorted generator records) -> the points C[j]
status shuffle_commit(chunk *work);
// An item is a row.
// (page, seed, the digest that gives u) -> challenge records, whose keys are those of the rows
status shuffle_challenges(chunk *work);
// Takes the pages in order. The totals are the witnesses x, but the product of v so far stands in
// the place of x2.
// (page, seed, the digest that gives u, sorted challenge records, totals or nothing at first)
// -> new totals, then the running product of v before the page and after each of its rows
status shuffle_accumulate(chunk *work);
// An item is a row.
// (page, seed, table of G, table of H, those running products) -> B[i] and its link's announcement
status shuffle_chain(chunk *work);
// (page, seed, table of G, table of P, the sums over all rows of v's nonces times H[i] and times
// each column of points) -> the announcements of the other equations
status shuffle_announce(chunk *work);
// An item is a row.
// (page, seed, the digest that gives c, sorted challenge records) -> the responses for b and v
status shuffle_respond_rows(chunk *work);
// (a page of all rows, seed, the digest that gives c, totals) -> the responses for x
status shuffle_respond_totals(chunk *work);

// The verifier adds up all equations with random weights. Its jobs give the factor of each point,
// and fail with STATUS_INVALID_ARGUMENT if a response is not below the order.

// Weighs a page of a public proof.
// (page, seed, the digests that give u and c, the responses of the page and of any next row)
// -> the factors of the page's input rows, output rows, C[j], chain and H[i]; then its summary
status shuffle_weigh_rows_vartime(chunk *work);
// Weighs the rest of a public proof.
// (page, seed, the digest that gives c, the responses for x, each page's summary) -> the factors
// of the announcements, G, P and H
status shuffle_weigh_totals_vartime(chunk *work);

// The list ends with an entry whose name is NULL.
extern const operation shuffle_operations[];
