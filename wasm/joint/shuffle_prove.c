// The permutation is never an array of indices. Each input row gets a random key, and whatever must
// be permuted is sorted under those keys by a network (joint/sort.h).
//
// The chain is not computed link by link. B[i] is R[i] G + V[i] H, for the running product V of v
// and R[i] = b[i] + v[i] R[i - 1]. Drawing R[i] in place of b[i] gives the same distribution, and
// leaves only fixed-base multiplications, which no row waits for. The announcement of link i is
// likewise W[i] G + nonce(v[i]) V[i - 1] H, for a uniform W[i].
#include "joint/shuffle.h"
#include "joint/sort.h"

// What is drawn from the seed.
typedef enum {
  ROW_KEY,         // for each input row
  REFRESH,         // rho, for each input ciphertext
  COMMITMENT,      // r, for each input row
  CHAIN,           // R, for each output row
  LINK_NONCE,      // W, for each output row
  CHALLENGE_NONCE, // the nonce of v, for each output row
  TOTAL_NONCE,     // the nonce of each x
} purpose;

typedef struct {
  sort_key key;
  sort_key number;    // of the input row
  uint8_t elements[]; // two for each ciphertext
} row_record;

typedef struct {
  sort_key number; // p(i)
  uint8_t element[];
} generator_record;

typedef struct {
  _Alignas(sizeof(sort_key)) sort_key key;
  scalar challenge;
} challenge_record;

static scalar draw(const shuffle_job *s, purpose use, size_t index) {
  return draw_scalar(&s->f, s->seed, use, index);
}

// Two of 2^21 keys are equal with odds below 2^-86. Only that keeps the order from being uniform.
static sort_key row_key(const shuffle_job *s, size_t row) {
  sort_key key;
  memcpy(&key, draw_weight(s->seed, ROW_KEY, row).words, sizeof key);
  return key;
}

// R[row - 1], which is 0 before the first row.
static scalar chain_before(const shuffle_job *s, size_t row) {
  return row == 0 ? small(0) : draw(s, CHAIN, row - 1);
}

static row_record *row_record_at(const shuffle_job *s, const void *records, size_t index) {
  const size_t bytes = sizeof(row_record) + ((size_t)2 * s->page.width * s->f.group->element_size);
  return (row_record *)((uint8_t *)records + (index * bytes));
}

static generator_record *generator_record_at(const group *g, const void *records, size_t index) {
  return (generator_record *)((uint8_t *)records +
                              (index * (sizeof(generator_record) + g->element_size)));
}

static fixed_term term(const shuffle_job *s, const void *table, const scalar *k) {
  return (fixed_term){table, k->words, s->f.group->order_bits};
}

static void encode_sums(uint8_t *out, algebra f, const fixed_sum *sums, size_t count) {
  element *points = elements_take(f.group, &f.scratch, count);
  f.group->multiply_fixed(points, sums, count, f.scratch);
  point_list_encode(out, &f, points, count);
}

status shuffle_refresh(chunk *work) {
  enum { TABLES = 2, ROWS = 4 };
  shuffle_job s = shuffle_job_of(work);
  const group *g = s.f.group;
  const size_t points = 2 * work->count;
  element *inputs = elements_take(g, &s.f.scratch, points);
  element *zeros = elements_take(g, &s.f.scratch, points);
  scalar *rho = ARENA_ARRAY(&s.f.scratch, scalar, work->count);
  fixed_sum *sums = ARENA_ARRAY(&s.f.scratch, fixed_sum, points);
  const uint8_t *rows = chunk_input(work, ROWS);
  if (!point_list_decode(inputs, &s.f, &rows[2 * work->first * s.f.point_bytes], points)) {
    return STATUS_INVALID_CIPHERTEXT;
  }

  for (size_t i = 0; i < work->count; i++) {
    rho[i] = draw(&s, REFRESH, ((size_t)s.page.first * s.page.width) + work->first + i);
    for (size_t half = 0; half < 2; half++) {
      sums[(2 * i) + half] =
          (fixed_sum){.terms = {term(&s, chunk_input(work, TABLES + half), &rho[i])}};
    }
  }
  g->multiply_fixed(zeros, sums, points, s.f.scratch);
  // An input is not made the start of its sum, since a crafted one could then meet a partial sum.
  g->add(inputs, inputs, zeros, points, s.f.scratch);

  for (size_t i = 0; i < work->count; i++) {
    const size_t row = (work->first + i) / s.page.width;
    const size_t column = (work->first + i) % s.page.width;
    row_record *record = row_record_at(&s, chunk_output(work), row);
    if (column == 0) {
      record->key = row_key(&s, s.page.first + row);
      record->number = (sort_key){{s.page.first + (uint32_t)row}};
    }
    memcpy(element_at(g, record->elements, 2 * column), element_at(g, inputs, 2 * i),
           2 * g->element_size);
  }
  return STATUS_OK;
}

