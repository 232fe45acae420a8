// Quadratic forms, of any discriminant, and the ciphertexts that are pairs of them.
#include "fuzz.h"
#include "groups/classgroup/compose.h"
#include "groups/classgroup/easy.h"
#include "groups/classgroup/encoding.h"
#include "groups/classgroup/powers.h"

// (a length, in units of so many bytes; the number)
static zint take_number(size_t unit) {
  const buffer bytes = take(take_byte() * unit);
  const natural size = {room(4 * words_for(8 * bytes.length)).data, words_for(8 * bytes.length)};
  natural_from_bytes(size, bytes.data, bytes.length);
  return z_from(size);
}

static buffer encoded(const class_group *group, const form *x, bool is_compressed) {
  const buffer out = room(form_encoded_bytes(group, is_compressed));
  form_encode(out.data, group, x, is_compressed, scratch);
  return out;
}

// A form comes back from its bytes. Once the input has changed them, they are refused or are the
// bytes of another reduced form.
static void check_encoding(const class_group *group, const form *x, bool is_compressed) {
  const buffer bytes = encoded(group, x, is_compressed), changes = take(bytes.length);
  form *read = room(group->form_bytes).data;
  REQUIRE(form_decode(read, group, bytes.data, is_compressed, scratch) && form_equals(read, x));
  for (size_t i = 0; i < bytes.length; i++) {
    *bytes_at(bytes, i) ^= *bytes_at(changes, i);
  }
  if (form_decode(read, group, bytes.data, is_compressed, scratch)) {
    REQUIRE(form_check_vartime(group, form_open(read), scratch) == FORM_OK);
    REQUIRE(are_same(encoded(group, read, is_compressed), bytes));
  }
}

// (flags, a, b and c, which give the discriminant; changes to an encoding)
static bool check_form(const decoder *self) {
  enum { NEGATIVE_B = 1, COMPRESSED = 2, NEGATIVE_A_AND_C = 4 };
  const uint8_t flags = take_byte();
  coefficients x;
  x.a = z_signed(take_number(self->variant).abs, flags & NEGATIVE_A_AND_C);
  x.b = z_signed(take_number(self->variant).abs, flags & NEGATIVE_B);
  x.c = z_signed(take_number(self->variant).abs, flags & NEGATIVE_A_AND_C);
  const zint discriminant =
      z_dot(&scratch, x.b, x.b, z_shift_left(&scratch, x.a, 2), z_negate(x.c));
  if (!discriminant.negative) {
    return false; // as TypeScript has, before it calls
  }
  const class_group group = class_group_of(discriminant);
  const form_fault fault = form_check_vartime(&group, x, scratch);
  REQUIRE(fault != FORM_WRONG_DISCRIMINANT && (fault == FORM_NOT_POSITIVE) == x.a.negative);
  REQUIRE(form_check_vartime(&group, (coefficients){x.a, x.b, z_add(&scratch, x.c, Z_OF(1))},
                             scratch) != FORM_OK);
  if (fault != FORM_OK && fault != FORM_NOT_REDUCED) {
    return false;
  }
  form *reduced = room(group.form_bytes).data, *other = room(group.form_bytes).data;
  form_reduce_vartime(reduced, x, scratch);
  REQUIRE(form_check_vartime(&group, form_open(reduced), scratch) == FORM_OK);
  check_encoding(&group, reduced, flags & COMPRESSED);
  form_square_vartime(other, reduced, scratch);
  form_divide_vartime(other, other, reduced, scratch);
  REQUIRE(form_equals(other, reduced));
  return true;
}

static void seed_forms(const decoder *self) {
  for (uint8_t units = 1; units <= 100; units *= 3) {
    seed_add_byte(units % 4);
    for (size_t i = 0; i < 3; i++) {
      seed_add_byte(units);
      for (size_t place = 0; place < units * self->variant; place++) {
        // a is a power of two and b is odd, so the form is primitive.
        seed_add_byte(i == 0 ? 64 * (place == 0) : (uint8_t)((i * 37) + (place * place * 14)) | 1);
      }
    }
    seed_end();
  }
}

static uint32_t on_slot(const decoder *self, const char *name, buffer out, buffer slot,
                        buffer second) {
  const size_t items = strcmp(name, "decrypt") == 0 ? 1 : 2;
  return RUN("class-groups", name, items, out, sample(self->name, "key"), ABSENT, slot, second);
}

static buffer recoded(const decoder *self, buffer slot, uint8_t is_compressed) {
  const buffer out = room(slot.length);
  return on_slot(self, "recode", out, slot, copy_of(&is_compressed, 1)) == 0 ? out : ABSENT;
}

