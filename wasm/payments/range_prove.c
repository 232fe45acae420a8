// The prover of payments/range.h. With k half the length, and 1 and 2 marking the halves of a list,
// a round sends
//
//   L = y^-k * a1.U2 + b2.W1 +       <a1, b2> * G + blind_L * H
//   R = y^k  * a2.U1 + b1.W2 + y^k * <a2, b1> * G + blind_R * H
//
// and after its challenge e goes on with an opening of e^2 * L + P + e^-2 * R:
//
//   a = e * a1 + y^k / e * a2      U = U1 / e + e / y^k * U2
//   b = b1 / e + e * b2            W = e * W1 + W2 / e
#include <string.h>

#include "payments/range.h"

enum { LEFT, RIGHT };

typedef struct {
  uint8_t proof[RANGE_MAX_BYTES];
  transcript hashed;
  size_t round;
  scalar y, y_inverse;
  scalar a[RANGE_LENGTH], b[RANGE_LENGTH], alpha;
  scalar blinds[2]; // of L and R
  // U and W are these multiples of the points that are kept, so that folding takes one product for
  // each new point: first half + step * second half.
  scalar u_scale, w_scale, u_step, w_step;
  _Alignas(ARENA_ALIGNMENT) uint8_t generators[];
} prover;

size_t range_prover_bytes(const algebra *f) {
  return sizeof(prover) + (GENERATOR_COUNT * f->group->element_size);
}

static element *generator(const algebra *f, const prover *p, size_t index) {
  return element_at(f->group, p->generators, index);
}

// A part of a or b, each times a factor, and the generators that it goes with.
typedef struct {
  const scalar *values;
  scalar factor;
  size_t first_generator;
} side;

// Writes the sum of both sides, of `length` terms each, and product * G + blind * H.
static void commit(uint8_t *out, algebra f, const prover *p, const side sides[2], size_t length,
                   scalar product, scalar blind) {
  const group *g = f.group;
  const size_t count = (2 * length) + 2;
  element *points = elements_take(g, &f.scratch, count);
  element *total = elements_take(g, &f.scratch, 1);
  scalar *k = ARENA_ARRAY(&f.scratch, scalar, count);
  for (size_t i = 0; i < 2 * length; i++) {
    const side *s = &sides[i / length];
    k[i] = times(&f, s->values[i % length], s->factor);
    memcpy(element_at(g, points, i), generator(&f, p, s->first_generator + (i % length)),
           g->element_size);
  }
  k[count - 2] = product;
  k[count - 1] = blind;
  memcpy(element_at(g, points, count - 2), generator(&f, p, AT_G), 2 * g->element_size);
  linear_combination(total, &f, points, as_integers(&f, k), count);
  g->encode(out, total, ENCODING_COMPACT);
}

// A, from the bits as integers of one word: a, and then b = a - 1.
static void commit_to_bits(algebra f, prover *p, const uint32_t bits[2 * RANGE_LENGTH]) {
  const group *g = f.group;
  element *total = elements_take(g, &f.scratch, 1);
  element *blind = elements_take(g, &f.scratch, 1);
  linear_combination(total, &f, p->generators, (integers){bits, 1, 1}, (size_t)2 * RANGE_LENGTH);
  g->multiply(blind, generator(&f, p, AT_H), as_integers(&f, &p->alpha), 1, f.scratch);
  g->add(total, total, blind, 1, f.scratch);
  g->encode(p->proof, total, ENCODING_COMPACT);
}

status range_begin(chunk *work) {
  enum { GENERATORS, STATEMENT, OPENINGS };
  uint32_t *bits = ARENA_ARRAY(&work->scratch, uint32_t, (size_t)2 * RANGE_LENGTH);
  const algebra f = algebra_of(work);
  const uint32_t *openings = chunk_input(work, OPENINGS);
  prover *p = chunk_output(work);
  random_stream stream = chunk_random(work, 0);
  memcpy(p->generators, chunk_input(work, GENERATORS), GENERATOR_COUNT * f.group->element_size);
  p->hashed = transcript_of(chunk_input(work, STATEMENT), work->job->inputs[STATEMENT].length);

  for (size_t i = 0; i < RANGE_LENGTH; i++) {
    const uint32_t *v = scalars_at(f.group, openings, 2 * (i / RANGE_BITS));
    bits[i] = value_barrier(v[i % RANGE_BITS / 32] >> (i % RANGE_BITS % 32) & 1);
    bits[RANGE_LENGTH + i] = bits[i] - 1;
  }
  p->alpha = uniform(&f, &stream);
  commit_to_bits(f, p, bits);

  const range_challenges c = range_first_challenges(&f, &p->hashed, p->proof);
  scalar weights[RANGE_VALUES];
  range_offsets(p->b, weights, &f, c);
  for (size_t i = 0; i < RANGE_LENGTH; i++) {
    p->a[i] = minus(&f, small(bits[i]), c.z);
    p->b[i] = minus(&f, p->b[i], small(1 - bits[i]));
  }
  for (size_t j = 0; j < RANGE_VALUES; j++) {
    p->alpha = plus(&f, p->alpha, times(&f, weights[j], input_scalar(&f, openings, (2 * j) + 1)));
  }
  p->y = c.y;
  p->y_inverse = inverse(&f, c.y);
  p->u_scale = p->w_scale = small(1);
  return STATUS_OK;
}

