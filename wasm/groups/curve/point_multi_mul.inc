// Variable-base multiplication: Straus's method with signed windows, so that all terms share their
// doublings. On a curve with a GLV endomorphism, a long scalar is first split in two. Included once
// for each kernel, like point_common.inc.

// One term in each lane.
typedef struct {
  POINT multiples[WINDOW_MULTIPLES]; // of the base, from 1 up
  u256 k[WIDTH];                     // signed
} NAME(term);

static void NAME(fill_multiples)(POINT multiples[WINDOW_MULTIPLES]) {
  for (size_t i = 1; i < WINDOW_MULTIPLES; i++) {
    if (i % 2 == 1) {
      NAME(double)(&multiples[i], &multiples[i / 2]);
    } else {
      NAME(add)(&multiples[i], &multiples[i - 1], &multiples[0]);
    }
  }
}

#if CURVE_HAS_GLV
// Splits the first term into two of half the length, by the GLV endomorphism.
static void NAME(glv_split)(NAME(term) terms[2], integers k, size_t count) {
  for (size_t lane = 0; lane < WIDTH; lane++) {
    u256 scalar, halves[2];
    scalar_from_integer(&scalar, integer_at(k, MIN(lane, count - 1)));
    scalar_glv_split(halves, &scalar);
    terms[0].k[lane] = halves[0];
    terms[1].k[lane] = halves[1];
  }
  FIELD beta;
  field_broadcast(&beta, &BETA);
  for (size_t i = 0; i < WINDOW_MULTIPLES; i++) {
    terms[1].multiples[i] = terms[0].multiples[i];
    field_mul(&terms[1].multiples[i].x, &terms[0].multiples[i].x, &beta);
  }
}
#endif

// Prepares the one term of a multiplier, or the two of one that is split.
static void NAME(prepare)(NAME(term) * terms, const affine *in, integers k, size_t count) {
  NAME(load)(&terms[0].multiples[0], in, count);
  NAME(fill_multiples)(terms[0].multiples);
#if CURVE_HAS_GLV
  if (k.bits > TERM_BITS) {
    NAME(glv_split)(terms, k, count);
    return;
  }
#endif
  CHECK(k.bits <= TERM_BITS);
  for (size_t lane = 0; lane < WIDTH; lane++) {
    const uint32_t *multiplier = integer_at(k, MIN(lane, count - 1));
    memcpy(&terms[0].k[lane], multiplier, ((k.bits / 32) + 1) * sizeof(uint32_t));
  }
}

static void NAME(negate_coordinate_if)(FIELD *a, const POINT *identity, const mask choice[WIDTH]) {
  FIELD negated;
  field_sub(&negated, &identity->x, a);
  SET_MAGNITUDE(&negated, 1); // the identity's X has zero in every limb
  field_move_if(a, &negated, choice);
}

// digit * base, reading every multiple whatever the digit.
static void NAME(pick)(POINT *out, const NAME(term) * term, unsigned window,
                       const POINT *identity) {
  mask negative[WIDTH], chosen[WIDTH];
  uint32_t absolute[WIDTH];
  for (size_t lane = 0; lane < WIDTH; lane++) {
    const int32_t digit = integer_digit(term->k[lane].words, window, WINDOW_BITS);
    negative[lane] = mask_is_negative(digit);
    absolute[lane] = mask_negate(negative[lane], (uint32_t)digit);
  }
  *out = *identity;
  for (uint32_t i = 0; i < WINDOW_MULTIPLES; i++) {
    for (size_t lane = 0; lane < WIDTH; lane++) {
      chosen[lane] = mask_is_zero(absolute[lane] ^ (i + 1));
    }
    NAME(move_if)(out, &term->multiples[i], chosen);
  }
  NAME(negate_coordinate_if)(&out->SIGNED_COORDINATE, identity, negative);
#if CURVE_IS_EDWARDS
  NAME(negate_coordinate_if)(&out->t, identity, negative);
#endif
}

void NAME(multi_mul)(POINT *out, const affine *in, integers k, size_t count, arena scratch) {
  const size_t parts = CURVE_HAS_GLV && k.bits > TERM_BITS ? 2 : 1;
  const size_t term_count = parts * DIVIDE_UP(count, WIDTH);
  NAME(term) *terms = ARENA_ARRAY(&scratch, NAME(term), term_count);
  for (size_t first = 0; first < count; first += WIDTH) {
    const integers rest = {integer_at(k, first), k.stride, k.bits};
    NAME(prepare)(&terms[parts * (first / WIDTH)], &in[first], rest, count - first);
  }

  POINT identity, picked;
  NAME(load)(&identity, NULL, 0);
  *out = identity;
  for (unsigned window = integer_digit_count(MIN(k.bits, TERM_BITS), WINDOW_BITS); window-- > 0;) {
    for (size_t t = 0; t < term_count; t++) {
      NAME(pick)(&picked, &terms[t], window, &identity);
      NAME(add)(out, out, &picked);
    }
    for (int i = 0; i < WINDOW_BITS && window > 0; i++) {
      NAME(double)(out, out);
    }
  }
}
