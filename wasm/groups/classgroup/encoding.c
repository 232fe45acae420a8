#include "groups/classgroup/encoding.h"

// Compression: Euclid's algorithm finds s = b t modulo a with s^2 < a and t about as short. As
// b^2 = D modulo a, s is the square root of t^2 D mod a, and need not be sent. With g = gcd(a, t),
// s / t gives b modulo a / g; the rest of b is j = (b mod 2a) div (a / g), which is below 2g. What
// g and j take, a / g and t / g save, so the fields always add up to the same length.
enum { SHIFT, G_REST, J, T_SIGN, T_OVER_G, A_OVER_G, FIELD_COUNT };
enum { SHIFT_BITS = 13 }; // 2^shift is the top bit of g, and G_REST the others

static size_t a_bits(const class_group *group) { return z_bits(group->discriminant) / 2; }
static size_t t_bits(const class_group *group) { return (a_bits(group) / 2) + 1; }

// shift < t_bits
static size_t field_bits(const class_group *group, size_t field, size_t shift) {
  const size_t widths[FIELD_COUNT] = {
      SHIFT_BITS, shift, shift + 2, 1, t_bits(group) - shift, a_bits(group) - shift,
  };
  return widths[field];
}

size_t form_encoded_bytes(const class_group *group, bool is_compressed) {
  return is_compressed ? DIVIDE_UP(SHIFT_BITS + 3 + t_bits(group) + a_bits(group), 8)
                       : 2 * DIVIDE_UP(a_bits(group) + 1, 8);
}

static zint low_bits(arena *from, zint a, size_t bits) {
  const natural low = natural_take(from, words_for(bits));
  natural_copy(low, a.abs);
  natural_truncate(low, bits);
  return z_from(low);
}

static zint from_bytes(arena *from, const uint8_t *in, size_t length) {
  const natural size = natural_take(from, words_for(8 * length));
  natural_from_bytes(size, in, length);
  return z_from(size);
}

static zint compress(arena *from, const class_group *group, coefficients x) {
  const zint t =
      z_partial_euclid(from, z_mod(from, x.b, x.a), x.a, (z_bits(x.a) - 1) / 2).last.cofactor;
  const zint g = z_gcd(from, x.a, t);
  const zint a_over_g = z_quotient(from, x.a, g);
  const size_t shift = z_bits(g) - 1;
  const zint fields[FIELD_COUNT] = {
      [SHIFT] = Z_OF((uint32_t)shift),
      [G_REST] = low_bits(from, g, shift),
      [J] = z_quotient(from, z_mod(from, x.b, z_shift_left(from, x.a, 1)), a_over_g),
      [T_SIGN] = Z_OF(t.negative),
      [T_OVER_G] = z_quotient(from, z_abs(t), g),
      [A_OVER_G] = a_over_g,
  };
  zint packed = a_over_g;
  for (size_t field = A_OVER_G; field-- > 0;) {
    CHECK(z_bits(fields[field]) <= field_bits(group, field, shift));
    packed =
        z_add(from, z_shift_left(from, packed, field_bits(group, field, shift)), fields[field]);
  }
  return packed;
}

static bool decompress(form *out, const class_group *group, zint packed, arena scratch) {
  arena *from = &scratch;
  const size_t shift = natural_bits_at(packed.abs, 0, SHIFT_BITS);
  if (shift >= t_bits(group)) {
    return false;
  }
  zint fields[FIELD_COUNT];
  for (size_t field = 0; field < FIELD_COUNT; field++) {
    fields[field] = low_bits(from, packed, field_bits(group, field, shift));
    packed = z_shift_right(from, packed, field_bits(group, field, shift));
  }
  const zint a_over_g = fields[A_OVER_G];
  if (z_is_zero(a_over_g)) {
    return false;
  }
  const zint g = z_add(from, z_shift_left(from, Z_OF(1), shift), fields[G_REST]);
  const zint t_over_g = z_signed(fields[T_OVER_G].abs, z_is_one(fields[T_SIGN]));
  const zint a = z_mul(from, a_over_g, g), t = z_mul(from, t_over_g, g);
  const zint s_squared = z_mul_mod(from, z_mul(from, t, t), z_mod(from, group->discriminant, a), a);
  const zint s_over_g = z_quotient(from, z_square_root(from, s_squared), g);
  zint b = z_add(from, z_divide_mod(from, s_over_g, t_over_g, a_over_g),
                 z_mul(from, fields[J], a_over_g));
  if (z_compare_abs(b, a) > 0) {
    b = z_sub(from, b, z_shift_left(from, a, 1));
  }
  return form_accept_vartime(out, group, a, b, scratch) == FORM_OK;
}

void form_encode(uint8_t *out, const class_group *group, const form *x, bool is_compressed,
                 arena scratch) {
  const size_t length = form_encoded_bytes(group, is_compressed);
  const coefficients parts = form_open(x);
  if (is_compressed) {
    natural_to_bytes(out, length, compress(&scratch, group, parts).abs);
  } else {
    natural_to_bytes(out, length / 2, parts.a.abs);
    natural_to_bytes(out + (length / 2), length / 2, z_add(&scratch, parts.a, parts.b).abs);
  }
}

bool form_decode(form *out, const class_group *group, const uint8_t *in, bool is_compressed,
                 arena scratch) {
  const size_t length = form_encoded_bytes(group, is_compressed);
  if (!is_compressed) {
    const zint a = from_bytes(&scratch, in, length / 2);
    const zint b = z_sub(&scratch, from_bytes(&scratch, in + (length / 2), length / 2), a);
    return form_accept_vartime(out, group, a, b, scratch) == FORM_OK;
  }
  const zint packed = from_bytes(&scratch, in, length);
  // Other fields could lead to the same form, so it is compressed again.
  return decompress(out, group, packed, scratch) &&
         z_equals(compress(&scratch, group, form_open(out)), packed);
}