status range_cross(chunk *work) {
  const algebra f = algebra_of(work);
  prover *p = chunk_output(work);
  const size_t k = RANGE_LENGTH >> (p->round + 1);
  const size_t which = work->first;
  // Where the halves start: that of a and W, and that of b and U.
  const size_t own = which == LEFT ? 0 : k;
  const size_t other = k - own;

  const scalar shift = raise_to(&f, which == LEFT ? p->y_inverse : p->y, k);
  const side sides[2] = {{&p->a[own], times(&f, shift, p->u_scale), AT_U + other},
                         {&p->b[other], p->w_scale, AT_W + own}};
  const scalar product = weighted_inner_product(&f, &p->a[own], &p->b[other], k, p->y);
  random_stream stream = chunk_random(work, 0);
  p->blinds[which] = uniform(&f, &stream);
  commit(range_round_points(&f, p->proof, p->round) + (which * f.point_bytes), f, p, sides, k,
         which == LEFT ? product : times(&f, shift, product), p->blinds[which]);
  return STATUS_OK;
}

// x * a + y * b
static scalar mix(const algebra *f, scalar x, scalar a, scalar y, scalar b) {
  return plus(f, times(f, x, a), times(f, y, b));
}

status range_fold_scalars(chunk *work) {
  const algebra f = algebra_of(work);
  prover *p = chunk_output(work);
  const scalar e = range_round_challenge(&f, &p->hashed, p->proof, p->round++);
  const size_t k = RANGE_LENGTH >> p->round;
  const scalar e_inverse = inverse(&f, e);
  const scalar e_squared = times(&f, e, e);
  const scalar of_a2 = times(&f, raise_to(&f, p->y, k), e_inverse);

  for (size_t i = 0; i < k; i++) {
    p->a[i] = mix(&f, e, p->a[i], of_a2, p->a[k + i]);
    p->b[i] = mix(&f, e_inverse, p->b[i], e, p->b[k + i]);
  }
  p->u_scale = times(&f, p->u_scale, e_inverse);
  p->w_scale = times(&f, p->w_scale, e);
  p->u_step = times(&f, e_squared, raise_to(&f, p->y_inverse, k));
  p->w_step = times(&f, e_inverse, e_inverse);
  p->alpha = plus(&f, p->alpha, mix(&f, e_squared, p->blinds[LEFT], p->w_step, p->blinds[RIGHT]));
  return STATUS_OK;
}

static void fold(const algebra *f, element *first_half, size_t k, const scalar *step,
                 size_t count) {
  const group *g = f->group;
  element *second_half = element_at(g, first_half, k);
  g->multiply(second_half, second_half, (integers){step->words, 0, g->order_bits}, count,
              f->scratch);
  g->add(first_half, first_half, second_half, count, f->scratch);
}

status range_fold_points(chunk *work) {
  const algebra f = algebra_of(work);
  const prover *p = chunk_output(work);
  const size_t k = RANGE_LENGTH >> p->round;
  fold(&f, generator(&f, p, AT_U + work->first), k, &p->u_step, work->count);
  fold(&f, generator(&f, p, AT_W + work->first), k, &p->w_step, work->count);
  return STATUS_OK;
}

// For uniform lists r and s and blinds delta and eta, it sends
//
//   E = r.U + s.W + (<r, b> + <s, a>) * G + delta * H      F = <r, s> * G + eta * H
//
// and answers e with r + e * a, s + e * b and eta + e * delta + e^2 * alpha.
status range_finish(chunk *work) {
  const algebra f = algebra_of(work);
  prover *p = chunk_output(work);
  random_stream stream = chunk_random(work, 0);
  scalar r[RANGE_REST], s[RANGE_REST];
  for (size_t i = 0; i < RANGE_REST; i++) {
    r[i] = uniform(&f, &stream);
    s[i] = uniform(&f, &stream);
  }
  const scalar delta = uniform(&f, &stream);
  const scalar eta = uniform(&f, &stream);

  uint8_t *out = range_round_points(&f, p->proof, RANGE_ROUNDS);
  const side sides[2] = {{r, p->u_scale, AT_U}, {s, p->w_scale, AT_W}};
  const scalar crossed = plus(&f, weighted_inner_product(&f, r, p->b, RANGE_REST, p->y),
                              weighted_inner_product(&f, s, p->a, RANGE_REST, p->y));
  commit(out, f, p, sides, RANGE_REST, crossed, delta);
  commit(out + f.point_bytes, f, p, sides, 0, weighted_inner_product(&f, r, s, RANGE_REST, p->y),
         eta);

  const scalar e = range_round_challenge(&f, &p->hashed, p->proof, RANGE_ROUNDS);
  scalar responses[RANGE_SCALARS];
  for (size_t i = 0; i < RANGE_REST; i++) {
    responses[i] = plus(&f, r[i], times(&f, e, p->a[i]));
    responses[RANGE_REST + i] = plus(&f, s[i], times(&f, e, p->b[i]));
  }
  responses[RANGE_SCALARS - 1] = plus(&f, eta, mix(&f, e, delta, times(&f, e, e), p->alpha));
  scalar_list_encode(&p->proof[RANGE_POINTS * f.point_bytes], &f, responses, RANGE_SCALARS);
  return STATUS_OK;
}
