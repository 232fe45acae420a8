// The compact form is that of RFC 9496, and takes a square root each way. The working form is x and
// then y of the point that ristretto255.h chooses, little-endian. The identity is all zeros in
// both.
//
// Precomputed zeros pass through here, so only the form and the validity steer branches.
#include "groups/curve/encoding.h"

#include "base/declassify.h"
#include "groups/curve/point.h"

enum { RUN = 256 }; // points that share an inversion

// 1 / sqrt(-1 - d)
static const u256 INVSQRT_A_MINUS_D = U256(0x786c8905, 0xcfaffca2, 0x16c27b91, 0xfe01d840,
                                           0x9d2f1617, 0x5a4172be, 0x99c8fdaa, 0x805d40ea);

// Adding T acts on v = y^2 - x^2 as an involution: (v(P) - POLE) (v(P + T) - POLE) = POWER. The
// pole is the root of d v^2 + 4v - 4 other than v(T), and is the v of no point over this field.
static const u256 POLE = U256(0x104be000, 0x94fd6243, 0xce21a427, 0x54578a5c, 0xfac96935,
                              0x8c396d40, 0x0bed1319, 0x90ad7986);
static const u256 POWER = U256(0x2e02eb1b, 0x554ab5cb, 0xaab21102, 0x7462df37, 0xefe57994,
                               0x29ea5e4d, 0x060ca6f1, 0xb5085d06);

// A mask for each lane.
typedef struct {
  mask of[LANES];
} lane_masks;

static lane_masks test(const lanes *a, mask (*holds)(const u256 *)) {
  u256 values[LANES];
  lane_masks out;
  field_store(values, a);
  for (size_t lane = 0; lane < LANES; lane++) {
    out.of[lane] = holds(&values[lane]);
  }
  return out;
}

static lane_masks are_equal(const lanes *a, const lanes *b) {
  lanes gap;
  field_sub(&gap, a, b);
  return test(&gap, u256_is_zero);
}

static void negate_if(lanes *a, lane_masks choice) {
  lanes negated;
  field_set_small(&negated, 0);
  field_sub(&negated, &negated, a);
  field_carry(&negated, &negated);
  field_move_if(a, &negated, choice.of);
}

// a^((p - 5) / 8). In binary that exponent is 250 ones, then 01; `onesN` is a to the power of N
// ones.
static void root_power(lanes *out, const lanes *a) {
  lanes ones5, ones10, ones50, run;
  square_then_mul(&run, a, 1, a);
  square_then_mul(&run, &run, 2, &run);
  square_then_mul(&ones5, &run, 1, a);
  square_then_mul(&ones10, &ones5, 5, &ones5);
  square_then_mul(&run, &ones10, 10, &ones10);
  square_then_mul(&run, &run, 20, &run);
  square_then_mul(&ones50, &run, 10, &ones10);
  square_then_mul(&run, &ones50, 50, &ones50);
  square_then_mul(&run, &run, 100, &run);
  square_then_mul(&run, &run, 50, &ones50);
  square_then_mul(out, &run, 2, a);
}

// 1 / sqrt(a), of either sign, in the lanes where a is a square other than zero; says which they
// are. With r = a^((p - 5) / 8), a r^2 = a^((p - 1) / 4) is 1 or -1 there, and in the second case r
// is multiplied by i.
static lane_masks inverse_root(lanes *out, const lanes *a) {
  lanes root, mended, check, one;
  root_power(&root, a);
  field_square(&check, &root);
  field_mul(&check, &check, a);
  field_broadcast(&mended, &ROOT_OF_MINUS_ONE);
  field_mul(out, &mended, &root);
  field_set_small(&one, 1);
  field_move_if(out, &root, are_equal(&check, &one).of);
  field_square(&check, &check);
  return are_equal(&check, &one);
}

// Reads the field element at `offset` of each encoding, and says whether it is canonical. Lanes
// past `count` repeat the last.
static lane_masks parse(u256 values[LANES], lanes *out, const encoding *in, size_t count,
                        size_t offset) {
  const u256 *sources[LANES];
  lane_masks fits;
  for (size_t lane = 0; lane < LANES; lane++) {
    memcpy(&values[lane], in[MIN(lane, count - 1)].bytes + offset, sizeof *values);
    fits.of[lane] = u256_is_below(&values[lane], &FIELD_PRIME);
    sources[lane] = &values[lane];
  }
  field_load(out, sources);
  return fits;
}

