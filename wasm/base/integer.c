#include "base/integer.h"

#include "base/declassify.h"

static mask is_short(const uint32_t *k, size_t word_count) {
  const mask negative = mask_is_negative((int32_t)k[word_count - 1]);
  uint32_t excess = 0;
  for (size_t i = SHORT_BITS / 32; i < word_count; i++) {
    excess |= k[i] ^ negative;
  }
  // -2^64 would fit, but the promise is about |k|.
  return mask_is_zero(excess) & ~(negative & mask_is_zero(k[0] | k[1]));
}

integers integers_measure(const uint32_t *words, size_t stride, size_t count, unsigned full_bits) {
  integers list = {.words = words, .stride = stride};
  mask all_short = ~(mask)0;
  for (size_t i = 0; i < count; i++) {
    all_short &= is_short(integer_at(list, i), stride);
  }
  // Whether all are short is the only thing that timing may reveal of the integers.
  list.bits = mask_select(DECLASSIFIED(all_short), SHORT_BITS, full_bits);
  return list;
}
