// Baby-step giant-step in a ring, to a base that is part of a secret key. Nothing here is
// constant-time: a search's length and its memory accesses reveal the logarithm.
#pragma once

#include "base/status.h"
#include "bignum/ring.h"
#include "dlog/store.h"

// Stores the baby steps of a discrete-log search in a ring. They are base^i for i < count <= 2^20,
// and the store starts as zeros.
status small_log_fill_vartime(store into, const ring *r, const residue *base, uint32_t count,
                              arena scratch);

typedef struct {
  const ring *ring;
  const residue *base, *inverse;
  store babies;
  uint32_t baby_steps;
} small_log;

// Finds a small discrete logarithm in a ring, by baby-step giant-step. It searches outward from
// zero for an m with base^m = target, at most `reach` giant steps away, and gives m + reach *
// baby_steps. Fails with STATUS_OUT_OF_RANGE if there is none.
status small_log_search_vartime(natural out, const small_log *table, const residue *target,
                                uint32_t reach, arena scratch);