// How many lanes come before the first that fails, out of `count`.
static size_t leading(lane_masks valid, size_t count) {
  size_t lane = 0;
  // The only secret points that are decoded are precomputed zeros, which are always valid.
  while (lane < MIN(LANES, count) && DECLASSIFIED(value_barrier(valid.of[lane]))) {
    lane++;
  }
  return lane;
}

// Section 4.3.1 of the RFC. A lane that fails is left with the identity.
static lane_masks decompress(points *out, const encoding *in, size_t count) {
  u256 values[LANES];
  lanes s, one, u1, u2, u2u2, v, root, den_x;
  lane_masks valid = parse(values, &s, in, count, 0);
  field_set_small(&one, 1);
  field_square(&u2, &s);
  field_sub(&u1, &one, &u2);
  field_add(&u2, &one, &u2);
  field_square(&u2u2, &u2);

  field_square(&root, &u1);
  field_broadcast(&v, &CURVE_D);
  field_mul(&v, &v, &root);
  field_add(&v, &v, &u2u2);
  field_set_small(&root, 0);
  field_sub(&v, &root, &v); // -(d u1^2) - u2^2
  field_mul(&root, &v, &u2u2);
  const lane_masks is_square = inverse_root(&root, &root);

  field_mul(&den_x, &root, &u2);
  field_add(&s, &s, &s);
  field_mul(&out->x, &s, &den_x);
  negate_if(&out->x, test(&out->x, u256_is_odd));
  field_mul(&out->y, &root, &den_x);
  field_mul(&out->y, &out->y, &v);
  field_mul(&out->y, &out->y, &u1);
  field_mul(&out->t, &out->x, &out->y);
  out->z = one;

  const lane_masks t_is_odd = test(&out->t, u256_is_odd);
  const lane_masks y_is_zero = test(&out->y, u256_is_zero);
  mask failed[LANES];
  for (size_t lane = 0; lane < LANES; lane++) {
    valid.of[lane] &=
        ~u256_is_odd(&values[lane]) & is_square.of[lane] & ~t_is_odd.of[lane] & ~y_is_zero.of[lane];
    failed[lane] = ~valid.of[lane];
  }
  points identity;
  points_load(&identity, NULL, 0);
  points_move_if(out, &identity, failed);
  return valid;
}

static size_t decode_compact(affine *out, const encoding *in, size_t count, arena scratch) {
  points *found = ARENA_ARRAY(&scratch, points, DIVIDE_UP(count, LANES));
  size_t valid = 0;
  for (size_t first = 0; first < count && valid == first; first += LANES) {
    valid += leading(decompress(&found[first / LANES], &in[first], count - first), count - first);
  }
  points_store(out, found, valid, scratch);
  return valid;
}

// Reads points in the working form, and checks all but the choice between P and P + T. That needs
// the inverse of `distance`, v - POLE, which is never zero: a lane that fails is given the
// identity's.
static lane_masks read_working(affine *out, lanes *distance, const encoding *in, size_t count) {
  u256 x[LANES], y[LANES];
  lanes xx, yy, one, s, curve;
  const lane_masks x_fits = parse(x, &xx, in, count, 0);
  const lane_masks y_fits = parse(y, &yy, in, count, sizeof(u256));
  field_square(&xx, &xx);
  field_square(&yy, &yy);
  field_add(&s, &yy, &xx);
  const lane_masks sum_is_odd = test(&s, u256_is_odd);

  field_set_small(&one, 1);
  field_sub(distance, &yy, &xx);
  field_broadcast(&curve, &CURVE_D);
  field_mul(&curve, &curve, &xx);
  field_mul(&curve, &curve, &yy);
  field_add(&curve, &curve, &one);
  const lane_masks on_curve = are_equal(&curve, distance);

  lane_masks valid;
  mask stand_in[LANES];
  for (size_t lane = 0; lane < LANES; lane++) {
    const mask x_is_zero = u256_is_zero(&x[lane]);
    stand_in[lane] = ~(x_fits.of[lane] & y_fits.of[lane] & on_curve.of[lane] & ~x_is_zero &
                       sum_is_odd.of[lane] & u256_is_odd(&y[lane]));
    valid.of[lane] = ~stand_in[lane] | (x_is_zero & u256_is_zero(&y[lane]));
    if (lane < count) {
      out[lane] = (affine){x[lane], y[lane]};
    }
  }
  field_move_if(distance, &one, stand_in);
  field_broadcast(&s, &POLE);
  field_sub(distance, distance, &s);
  field_carry(distance, distance);
  return valid;
}

