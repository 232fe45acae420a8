// The law of -x^2 + y^2 = 1 + d x^2 y^2, with the identity at (0 : 1 : 1 : 0), for
// groups/curve/point.c to include once for each kernel. The formulas are those of Hisil, Wong,
// Carter and Dawson, and are complete because d is not a square. Numbers in brackets are magnitudes
// above 1.

// (e/g, h/f) in extended coordinates
static void NAME(from_fractions)(POINT *out, const FIELD *e, const FIELD *g, const FIELD *h,
                                 const FIELD *f) {
  field_mul(&out->x, e, f);
  field_mul(&out->y, h, g);
  field_mul(&out->z, g, f);
  field_mul(&out->t, e, h);
}

void NAME(add)(POINT *out, const POINT *a, const POINT *b) {
  FIELD minus, plus, tt, zz, e, f, g, h;
  field_sub(&e, &a->y, &a->x); // [2]
  field_sub(&f, &b->y, &b->x); // [2]
  field_mul(&minus, &e, &f);
  field_add(&e, &a->y, &a->x); // [2]
  field_add(&f, &b->y, &b->x); // [2]
  field_mul(&plus, &e, &f);
  field_broadcast(&tt, &CURVE_2D);
  field_mul(&tt, &tt, &a->t);
  field_mul(&tt, &tt, &b->t);
  field_add(&zz, &a->z, &a->z); // [2]
  field_mul(&zz, &zz, &b->z);

  field_sub(&e, &plus, &minus); // [2]
  field_add(&h, &plus, &minus); // [2]
  field_add(&g, &zz, &tt);      // [2]
  field_sub(&f, &zz, &tt);      // [2]
  NAME(from_fractions)(out, &e, &g, &h, &f);
}

// (2xy / (y^2 - x^2), (y^2 + x^2) / (2 - (y^2 - x^2)))
void NAME(double)(POINT *out, const POINT *a) {
  FIELD xx, yy, e, f, g, h;
  field_square(&xx, &a->x);
  field_square(&yy, &a->y);
  field_square(&f, &a->z);
  field_add(&e, &a->x, &a->x); // [2]
  field_mul(&e, &e, &a->y);

  field_sub(&g, &yy, &xx); // [2]
  field_add(&h, &yy, &xx); // [2]
  field_add(&f, &f, &f);
  field_sub(&f, &f, &g); // [4]
  field_carry(&f, &f);
  NAME(from_fractions)(out, &e, &g, &h, &f);
}

void NAME(load)(POINT *out, const affine *in, size_t count) {
  u256 y[WIDTH];
  const u256 *xs[WIDTH], *ys[WIDTH];
  for (size_t lane = 0; lane < WIDTH; lane++) {
    const affine *source = lane < count ? &in[lane] : &AFFINE_IDENTITY;
    y[lane] = source->y;
    y[lane].words[0] |= affine_is_identity(source) & 1;
    xs[lane] = &source->x;
    ys[lane] = &y[lane];
  }
  field_load(&out->x, xs);
  field_load(&out->y, ys);
  field_set_small(&out->z, 1);
  field_mul(&out->t, &out->x, &out->y);
}

static void NAME(find_even)(mask out[WIDTH], const FIELD *a) {
  u256 values[WIDTH];
  field_store(values, a);
  for (size_t lane = 0; lane < WIDTH; lane++) {
    out[lane] = ~u256_is_odd(&values[lane]);
  }
}

// An affine point, and what the choice among eight looks at.
typedef struct {
  FIELD x, y;
  FIELD difference, sum; // y^2 - x^2 and y^2 + x^2 [2]
} NAME(candidate);

static void NAME(consider)(NAME(candidate) * out, const POINT *a, const FIELD *inverse_z) {
  FIELD xx, yy;
  field_mul(&out->x, &a->x, inverse_z);
  field_mul(&out->y, &a->y, inverse_z);
  field_square(&xx, &out->x);
  field_square(&yy, &out->y);
  field_sub(&out->difference, &yy, &xx);
  field_add(&out->sum, &yy, &xx);
}

// The point that ristretto255.h chooses, from P and P + T and the inverse of both their Zs at once.
static void NAME(choose)(affine *out, const POINT *a, const POINT *shifted, const FIELD *inverse,
                         size_t count) {
  NAME(candidate) best, other;
  FIELD s;
  mask wrong[WIDTH];
  field_mul(&s, inverse, &shifted->z);
  NAME(consider)(&best, a, &s);
  field_mul(&s, inverse, &a->z);
  NAME(consider)(&other, shifted, &s);

  field_sub(&s, &best.difference, &other.difference); // [4]
  NAME(find_even)(wrong, &s);
  field_move_if(&best.x, &other.x, wrong);
  field_move_if(&best.y, &other.y, wrong);
  field_move_if(&best.sum, &other.sum, wrong);

  NAME(find_even)(wrong, &best.sum);
  field_broadcast(&s, &ROOT_OF_MINUS_ONE);
  field_mul(&other.x, &best.y, &s);
  field_mul(&other.y, &best.x, &s);
  field_move_if(&best.x, &other.x, wrong);
  field_move_if(&best.y, &other.y, wrong);

  u256 x[WIDTH], y[WIDTH];
  field_store(x, &best.x);
  field_store(y, &best.y);
  for (size_t lane = 0; lane < MIN(WIDTH, count); lane++) {
    const mask is_even = ~u256_is_odd(&y[lane]);
    u256_negate_if(&x[lane], &FIELD_PRIME, is_even);
    u256_negate_if(&y[lane], &FIELD_PRIME, is_even);
    y[lane].words[0] &= ~u256_is_zero(&x[lane]); // (0, 1) becomes (0, 0)
    out[lane] = (affine){x[lane], y[lane]};
  }
}

void NAME(store)(affine *out, const POINT *in, size_t count, arena scratch) {
  const size_t block = MIN(DIVIDE_UP(count, WIDTH), 128 / WIDTH); // vectors for each inversion
  POINT *shifted = ARENA_ARRAY(&scratch, POINT, block);
  FIELD *z = ARENA_ARRAY(&scratch, FIELD, block);
  FIELD *inverses = ARENA_ARRAY(&scratch, FIELD, block);
  POINT torsion;
  field_broadcast(&torsion.x, &TORSION_X);
  field_broadcast(&torsion.y, &TORSION_Y);
  field_set_small(&torsion.z, 1);
  field_mul(&torsion.t, &torsion.x, &torsion.y);

  for (size_t first = 0; first < count; first += block * WIDTH, in += block) {
    const size_t vectors = MIN(block, DIVIDE_UP(count - first, WIDTH));
    for (size_t v = 0; v < vectors; v++) {
      NAME(add)(&shifted[v], &in[v], &torsion);
      field_mul(&z[v], &in[v].z, &shifted[v].z);
    }
    NAME(invert_all)(inverses, z, vectors);
    for (size_t v = 0; v < vectors; v++) {
      const size_t at = first + (v * WIDTH);
      NAME(choose)(&out[at], &in[v], &shifted[v], &inverses[v], count - at);
    }
  }
}
