// Marks a value that comes from secrets, but that may steer a branch. Each use says why. It has an
// effect only in the native build for valgrind, which reports every other such branch.
#pragma once

#include <stdint.h>

#ifdef BLINDSUM_TAINTED
#include <valgrind/memcheck.h>

static inline uint32_t declassified(uint32_t value) {
  VALGRIND_MAKE_MEM_DEFINED(&value, sizeof value);
  return value;
}

#define DECLASSIFIED(value) declassified(value)
#else
#define DECLASSIFIED(value) (value)
#endif