status shuffle_unpack(chunk *work) {
  enum { RECORDS = 2, GENERATORS };
  const shuffle_job s = shuffle_job_of(work);
  const group *g = s.f.group;
  const size_t count = s.page.count;
  const size_t row_points = (size_t)2 * s.page.width;
  element *columns = generator_record_at(g, chunk_output(work), count);
  scalar *nonces = element_at(g, columns, row_points * count);
  uint8_t *rows = (uint8_t *)&nonces[count];

  for (size_t i = 0; i < count; i++) {
    const row_record *row = row_record_at(&s, chunk_input(work, RECORDS), i);
    generator_record *generator = generator_record_at(g, chunk_output(work), i);
    generator->number = row->number;
    memcpy(generator->element, element_at(g, chunk_input(work, GENERATORS), i), g->element_size);
    for (size_t column = 0; column < row_points; column++) {
      memcpy(element_at(g, columns, (column * count) + i), element_at(g, row->elements, column),
             g->element_size);
    }
    nonces[i] = draw(&s, CHALLENGE_NONCE, s.page.first + i);
    point_list_encode(&rows[i * row_points * s.f.point_bytes], &s.f, row->elements, row_points);
  }
  return STATUS_OK;
}

status shuffle_commit(chunk *work) {
  enum { TABLE = 2, RECORDS };
  shuffle_job s = shuffle_job_of(work);
  scalar *r = ARENA_ARRAY(&s.f.scratch, scalar, work->count);
  fixed_sum *sums = ARENA_ARRAY(&s.f.scratch, fixed_sum, work->count);
  for (size_t i = 0; i < work->count; i++) {
    const size_t row = work->first + i;
    r[i] = draw(&s, COMMITMENT, s.page.first + row);
    sums[i] = (fixed_sum){
        .start = generator_record_at(s.f.group, chunk_input(work, RECORDS), row)->element,
        .terms = {term(&s, chunk_input(work, TABLE), &r[i])},
    };
  }
  encode_sums((uint8_t *)chunk_output(work) + (work->first * s.f.point_bytes), s.f, sums,
              work->count);
  return STATUS_OK;
}

status shuffle_challenges(chunk *work) {
  enum { DIGEST = 2 };
  const shuffle_job s = shuffle_job_of(work);
  challenge_record *records = chunk_output(work);
  for (size_t i = work->first; i < work->first + work->count; i++) {
    records[i].key = row_key(&s, s.page.first + i);
    records[i].challenge = indexed_challenge(&s.f, chunk_input(work, DIGEST), s.page.first + i);
  }
  return STATUS_OK;
}

status shuffle_accumulate(chunk *work) {
  enum { DIGEST = 2, RECORDS, TOTALS };
  const shuffle_job s = shuffle_job_of(work);
  const algebra *f = &s.f;
  const challenge_record *permuted = chunk_input(work, RECORDS);
  const buffer before = work->job->inputs[TOTALS];
  scalar *x = chunk_output(work);
  scalar *products = &x[AT_COLUMNS + s.page.width];
  if (before.data == NULL) {
    x[AT_PRODUCT] = small(1);
  } else {
    memcpy(x, before.data, before.length);
  }

  products[0] = x[AT_PRODUCT];
  for (size_t i = 0; i < s.page.count; i++) {
    const size_t row = s.page.first + i;
    const scalar u = indexed_challenge(f, chunk_input(work, DIGEST), row);
    const scalar r = draw(&s, COMMITMENT, row);
    x[AT_SUM] = plus(f, x[AT_SUM], r);
    x[AT_OPENING] = plus(f, x[AT_OPENING], times(f, u, r));
    for (size_t k = 0; k < s.page.width; k++) {
      const scalar rho = draw(&s, REFRESH, (row * s.page.width) + k);
      x[AT_COLUMNS + k] = minus(f, x[AT_COLUMNS + k], times(f, u, rho));
    }
    products[i + 1] = times(f, products[i], permuted[i].challenge);
  }
  x[AT_PRODUCT] = products[s.page.count];
  return STATUS_OK;
}

