#include "joint/sort.h"

#include <string.h>

#include "base/simd.h"

typedef struct {
  uint32_t record_bytes, run;
} sort_shape;

static mask is_below(const sort_key *a, const sort_key *b) {
  uint64_t borrow = 0;
  UNROLLED for (size_t i = 0; i < SORT_KEY_WORDS; i++) {
    borrow = ((uint64_t)a->words[i] - b->words[i] - borrow) >> 63;
  }
  return mask_from_bit((uint32_t)borrow);
}

// Leaves the record with the smaller key in `low`.
static void compare_exchange(uint8_t *low, uint8_t *high, size_t record_bytes) {
  const mask swaps = is_below((const sort_key *)high, (const sort_key *)low);
  for (size_t at = 0; at < record_bytes; at += sizeof(u32x4)) {
    const u32x4 a = simd_load(&low[at]);
    const u32x4 b = simd_load(&high[at]);
    const u32x4 difference = (a ^ b) & swaps;
    simd_store(&low[at], a ^ difference);
    simd_store(&high[at], b ^ difference);
  }
}

// One layer of the network, which pairs each place i with i ^ pattern. Every comparator puts the
// smaller key first, so places past the end act as keys of infinity, and are left out.
static void compare_layer(uint8_t *records, size_t count, size_t record_bytes, size_t half,
                          size_t pattern) {
  for (size_t start = 0; start < count; start += 2 * half) {
    for (size_t low = start; low < start + half; low++) {
      const size_t high = low ^ pattern;
      if (high < count) {
        compare_exchange(&records[low * record_bytes], &records[high * record_bytes], record_bytes);
      }
    }
  }
}

status sort_records(chunk *work) {
  const buffer in = work->job->inputs[0];
  const sort_shape *shape = chunk_input(work, 1);
  const size_t count = in.length / shape->record_bytes;
  uint8_t *records = memcpy(chunk_output(work), in.data, in.length);
  for (size_t run = shape->run; run < count; run *= 2) {
    // Two runs are merged by comparing one with the other's mirror image, and then by halving.
    compare_layer(records, count, shape->record_bytes, run, (2 * run) - 1);
    for (size_t half = run / 2; half > 0; half /= 2) {
      compare_layer(records, count, shape->record_bytes, half, half);
    }
  }
  return STATUS_OK;
}
