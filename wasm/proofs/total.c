// The multi-scalar multiplication (MSM) that ends a verification, over any range of a batch's
// records. It is cut into parts that threads can share: short dot products, or the windows of
// Pippenger's method over slices of WINDOW_MAX_TERMS points.
#include "proofs/operations.h"
#include "proofs/relation.h"
#include "proofs/windows.h"

enum { DECODED = 1, FACTORS, RECORD_RANGE, PARTS };

typedef struct {
  uint32_t first, count; // records
  uint32_t batch_count;  // records in all
  uint32_t width;        // of a window; 0 if the parts are dot products
} record_range;

status proof_dot_parts(chunk *work) {
  const relation r = relation_open(work);
  const group *g = r.group;
  const record_range *s = chunk_input(work, RECORD_RANGE);
  const size_t first = (s->first * r.counts.point_count) + work->first;
  const integers k = {scalars_at(g, chunk_input(work, FACTORS), first), g->integer_words,
                      g->order_bits};
  g->dot(element_at(g, chunk_output(work), work->first / work->job->operation->grain),
         element_at(g, chunk_input(work, DECODED), first), k, work->count, work->scratch);
  return STATUS_OK;
}

status proof_window_parts_vartime(chunk *work) {
  const relation r = relation_open(work);
  const group *g = r.group;
  const record_range *s = chunk_input(work, RECORD_RANGE);
  const size_t terms = s->count * r.counts.point_count;
  const size_t slices = DIVIDE_UP(terms, WINDOW_MAX_TERMS);
  const size_t skipped = (work->first % slices) * WINDOW_MAX_TERMS;
  const size_t first = (s->first * r.counts.point_count) + skipped;
  const size_t count = MIN(WINDOW_MAX_TERMS, terms - skipped);

  const integers k = {scalars_at(g, chunk_input(work, FACTORS), first), g->integer_words,
                      g->order_bits};
  windows_sum_vartime(element_at(g, chunk_output(work), work->first), g,
                      element_at(g, chunk_input(work, DECODED), first), k, count,
                      work->first / slices, s->width, work->scratch);
  return STATUS_OK;
}

// The shared bases occur in every record, so their factors are added up first.
static void total_of_bases(element *out, const chunk *work, const relation *r, arena scratch) {
  const group *g = r->group;
  const record_range *s = chunk_input(work, RECORD_RANGE);
  const size_t bases = r->counts.base_count;
  const uint32_t *of_bases =
      scalars_at(g, chunk_input(work, FACTORS), s->batch_count * r->counts.point_count);
  uint32_t *k = scalars_take(g, &scratch, bases);
  for (size_t i = s->first * bases; i < (s->first + s->count) * bases; i++) {
    uint32_t *sum = scalars_at(g, k, i % bases);
    scalars_add(sum, g, sum, scalars_at(g, of_bases, i));
  }
  g->dot(out, r->bases, (integers){k, g->integer_words, g->order_bits}, bases, scratch);
}

status proof_conclude_vartime(chunk *work) {
  const relation r = relation_open(work);
  const group *g = r.group;
  const record_range *s = chunk_input(work, RECORD_RANGE);
  element *total = elements_take(g, &work->scratch, 1);
  element *next = elements_take(g, &work->scratch, 1);
  windows_join_vartime(total, g, work->job->inputs[PARTS], s->width, work->scratch);
  total_of_bases(next, work, &r, work->scratch);
  g->add(total, total, next, 1, work->scratch);
  *(bool *)chunk_output(work) = element_is_identity(g, total) != 0;
  return STATUS_OK;
}