static size_t decode_working(affine *out, const encoding *in, size_t count, arena scratch) {
  const size_t vectors = DIVIDE_UP(count, LANES);
  lanes *distances = ARENA_ARRAY(&scratch, lanes, vectors);
  lanes *inverses = ARENA_ARRAY(&scratch, lanes, vectors);
  lane_masks *valid = ARENA_ARRAY(&scratch, lane_masks, vectors);
  for (size_t v = 0; v < vectors; v++) {
    const size_t first = v * LANES;
    valid[v] = read_working(&out[first], &distances[v], &in[first], count - first);
  }
  points_invert_all(inverses, distances, vectors);

  lanes power, gap;
  field_broadcast(&power, &POWER);
  size_t passed = 0;
  for (size_t v = 0; v < vectors && passed == v * LANES; v++) {
    field_mul(&gap, &power, &inverses[v]);
    field_sub(&gap, &distances[v], &gap); // v(P) - v(P + T)
    const lane_masks is_chosen = test(&gap, u256_is_odd);
    for (size_t lane = 0; lane < LANES; lane++) {
      valid[v].of[lane] &= is_chosen.of[lane];
    }
    passed += leading(valid[v], count - passed);
  }
  return passed;
}

size_t curve_decode(element *out, const encoding *in, size_t count, arena scratch) {
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < MIN(count, first + RUN) && in[end].form == in[first].form) {
      end++;
    }
    const size_t valid = (in[first].form == ENCODING_COMPACT ? decode_compact : decode_working)(
        (affine *)out + first, &in[first], end - first, scratch);
    if (first + valid < end) {
      return first + valid;
    }
  }
  return count;
}

// Section 4.3.2 of the RFC, up to the sign of s. It holds for even points, and says which lanes
// those are; E[4] is not among them.
static lane_masks compress(u256 out[LANES], const points *a) {
  lanes u1, u2, root, den1, den2, inverse_z, s, x = a->x, y = a->y;
  field_add(&u1, &a->z, &a->y);
  field_sub(&s, &a->z, &a->y);
  field_mul(&u1, &u1, &s);
  field_mul(&u2, &a->x, &a->y);
  field_square(&root, &u2);
  field_mul(&root, &root, &u1);
  const lane_masks is_even = inverse_root(&root, &root);
  field_mul(&den1, &root, &u1);
  field_mul(&den2, &root, &u2);
  field_mul(&inverse_z, &den1, &den2);
  field_mul(&inverse_z, &inverse_z, &a->t);

  field_mul(&s, &a->t, &inverse_z);
  const lane_masks rotates = test(&s, u256_is_odd);
  field_broadcast(&root, &ROOT_OF_MINUS_ONE);
  field_mul(&s, &root, &a->y);
  field_move_if(&x, &s, rotates.of);
  field_mul(&s, &root, &a->x);
  field_move_if(&y, &s, rotates.of);
  field_broadcast(&s, &INVSQRT_A_MINUS_D);
  field_mul(&s, &s, &den1);
  field_move_if(&den2, &s, rotates.of);

  field_mul(&s, &x, &inverse_z);
  negate_if(&y, test(&s, u256_is_odd));
  field_sub(&s, &a->z, &y);
  field_mul(&s, &s, &den2);
  field_store(out, &s);
  return is_even;
}

// One of P and P + T is even, and only the square root tells which: so both are compressed. For the
// identity neither passes, and s stays zero.
static void encode_compact(uint8_t out[COMPACT_BYTES], const affine *in) {
  const affine shifts[2] = {AFFINE_IDENTITY, {TORSION_X, TORSION_Y}};
  u256 s = {0};
  for (size_t first = 0; first < 2; first += LANES) {
    points a, shift;
    u256 results[LANES];
    points_broadcast(&a, in);
    points_load(&shift, &shifts[first], 2 - first);
    points_add(&a, &a, &shift);
    const lane_masks is_even = compress(results, &a);
    for (size_t lane = 0; lane < MIN(LANES, 2); lane++) {
      u256_move_if(&s, &results[lane], is_even.of[lane]);
    }
  }
  u256_negate_if(&s, &FIELD_PRIME, u256_is_odd(&s));
  memcpy(out, &s, sizeof s);
}

void curve_encode(uint8_t *out, const element *in, encoding_form as) {
  if (as == ENCODING_COMPACT) {
    encode_compact(out, in);
  } else {
    memcpy(out, in, WORKING_BYTES);
  }
}
