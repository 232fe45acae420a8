// What does not depend on the law, for point.c to include once for each kernel. It supplies POINT,
// its FIELD and that field's WIDTH in lanes, and NAME(x), which gives point_x or points_x.

void NAME(move_if)(POINT *out, const POINT *a, const mask choice[WIDTH]) {
#define MOVE(c) field_move_if(&out->c, &a->c, choice)
  EACH_COORDINATE(MOVE);
#undef MOVE
}

// Montgomery's trick. `out` holds the running products on the way up.
static mask NAME(invert_all_by)(FIELD *out, const FIELD *in, size_t count, inverter *invert) {
  CHECK(count >= 1);
  out[0] = in[0];
  for (size_t i = 1; i < count; i++) {
    field_mul(&out[i], &out[i - 1], &in[i]);
  }
  FIELD inverse;
  const mask invertible = field_invert_by(&inverse, &out[count - 1], invert);
  for (size_t i = count - 1; i > 0; i--) {
    field_mul(&out[i], &inverse, &out[i - 1]);
    field_mul(&inverse, &inverse, &in[i]);
  }
  out[0] = inverse;
  return invertible;
}

mask NAME(invert_all)(FIELD *out, const FIELD *in, size_t count) {
  return NAME(invert_all_by)(out, in, count, invert_modulo_prime);
}
