#include "proofs/products.h"

#include <string.h>

#include "groups/scalars.h"

status products_compute(const group *g, const void *generator_table, const product *list,
                        size_t count, arena scratch) {
  fixed_sum *sums = ARENA_ARRAY(&scratch, fixed_sum, count);
  element *results = elements_take(g, &scratch, count);
  // A base without a table is multiplied first, and its sum starts from there.
  element *starts = elements_take(g, &scratch, count);
  uint32_t *factors = scalars_take(g, &scratch, count);
  size_t start_count = 0;

  for (size_t i = 0; i < count; i++) {
    const product *p = &list[i];
    sums[i] = (fixed_sum){.terms = {{p->table, p->k, g->order_bits},
                                    {p->l == NULL ? NULL : generator_table, p->l, p->l_bits}}};
    if (p->table != NULL) {
      continue;
    }
    element *start = element_at(g, starts, start_count);
    if (p->decoded != NULL) {
      memcpy(start, p->decoded, g->element_size);
    } else if (g->decode(start, &(encoding){p->base, ENCODING_COMPACT}, 1, scratch) != 1) {
      return STATUS_INVALID_CIPHERTEXT;
    }
    memcpy(scalars_at(g, factors, start_count++), p->k, g->integer_words * sizeof(uint32_t));
    sums[i].start = start;
  }
  if (start_count > 0) {
    const integers k = {factors, g->integer_words, g->order_bits};
    g->multiply(starts, starts, k, start_count, scratch);
  }
  g->multiply_fixed(results, sums, count, scratch);
  for (size_t i = 0; i < count; i++) {
    g->encode(list[i].out, element_at(g, results, i), ENCODING_COMPACT);
  }
  return STATUS_OK;
}
