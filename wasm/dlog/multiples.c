#include "dlog/multiples.h"

#include <string.h>

#include "base/compiler.h"

static unsigned bit_length(logarithm value) {
  const logarithm absolute = value < 0 ? -value : value;
  const uint64_t high = (uint64_t)(absolute >> 64);
  return high != 0 ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)absolute | 1);
}

element *multiples_vartime(multiples of, const element *start, const logarithm *values,
                           size_t count, arena *scratch) {
  element *out = elements_take(of.group, scratch, count);
  arena rest = *scratch;
  fixed_sum *sums = ARENA_ARRAY(&rest, fixed_sum, count);
  uint32_t *k = ARENA_ARRAY(&rest, uint32_t, count *SHORT_WORDS);
  for (size_t i = 0; i < count; i++, k += SHORT_WORDS) {
    for (size_t word = 0; word < SHORT_WORDS; word++) {
      k[word] = (uint32_t)(values[i] >> (32 * word));
    }
    sums[i] = (fixed_sum){start, {{of.table, k, MAX(bit_length(values[i]), of.least_bits)}}};
  }
  of.group->multiply_fixed(out, sums, count, rest);
  return out;
}

bool multiples_match_vartime(logarithm *m, multiples of, const element *target,
                             const logarithm candidates[2], arena scratch) {
  const element *points = multiples_vartime(of, NULL, candidates, 2, &scratch);
  for (size_t i = 0; i < 2; i++) {
    if (memcmp(element_at(of.group, points, i), target, of.group->element_size) == 0) {
      *m = candidates[i];
      return true;
    }
  }
  return false;
}