status shuffle_chain(chunk *work) {
  enum { G_TABLE = 2, H_TABLE, PRODUCTS };
  shuffle_job s = shuffle_job_of(work);
  const size_t points = 2 * work->count;
  const scalar *products = (const scalar *)chunk_input(work, PRODUCTS) + work->first;
  scalar *of_g = ARENA_ARRAY(&s.f.scratch, scalar, points);
  scalar *of_h = ARENA_ARRAY(&s.f.scratch, scalar, points);
  fixed_sum *sums = ARENA_ARRAY(&s.f.scratch, fixed_sum, points);
  for (size_t i = 0; i < work->count; i++) {
    const size_t row = s.page.first + work->first + i;
    of_g[2 * i] = draw(&s, CHAIN, row);
    of_h[2 * i] = products[i + 1];
    of_g[(2 * i) + 1] = draw(&s, LINK_NONCE, row);
    of_h[(2 * i) + 1] = times(&s.f, draw(&s, CHALLENGE_NONCE, row), products[i]);
  }
  for (size_t i = 0; i < points; i++) {
    sums[i] = (fixed_sum){.terms = {term(&s, chunk_input(work, G_TABLE), &of_g[i]),
                                    term(&s, chunk_input(work, H_TABLE), &of_h[i])}};
  }
  encode_sums((uint8_t *)chunk_output(work) + (2 * work->first * s.f.point_bytes), s.f, sums,
              points);
  return STATUS_OK;
}

status shuffle_announce(chunk *work) {
  enum { TABLES = 2, SUMS = 4 };
  shuffle_job s = shuffle_job_of(work);
  const size_t points = AT_COLUMNS + ((size_t)2 * s.page.width);
  scalar *nonces = ARENA_ARRAY(&s.f.scratch, scalar, points);
  fixed_sum *sums = ARENA_ARRAY(&s.f.scratch, fixed_sum, points);
  for (size_t i = 0; i < points; i++) {
    const size_t half = i < AT_COLUMNS ? 0 : (i - AT_COLUMNS) % 2;
    const size_t witness = i < AT_COLUMNS ? i : AT_COLUMNS + ((i - AT_COLUMNS) / 2);
    nonces[i] = draw(&s, TOTAL_NONCE, witness);
    sums[i] = (fixed_sum){
        .start =
            i < AT_OPENING ? NULL : element_at(s.f.group, chunk_input(work, SUMS), i - AT_OPENING),
        .terms = {term(&s, chunk_input(work, TABLES + half), &nonces[i])},
    };
  }
  encode_sums(chunk_output(work), s.f, sums, points);
  return STATUS_OK;
}

status shuffle_respond_rows(chunk *work) {
  enum { DIGEST = 2, RECORDS };
  const shuffle_job s = shuffle_job_of(work);
  const algebra *f = &s.f;
  const scalar c = digest_scalar(f, chunk_input(work, DIGEST));
  const challenge_record *permuted = chunk_input(work, RECORDS);
  scalar before = chain_before(&s, s.page.first + work->first);
  for (size_t i = work->first; i < work->first + work->count; i++) {
    const size_t row = s.page.first + i;
    const scalar chain = draw(&s, CHAIN, row);
    const scalar of_v = plus(f, draw(&s, CHALLENGE_NONCE, row), times(f, c, permuted[i].challenge));
    // nonce(b) + c b, for b = R[i] - v R[i - 1] and nonce(b) = W - nonce(v) R[i - 1]
    const scalar of_b =
        minus(f, plus(f, draw(&s, LINK_NONCE, row), times(f, c, chain)), times(f, of_v, before));
    scalar_list_encode((uint8_t *)chunk_output(work) + (2 * i * SCALAR_BYTES), f,
                       (const scalar[]){of_b, of_v}, 2);
    before = chain;
  }
  return STATUS_OK;
}

status shuffle_respond_totals(chunk *work) {
  enum { DIGEST = 2, TOTALS };
  const shuffle_job s = shuffle_job_of(work);
  const algebra *f = &s.f;
  const scalar c = digest_scalar(f, chunk_input(work, DIGEST));
  const scalar *totals = chunk_input(work, TOTALS);
  for (size_t i = 0; i < AT_COLUMNS + s.page.width; i++) {
    const scalar x = i == AT_PRODUCT ? chain_before(&s, s.page.count) : totals[i];
    const scalar response = plus(f, draw(&s, TOTAL_NONCE, i), times(f, c, x));
    scalar_list_encode((uint8_t *)chunk_output(work) + (i * SCALAR_BYTES), f, &response, 1);
  }
  return STATUS_OK;
}
