// The proofs of a transfer. The sender's balance is the commitment B with the handle D. The amount
// is C, with a handle for the sender, the receiver and the auditor, and C' commits afresh to what
// is left. A range proof shows that C and C' hold 48-bit numbers, and a sigma protocol that the
// sender knows v, r, r' and s with
//
//   C           = r * H + v * G
//   C + C' - B  = r' * H + s * (D_sender - D)      the amount and the rest add up to the balance
//   H           = s * P_sender                     the account is theirs
//   D_each      = r * P_each                       all three read the same amount
//
// The sigma proof is its 128-bit challenge and the responses; with its six commitments in the place
// of the challenge, a transfer would pass 1 kB. It hashes the range proof too, and so signs it.
//
// A record is the statement, the range proof and the sigma proof. The statement is a hash of the
// label, the ledger and the sequence number, and then the points below in the compact form.
#pragma once

#include "payments/range.h"

enum {
  SENDER_KEY,
  RECEIVER_KEY,
  AUDITOR_KEY,
  BALANCE,
  BALANCE_HANDLE,
  AMOUNT,
  SENDER_HANDLE,
  RECEIVER_HANDLE,
  AUDITOR_HANDLE,
  REST,
  STATEMENT_POINTS,
};

enum { CHALLENGE_BYTES = 16, WITNESS_COUNT = 4 };
enum { SIGMA_BYTES = CHALLENGE_BYTES + (WITNESS_COUNT * SCALAR_BYTES) };

static inline size_t transfer_statement_bytes(const algebra *f) {
  return SHA256_BYTES + (STATEMENT_POINTS * f->point_bytes);
}

// (generators, a record up to its sigma proof, the integers v, r, r' and s) -> the sigma proof
// Constant-time in those and its nonces.
status transfer_sign(chunk *work);

// Checks the sigma proof of each public transfer, and reduces its range proof to an equation
// (range/equation.h). That is not well formed if the record is not, or if its sigma proof fails.
// (generators, records) -> an equation for each
status transfer_weigh_vartime(chunk *work);
