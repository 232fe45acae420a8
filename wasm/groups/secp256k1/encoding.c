// SEC 1 points: 04 || x || y is the working form, and 02 or 03 || x the compact one. The identity
// is all zeros at either length, so that each form has a fixed width.
#include "groups/curve/encoding.h"

#include "base/declassify.h"
#include "groups/curve/affine.h"
#include "groups/curve/field.h"
#include "groups/secp256k1/square_root.h"

enum { TAG_EVEN = 2, TAG_BOTH = 4 };

// Reads the coordinates that are there (y is zero in the compact form), and tells whether they
// and the tag are canonical for a point other than the identity.
static mask parse(affine *out, encoding in) {
  u256_from_bytes(&out->x, in.bytes + 1);
  const mask x_fits = u256_is_below(&out->x, &FIELD_PRIME);
  if (in.form == ENCODING_COMPACT) {
    out->y = AFFINE_IDENTITY.y;
    return x_fits & mask_is_zero((in.bytes[0] & ~1U) ^ TAG_EVEN);
  }
  u256_from_bytes(&out->y, in.bytes + COMPACT_BYTES);
  return x_fits & u256_is_below(&out->y, &FIELD_PRIME) & mask_is_zero(in.bytes[0] ^ TAG_BOTH);
}

static void recover_y(affine *out, const encoding *in, size_t count, const lanes *y_squared,
                      const mask is_identity[LANES]) {
  lanes root;
  u256 roots[LANES];
  square_root(&root, y_squared);
  field_store(roots, &root);
  for (size_t lane = 0; lane < count; lane++) {
    if (in[lane].form == ENCODING_COMPACT) {
      u256_move_if(&out[lane].y, &roots[lane], ~is_identity[lane]);
      affine_negate_if(&out[lane], mask_from_bit((roots[lane].words[0] ^ in[lane].bytes[0]) & 1));
    }
  }
}

// Decodes up to LANES points. Precomputed zeros pass through here, so it branches on nothing but
// the form and whether a point is valid.
static size_t decode_lanes(affine *out, const encoding *in, size_t count, const lanes *b) {
  mask canonical[LANES];
  mask is_identity[LANES];
  bool any_compact = false;
  for (size_t lane = 0; lane < count; lane++) {
    canonical[lane] = parse(&out[lane], in[lane]);
    is_identity[lane] =
        mask_is_zero(in[lane].bytes[0]) & u256_is_zero(&out[lane].x) & u256_is_zero(&out[lane].y);
    any_compact |= in[lane].form == ENCODING_COMPACT;
  }
  const u256 *xs[LANES], *ys[LANES];
  for (size_t lane = 0; lane < LANES; lane++) {
    xs[lane] = &out[MIN(lane, count - 1)].x;
    ys[lane] = &out[MIN(lane, count - 1)].y;
  }

  lanes x, y, curve;
  field_load(&x, xs);
  field_square(&curve, &x);
  field_mul(&curve, &curve, &x);
  field_add(&curve, &curve, b);
  if (any_compact) {
    recover_y(out, in, count, &curve, is_identity);
  }
  field_load(&y, ys);
  field_square(&y, &y);
  field_sub(&curve, &curve, &y);

  u256 gap[LANES];
  field_store(gap, &curve);
  for (size_t lane = 0; lane < count; lane++) {
    const mask is_valid = is_identity[lane] | (canonical[lane] & u256_is_zero(&gap[lane]));
    if (!DECLASSIFIED(value_barrier(is_valid))) { // a precomputed zero always is
      return lane;
    }
  }
  return count;
}

size_t curve_decode(element *out, const encoding *in, size_t count, arena scratch) {
  (void)scratch;
  lanes b;
  field_set_small(&b, CURVE_B);
  for (size_t first = 0; first < count; first += LANES) {
    const size_t wanted = MIN(LANES, count - first);
    const size_t valid = decode_lanes((affine *)out + first, &in[first], wanted, &b);
    if (valid < wanted) {
      return first + valid;
    }
  }
  return count;
}

void curve_encode(uint8_t *out, const element *in, encoding_form as) {
  const affine *a = in;
  const uint32_t tag = as == ENCODING_COMPACT ? TAG_EVEN | (a->y.words[0] & 1) : TAG_BOTH;
  out[0] = (uint8_t)(tag & ~affine_is_identity(a));
  u256_to_bytes(out + 1, &a->x);
  if (as == ENCODING_WORKING) {
    u256_to_bytes(out + COMPACT_BYTES, &a->y);
  }
}
