// An equation "left = right" of joint/shuffle.h holds if
//
//   announcement + c left - (right, with each witness replaced by its response) = 0.
//
// Each is multiplied by a weight of 128 bits that the prover cannot know, and all are added up.
#include "joint/shuffle.h"

// What is drawn from the seed.
enum { EQUATION_WEIGHT, LINK_WEIGHT };

// A page's part in the factors of the points that all pages share.
typedef struct {
  scalar of_g, of_h; // to be subtracted
  scalar product;    // of the page's u[j]
} summary;

typedef struct {
  scalar of_b, of_v;
} row_responses;

static bool read_responses(row_responses *out, const algebra *f, const uint8_t *list, size_t row) {
  return scalar_list_decode(&out->of_b, f, &list[2 * row * SCALAR_BYTES], 1) &&
         scalar_list_decode(&out->of_v, f, &list[((2 * row) + 1) * SCALAR_BYTES], 1);
}

// The weight of each announcement other than the links'.
static const scalar *equation_weights(shuffle_job *s) {
  const size_t count = AT_COLUMNS + ((size_t)2 * s->page.width);
  scalar *weights = ARENA_ARRAY(&s->f.scratch, scalar, count);
  for (size_t i = 0; i < count; i++) {
    weights[i] = draw_weight(s->seed, EQUATION_WEIGHT, i);
  }
  return weights;
}

status shuffle_weigh_rows_vartime(chunk *work) {
  enum { DIGESTS = 2, RESPONSES };
  shuffle_job s = shuffle_job_of(work);
  const scalar *weights = equation_weights(&s);
  const algebra *f = &s.f;
  const uint8_t *digests = chunk_input(work, DIGESTS);
  const scalar c = digest_scalar(f, &digests[SHA256_BYTES]);
  const scalar c_sum = times(f, c, weights[AT_SUM]);
  const size_t count = s.page.count;
  const size_t row_points = (size_t)2 * s.page.width;
  const buffer responses = work->job->inputs[RESPONSES];

  scalar *of_inputs = chunk_output(work);
  scalar *of_outputs = &of_inputs[count * row_points];
  scalar *of_commitments = &of_outputs[count * row_points];
  scalar *of_chain = &of_commitments[count];
  scalar *of_generators = &of_chain[2 * count];
  summary *shared = (summary *)&of_generators[count];
  shared->product = small(1);

  // B[i] is also in the next link, so the rows are taken from the last. After the last row of all
  // comes the product equation instead.
  row_responses row;
  scalar from_next = times(f, c, weights[AT_PRODUCT]);
  if (responses.length > 2 * count * SCALAR_BYTES) {
    if (!read_responses(&row, f, responses.data, count)) {
      return STATUS_INVALID_ARGUMENT;
    }
    const scalar link = draw_weight(s.seed, LINK_WEIGHT, s.page.first + count);
    from_next = minus(f, small(0), times(f, link, row.of_v));
  }
  for (size_t i = count; i-- > 0;) {
    if (!read_responses(&row, f, responses.data, i)) {
      return STATUS_INVALID_ARGUMENT;
    }
    const scalar u = indexed_challenge(f, digests, s.page.first + i);
    const scalar c_u = times(f, c, u);
    const scalar minus_v = minus(f, small(0), row.of_v);
    const scalar link = draw_weight(s.seed, LINK_WEIGHT, s.page.first + i);
    for (size_t k = 0; k < row_points; k++) {
      of_inputs[(i * row_points) + k] = times(f, weights[AT_COLUMNS + k], c_u);
      of_outputs[(i * row_points) + k] = times(f, weights[AT_COLUMNS + k], minus_v);
    }
    of_commitments[i] = plus(f, times(f, weights[AT_OPENING], c_u), c_sum);
    of_generators[i] = minus(f, times(f, weights[AT_OPENING], minus_v), c_sum);
    of_chain[2 * i] = plus(f, times(f, link, c), from_next);
    of_chain[(2 * i) + 1] = link;
    from_next = times(f, link, minus_v);
    shared->of_g = plus(f, shared->of_g, times(f, link, row.of_b));
    shared->product = times(f, shared->product, u);
  }
  if (s.page.first == 0) {
    shared->of_h = minus(f, small(0), from_next); // B[-1] is H
  }
  return STATUS_OK;
}

status shuffle_weigh_totals_vartime(chunk *work) {
  enum { DIGEST = 2, RESPONSES, SUMMARIES };
  shuffle_job s = shuffle_job_of(work);
  const scalar *weights = equation_weights(&s);
  const size_t announcements = AT_COLUMNS + ((size_t)2 * s.page.width);
  scalar *responses = ARENA_ARRAY(&s.f.scratch, scalar, AT_COLUMNS + s.page.width);
  const algebra *f = &s.f;
  if (!scalar_list_decode(responses, f, chunk_input(work, RESPONSES), AT_COLUMNS + s.page.width)) {
    return STATUS_INVALID_ARGUMENT;
  }

  summary all = {.product = small(1)};
  const summary *pages = chunk_input(work, SUMMARIES);
  for (size_t i = 0; i < work->job->inputs[SUMMARIES].length / sizeof(summary); i++) {
    all.of_g = plus(f, all.of_g, pages[i].of_g);
    all.of_h = plus(f, all.of_h, pages[i].of_h);
    all.product = times(f, all.product, pages[i].product);
  }
  scalar of_p = small(0);
  for (size_t i = 0; i < AT_COLUMNS; i++) {
    all.of_g = plus(f, all.of_g, times(f, weights[i], responses[i]));
  }
  for (size_t k = 0; k < s.page.width; k++) {
    const scalar *halves = &weights[AT_COLUMNS + (2 * k)];
    all.of_g = plus(f, all.of_g, times(f, halves[0], responses[AT_COLUMNS + k]));
    of_p = plus(f, of_p, times(f, halves[1], responses[AT_COLUMNS + k]));
  }
  const scalar c = digest_scalar(f, chunk_input(work, DIGEST));
  all.of_h = plus(f, all.of_h, times(f, times(f, c, weights[AT_PRODUCT]), all.product));

  scalar *factors = memcpy(chunk_output(work), weights, announcements * sizeof(scalar));
  factors[announcements] = minus(f, small(0), all.of_g);
  factors[announcements + 1] = minus(f, small(0), of_p);
  factors[announcements + 2] = minus(f, small(0), all.of_h);
  return STATUS_OK;
}
