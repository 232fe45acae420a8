// Verifies a batch of transfers. Each sigma proof is checked by itself. The range proofs, each
// times a fresh uniform weight, become one multi-scalar multiplication in which they share the
// generators. All of it is public.
#pragma once

#include "payments/transfer.h"

size_t batch_entry_bytes(const algebra *f);

// Checks the sigma proof of each public transfer, and gives its range proof a random weight.
// (generators, records) -> an entry for each, which starts with a byte that is 1 unless the record
// is malformed or its sigma proof fails
status batch_weigh_vartime(chunk *work);
// (generators, entries, how many to take) -> terms: the points of their sum, then a factor of
// SCALAR_WORDS for each. There may be WINDOW_MAX_TERMS.
status batch_gather(chunk *work);
// Computes the Pippenger windows of a batch of public range proofs. An item is a window.
// (terms, their count and the width of a window) -> an element for each window
status batch_windows_vartime(chunk *work);
// Finishes the verification of a batch of public range proofs.
// (the windows, the count of terms and the width of a window) -> a byte that is 1 if the sum is the
// identity
status batch_conclude_vartime(chunk *work);
