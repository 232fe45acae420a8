// The prover of range/argument.h. With k half the length, and 1 and 2 marking the halves of a list,
// a round sends
//
//   L = y^-k * a1.U2 + b2.W1 +       <a1, b2> * G + blind_L * H
//   R = y^k  * a2.U1 + b1.W2 + y^k * <a2, b1> * G + blind_R * H
//
// and after its challenge e goes on with an opening of e^2 * L + P + e^-2 * R:
//
//   a = e * a1 + y^k / e * a2      U = U1 / e + e / y^k * U2
//   b = b1 / e + e * b2            W = e * W1 + W2 / e
#include "range/argument.h"

enum { PROVER, FACTORS, POINTS };
enum { LEFT, RIGHT };

scalar weighted_inner_product(const algebra *f, const scalar *a, const scalar *b, size_t length,
                              scalar y) {
  scalar total = small(0);
  for (size_t i = length; i-- > 0;) {
    total = times(f, plus(f, total, times(f, a[i], b[i])), y);
  }
  return total;
}

void argument_begin(argument_prover *p, const algebra *f, transcript t, scalar y, scalar alpha) {
  *p = (argument_prover){t, y, inverse(f, y), alpha, small(1), small(1)};
}

// The length of each of the prover's lists.
static size_t length_of(const chunk *work) {
  return (work->job->inputs[PROVER].length - sizeof(argument_prover)) / (2 * sizeof(scalar));
}

static void scale_list(scalar *out, const algebra *f, const scalar *in, size_t length,
                       scalar factor) {
  for (size_t i = 0; i < length; i++) {
    out[i] = times(f, in[i], factor);
  }
}

// x * a + y * b
static scalar mix(const algebra *f, scalar x, scalar a, scalar y, scalar b) {
  return plus(f, times(f, x, a), times(f, y, b));
}

status argument_cross(chunk *work) {
  const algebra f = algebra_of(work);
  const argument_prover *p = chunk_input(work, PROVER);
  const size_t k = length_of(work) / 2;
  const bool is_left = work->first == LEFT;
  const scalar *a = &p->lists[is_left ? 0 : k];
  const scalar *b = &p->lists[is_left ? 3 * k : 2 * k];
  const scalar shift = raise_to(&f, is_left ? p->y_inverse : p->y, k);
  const scalar product = weighted_inner_product(&f, a, b, k, p->y);

  scalar *out = (scalar *)chunk_output(work) + (work->first * ((2 * k) + 2));
  random_stream stream = chunk_random(work, 0);
  scale_list(out, &f, a, k, times(&f, shift, p->u_scale));
  scale_list(&out[k], &f, b, k, p->w_scale);
  out[2 * k] = is_left ? product : times(&f, shift, product);
  out[(2 * k) + 1] = uniform(&f, &stream);
  return STATUS_OK;
}

status argument_fold_scalars(chunk *work) {
  const algebra f = algebra_of(work);
  const argument_prover *p = chunk_input(work, PROVER);
  const size_t k = length_of(work) / 2;
  scalar *steps = chunk_output(work);
  argument_prover *next = (argument_prover *)&steps[2];
  *next = *p;

  const scalar e = argument_challenge(&f, &next->hashed, chunk_input(work, POINTS), false);
  const scalar e_inverse = inverse(&f, e);
  const scalar of_left = times(&f, e, e);
  const scalar of_right = times(&f, e_inverse, e_inverse);
  const scalar of_a2 = times(&f, raise_to(&f, p->y, k), e_inverse);
  const scalar *a = p->lists, *b = &p->lists[2 * k];
  for (size_t i = 0; i < k; i++) {
    next->lists[i] = mix(&f, e, a[i], of_a2, a[k + i]);
    next->lists[k + i] = mix(&f, e_inverse, b[i], e, b[k + i]);
  }
  next->u_scale = times(&f, p->u_scale, e_inverse);
  next->w_scale = times(&f, p->w_scale, e);
  steps[0] = times(&f, of_left, raise_to(&f, p->y_inverse, k));
  steps[1] = of_right;

  const scalar *factors = chunk_input(work, FACTORS);
  const scalar blind_left = factors[(2 * k) + 1], blind_right = factors[(4 * k) + 3];
  next->alpha = plus(&f, p->alpha, mix(&f, of_left, blind_left, of_right, blind_right));
  return STATUS_OK;
}

status argument_fold_points(chunk *work) {
  const group *g = tuple_group(work);
  const size_t k = work->job->count;
  const scalar *steps = chunk_input(work, 1);
  for (size_t list = 0; list < 2; list++) {
    const element *first_half = element_at(g, chunk_input(work, 0), (2 * k * list) + work->first);
    element *out = element_at(g, chunk_output(work), (k * list) + work->first);
    g->multiply(out, element_at(g, first_half, k), (integers){steps[list].words, 0, g->order_bits},
                work->count, work->scratch);
    g->add(out, out, first_half, work->count, work->scratch);
  }
  return STATUS_OK;
}

// For uniform lists r and s and blinds delta and eta, the last step sends
//
//   E = r.U + s.W + (<r, b> + <s, a>) * G + delta * H      F = <r, s> * G + eta * H
//
// and answers e with r + e * a, s + e * b and eta + e * delta + e^2 * alpha.
//
// These follow the factors of U and W in E.
enum { E_OF_G, DELTA, F_OF_G, ETA, MASKS };

status argument_mask(chunk *work) {
  const algebra f = algebra_of(work);
  const argument_prover *p = chunk_input(work, PROVER);
  const size_t n = length_of(work);
  scalar *out = chunk_output(work), *more = &out[2 * n];
  scalar *r = &more[MASKS], *s = &r[n];
  random_stream stream = chunk_random(work, 0);
  for (size_t i = 0; i < n; i++) {
    r[i] = uniform(&f, &stream);
    s[i] = uniform(&f, &stream);
  }
  scale_list(out, &f, r, n, p->u_scale);
  scale_list(&out[n], &f, s, n, p->w_scale);
  more[E_OF_G] = plus(&f, weighted_inner_product(&f, r, &p->lists[n], n, p->y),
                      weighted_inner_product(&f, s, p->lists, n, p->y));
  more[DELTA] = uniform(&f, &stream);
  more[F_OF_G] = weighted_inner_product(&f, r, s, n, p->y);
  more[ETA] = uniform(&f, &stream);
  return STATUS_OK;
}

status argument_respond(chunk *work) {
  const algebra f = algebra_of(work);
  const argument_prover *p = chunk_input(work, PROVER);
  const size_t count = 2 * length_of(work);
  const scalar *more = (const scalar *)chunk_input(work, FACTORS) + count;
  transcript t = p->hashed;
  const scalar e = argument_challenge(&f, &t, chunk_input(work, POINTS), true);

  scalar responses[(2 * ARGUMENT_MAX_REST) + 1];
  for (size_t i = 0; i < count; i++) {
    responses[i] = plus(&f, more[MASKS + i], times(&f, e, p->lists[i]));
  }
  responses[count] = plus(&f, more[ETA], mix(&f, e, more[DELTA], times(&f, e, e), p->alpha));
  scalar_list_encode(chunk_output(work), &f, responses, count + 1);
  return STATUS_OK;
}