// What follows the key's orders is in wasm/schemes/cl/cl.c.
static const class_group *read_groups(orders *o, const decoder *self) {
  const uint32_t *cursor = sample(self->name, "key").data;
  orders_read(o, &cursor);
  return z_is_one(z_read(&cursor)) ? &o->maximal : &o->suborder;
}

// The plaintext, or nothing if it does not decrypt.
static buffer check_slot(const decoder *self, const orders *o, buffer slot) {
  const uint8_t is_compressed = *bytes_at(slot, 0);
  const buffer turned = recoded(self, slot, !is_compressed), m = room(4 * o->modulus.abs.count);
  const uint32_t failure = on_slot(self, "decrypt", m, slot, sample(self->name, "secret"));
  if (turned.data == NULL) {
    REQUIRE(failure == STATUS_INVALID_CIPHERTEXT);
  } else {
    REQUIRE(are_same(recoded(self, turned, is_compressed), slot));
  }
  return failure == 0 ? m : ABSENT;
}

// (whether it is compressed, a ciphertext)
static bool check_ciphertext(const decoder *self) {
  orders o;
  const class_group *first = read_groups(&o, self);
  const buffer slot = room(sample(self->name, "ciphertext").length);
  const bool is_compressed = *bytes_at(slot, 0) = take_byte() % 2;
  const size_t length =
      form_encoded_bytes(first, is_compressed) + form_encoded_bytes(&o.suborder, is_compressed);
  memcpy(bytes_at(slot, 1), take(length).data, length);
  return check_slot(self, &o, slot).data != NULL;
}

static void seed_ciphertexts(const decoder *self) {
  for (uint8_t is_compressed = 0; is_compressed < 2; is_compressed++) {
    const buffer slot = recoded(self, sample(self->name, "ciphertext"), is_compressed);
    seed_add(slot.data, slot.length);
    seed_end();
  }
}

// Changed bytes are seldom a form at all. So here the halves are forms that no encryption gives:
// (for each, a prime and its exponent; m, whose f^m the second half is multiplied by)
static bool check_forged(const decoder *self) {
  orders o;
  const class_group *groups[] = {read_groups(&o, self), &o.suborder};
  const buffer slot = room(sample(self->name, "ciphertext").length);
  form *halves[2];
  bool is_plain = true;
  for (size_t half = 0; half < 2; half++) {
    halves[half] = room(groups[half]->form_bytes).data;
    const zint prime = Z_OF(2U + take_byte()), exponent = Z_OF(take_byte());
    if (!form_of_prime_vartime(halves[half], groups[half], prime, scratch)) {
      form_identity(halves[half], groups[half], scratch);
    }
    form_power_vartime(halves[half], groups[half], halves[half], exponent, scratch);
    is_plain &= form_is_identity(halves[half]);
  }
  const zint m = z_mod(&scratch, take_number(1), o.modulus);
  form *power = room(o.suborder.form_bytes).data;
  easy_power_vartime(power, &o, m, scratch);
  form_compose_vartime(halves[1], halves[1], power, scratch);
  form_encode(bytes_at(slot, 1), groups[0], halves[0], false, scratch);
  form_encode(bytes_at(slot, 1 + form_encoded_bytes(groups[0], false)), groups[1], halves[1], false,
              scratch);

  const buffer got = check_slot(self, &o, slot), wanted = room(4 * o.modulus.abs.count);
  natural_to_bytes(wanted.data, wanted.length, m.abs);
  REQUIRE(!is_plain || are_same(got, wanted));
  return got.data != NULL;
}

static void seed_forged(const decoder *self) {
  (void)self;
  seed_add((uint8_t[]){1, 0, 3, 0, 2, 1, 1}, 7);
  seed_end();
}

const decoder form_decoders[] = {
    {check_form, seed_forms, .variant = 1},
    {check_form, seed_forms, .variant = 6}, // up to the largest discriminant
    {check_ciphertext, seed_ciphertexts, .name = "cl-prime"},
    {check_ciphertext, seed_ciphertexts, .name = "cl-compact"},
    {check_ciphertext, seed_ciphertexts, .name = "cl-binary"},
    {check_ciphertext, seed_ciphertexts, .name = "cl-product"},
    {check_forged, seed_forged, .name = "cl-prime"},
    {check_forged, seed_forged, .name = "cl-compact"},
    {check_forged, seed_forged, .name = "cl-binary"},
    {check_forged, seed_forged, .name = "cl-product"},
    {0},
};
