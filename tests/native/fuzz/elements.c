// Elements and scalars of every group, and the keys and ciphertexts that are made of them or of
// residues. Whatever is accepted is encoded as the same bytes again, and a batch is refused at its
// first bad item.
#include "bignum/euclid.h"
#include "bignum/ring.h"
#include "fuzz.h"
#include "groups/modp/modp.h"
#include "groups/pairing/bls12_381.h"
#include "groups/ristretto255/ristretto255.h"
#include "groups/scalars.h"
#include "groups/secp256k1/secp256k1.h"
#include "schemes/residue/totals.h"

enum { MAX_BATCH = 6 }; // more than the lanes
enum { SECP256K1, RISTRETTO255, G1, G2, GT, FFDHE2048, FFDHE3072, FFDHE8192 };

static const group *group_of(unsigned variant) {
  static const group *const GROUPS[] = {&secp256k1, &ristretto255, &bls12_381_g1, &bls12_381_g2,
                                        &bls12_381_gt};
  static const unsigned PRIME_BITS[] = {2048, 3072, 8192};
  static bool is_set_up;
  if (!is_set_up) {
    bls12_381_set_up(scratch);
    is_set_up = true;
  }
  if (variant < FFDHE2048) {
    return GROUPS[variant];
  }
  select_prime(PRIME_BITS[variant - FFDHE2048]);
  return &modp;
}

static buffer encoded(const group *g, const element *in, encoding_form as) {
  const buffer out = room(g->encoded_bytes[as]);
  g->encode(out.data, in, as);
  return out;
}

static buffer multiple(const group *g, unsigned k) {
  const buffer out = room(g->element_size);
  while (k-- > 0) {
    g->add(out.data, out.data, g->generator, 1, scratch);
  }
  return out;
}

// By doubling and adding, since `multiply` takes membership for granted. That is slow, and the same
// few members come again and again, so they are remembered.
static void require_prime_order(const group *g, buffer member) {
  static uint8_t known[256][SHA256_BYTES];
  uint8_t hash[SHA256_BYTES];
  sha256(hash, member.data, member.length);
  if (memcmp(known[hash[0]], hash, sizeof hash) == 0) {
    return;
  }
  element *total = room(g->element_size).data;
  for (unsigned bit = g->order_bits; bit-- > 0;) {
    g->add(total, total, total, 1, scratch);
    if (g->order[bit / 32] >> (bit % 32) & 1) {
      g->add(total, total, member.data, 1, scratch);
    }
  }
  REQUIRE(element_is_identity(g, total));
  memcpy(known[hash[0]], hash, sizeof hash);
}

// The element, or nothing.
static buffer decode_one(const group *g, encoding in) {
  const buffer out = room(g->element_size), again = room(g->element_size);
  if (g->decode(out.data, &in, 1, scratch) == 0) {
    return ABSENT;
  }
  REQUIRE(memcmp(encoded(g, out.data, in.form).data, in.bytes, g->encoded_bytes[in.form]) == 0);
  if (g != &modp) { // which has only one form
    const encoding_form other = in.form == ENCODING_COMPACT ? ENCODING_WORKING : ENCODING_COMPACT;
    const encoding turned = {encoded(g, out.data, other).data, other};
    REQUIRE(g->decode(again.data, &turned, 1, scratch) == 1 && are_same(again, out));
  }
  if (g->decode_trusted != NULL) {
    REQUIRE(g->decode_trusted(again.data, &in, 1, scratch) == 1 && are_same(again, out));
  }
  return out;
}

// (a form and an encoding, up to MAX_BATCH times)
static bool check_batch(const decoder *self) {
  const group *g = group_of(self->variant);
  encoding in[MAX_BATCH];
  size_t count = 0;
  do {
    in[count].form = take_byte() % ENCODING_FORM_COUNT;
    in[count].bytes = take(g->encoded_bytes[in[count].form]).data;
  } while (++count < MAX_BATCH && input_left() > 0);

  const element *all = room(count * g->element_size).data;
  const size_t valid = g->decode((element *)all, in, count, scratch);
  for (size_t i = 0; i < MIN(valid + 1, count); i++) {
    const buffer alone = decode_one(g, in[i]);
    REQUIRE((alone.data != NULL) == (i < valid));
    REQUIRE(valid < count || memcmp(alone.data, element_at(g, all, i), alone.length) == 0);
    if (i < valid && self->variant >= G1 && self->variant <= GT) {
      require_prime_order(g, alone);
    }
  }
  return valid == count;
}

static void seed_element(const group *g, unsigned k, encoding_form as) {
  seed_add(encoded(g, multiple(g, k).data, as).data, g->encoded_bytes[as]);
}

static void seed_batches(const decoder *self) {
  const group *g = group_of(self->variant);
  for (unsigned i = 0; i < 2 * ENCODING_FORM_COUNT; i++) {
    seed_add_byte(i % ENCODING_FORM_COUNT);
    seed_element(g, i / ENCODING_FORM_COUNT, i % ENCODING_FORM_COUNT);
    seed_end();
  }
  for (unsigned i = 0; i < (self->variant < GT ? MAX_BATCH : 2); i++) {
    seed_add_byte(i % ENCODING_FORM_COUNT);
    seed_element(g, i % 3, i % ENCODING_FORM_COUNT);
  }
  seed_end();
}

// (a scalar)
static bool check_scalar(const decoder *self) {
  const group *g = group_of(self->variant);
  const buffer in = take(scalars_encoded_bytes(g)), out = room(in.length);
  uint32_t *k = room(g->integer_words * sizeof *k).data;
  const bool is_valid = scalars_decode(k, g, in.data) != 0;
  scalars_encode(out.data, g, g->order);
  REQUIRE(is_valid == (memcmp(in.data, out.data, in.length) < 0));
  scalars_encode(out.data, g, k);
  REQUIRE(are_same(in, out));
  return is_valid;
}

static void seed_scalar(const decoder *self) {
  const group *g = group_of(self->variant);
  const buffer largest = room(scalars_encoded_bytes(g));
  scalars_encode(largest.data, g, g->order);
  --*bytes_at(largest, largest.length - 1);
  seed_add(largest.data, largest.length);
  seed_end();
}

// The groups of a key's or a ciphertext's parts, for a decoder's variant. G1 stands for BGN's fresh
// ciphertexts, and GT for its products.
typedef struct {
  const group *parts[4];
  size_t count;
} shape;

static shape key_shape(unsigned variant) {
  return (shape){{group_of(variant), &bls12_381_g2}, variant == G1 ? 2 : 1};
}

static shape ciphertext_shape(unsigned variant) {
  const group *g = group_of(variant), *second = variant == G1 ? &bls12_381_g2 : g;
  return (shape){{g, g, second, second}, variant == G1 || variant == GT ? 4 : 2};
}

// (the length of each part, and the part)
static bool check_key(const decoder *self) {
  const shape s = key_shape(self->variant);
  buffer parts[2] = {0};
  size_t output_bytes = 0;
  bool is_valid = true;
  for (size_t i = 0; i < s.count; i++) {
    const group *g = s.parts[i];
    parts[i] = take(1 + take_byte());
    const encoding_form as =
        parts[i].length == g->encoded_bytes[ENCODING_COMPACT] ? ENCODING_COMPACT : ENCODING_WORKING;
    const buffer key = room(g->element_size);
    is_valid &= parts[i].length == g->encoded_bytes[as] &&
                g->decode(key.data, &(encoding){parts[i].data, as}, 1, scratch) == 1 &&
                !element_is_identity(g, key.data);
    output_bytes += g->element_size + g->encoded_bytes[ENCODING_COMPACT];
  }
  REQUIRE(RUN(self->name, "decode_public", 1, room(output_bytes), parts[0], parts[1]) ==
          (is_valid ? STATUS_OK : STATUS_INVALID_KEY));
  return is_valid;
}

static void seed_keys(const decoder *self) {
  const shape s = key_shape(self->variant);
  for (encoding_form as = 0; as < ENCODING_FORM_COUNT; as++) {
    for (size_t i = 0; i < s.count; i++) {
      seed_add_byte((uint8_t)(s.parts[i]->encoded_bytes[as] - 1));
      seed_element(s.parts[i], 1, as);
    }
    seed_end();
  }
}

static size_t body_bytes(shape s, encoding_form as) {
  size_t total = 0;
  for (size_t i = 0; i < s.count; i++) {
    total += s.parts[i]->encoded_bytes[as];
  }
  return total;
}

static bool has_valid_parts(shape s, const uint8_t *slot, encoding_form as) {
  const uint8_t *part = slot + 1;
  for (size_t i = 0; i < s.count; part += s.parts[i++]->encoded_bytes[as]) {
    if (s.parts[i]->decode(room(s.parts[i]->element_size).data, &(encoding){part, as}, 1,
                           scratch) == 0) {
      return false;
    }
  }
  return true;
}

// (a form, then up to three ciphertexts in it)
static bool check_ciphertexts(const decoder *self) {
  const shape s = ciphertext_shape(self->variant);
  const uint8_t as = take_byte() % ENCODING_FORM_COUNT;
  const size_t length = body_bytes(s, as), slot_bytes = 1 + body_bytes(s, ENCODING_WORKING);
  const size_t count = MIN(MAX(input_left() / length, 1), 3);
  const buffer in = room(count * slot_bytes), out = room(in.length), wanted = copy_of(&as, 1);
  uint32_t expected = 0;
  for (size_t i = 0; i < count; i++) {
    uint8_t *slot = bytes_at(in, i * slot_bytes);
    slot[0] = as;
    memcpy(slot + 1, take(length).data, length);
    if (expected == 0 && !has_valid_parts(s, slot, as)) {
      expected = (uint32_t)i << JOB_STATUS_BITS | STATUS_INVALID_CIPHERTEXT;
    }
  }
  const uint32_t failure = s.count == 2
                               ? RUN(self->name, "recode", count, out, in, wanted)
                               : RUN(self->name, "recode", count, out, ABSENT, ABSENT, ABSENT,
                                     self->variant == GT ? wanted : ABSENT, in, wanted);
  REQUIRE(failure == expected && (failure != 0 || are_same(in, out)));
  return failure == 0;
}

static void seed_ciphertexts(const decoder *self) {
  const shape s = ciphertext_shape(self->variant);
  for (encoding_form as = 0; as < ENCODING_FORM_COUNT; as++) {
    seed_add_byte(as);
    for (size_t i = 0; i < (s.count == 2 ? 3 : 1) * s.count; i++) {
      seed_element(s.parts[i % s.count], i % 4, as);
    }
    seed_end();
  }
}

// (whether the Jacobi symbol must be 1, the length of the modulus, the modulus, one ciphertext)
static bool check_residue(const decoder *self) {
  const totals_shape tuple = {.width = 1, .needs_jacobi = take_byte() % 2};
  const size_t length = 1 + take_byte();
  const natural modulus = natural_take(&scratch, words_for(8 * length));
  const natural value = natural_take(&scratch, modulus.count);
  const natural gcd = natural_take(&scratch, modulus.count);
  const buffer modulus_bytes = take(length);
  natural_from_bytes(modulus, modulus_bytes.data, length);
  const size_t bits = natural_bit_length_vartime(modulus);
  if (*bytes_at(modulus_bytes, 0) == 0 || modulus.words[0] % 2 == 0 || bits < 2) {
    return false; // a key's modulus has been checked by now
  }
  const buffer r = room(ring_bytes(bits)), slot = room(1 + length), out = room(1 + length);
  ring_init_vartime(r.data, modulus, scratch);
  memcpy(bytes_at(slot, 1), take(length).data, length);
  natural_from_bytes(value, bytes_at(slot, 1), length);
  natural_gcd_vartime(gcd, value, modulus, scratch);
  const bool is_valid =
      memcmp(bytes_at(slot, 1), modulus_bytes.data, length) < 0 &&
      natural_is_equal(gcd, NATURAL_OF(1)) &&
      (!tuple.needs_jacobi || natural_jacobi_vartime(value, modulus, scratch) > 0);
  REQUIRE(RUN(self->name, "sum", 1, out, r, copy_of(&tuple, sizeof tuple), slot) ==
          (is_valid ? STATUS_OK : STATUS_INVALID_CIPHERTEXT));
  REQUIRE(!is_valid || are_same(slot, out));
  return is_valid;
}

static void seed_residues(const decoder *self) {
  (void)self;
  for (size_t length = 1; length <= 256; length *= 4) {
    const buffer modulus = room(length), square = room(length);
    memset(modulus.data, 0xfb, length);
    *bytes_at(square, length - 1) = 4;
    seed_add((uint8_t[]){length > 4, (uint8_t)(length - 1)}, 2);
    seed_add(modulus.data, length);
    seed_add(square.data, length);
    seed_end();
  }
}

const decoder element_decoders[] = {
    {check_batch, seed_batches, .variant = SECP256K1},
    {check_batch, seed_batches, .variant = RISTRETTO255},
    {check_batch, seed_batches, .variant = G1},
    {check_batch, seed_batches, .variant = G2},
    {check_batch, seed_batches, .variant = GT},
    {check_batch, seed_batches, .variant = FFDHE2048},
    {check_batch, seed_batches, .variant = FFDHE3072},
    {check_batch, seed_batches, .variant = FFDHE8192},
    {check_scalar, seed_scalar, .variant = SECP256K1},
    {check_scalar, seed_scalar, .variant = RISTRETTO255},
    {check_scalar, seed_scalar, .variant = FFDHE2048},
    {check_key, seed_keys, "elgamal-secp256k1", SECP256K1},
    {check_key, seed_keys, "elgamal-ristretto255", RISTRETTO255},
    {check_key, seed_keys, "elgamal-modp", FFDHE2048},
    {check_key, seed_keys, "bgn-bls12-381", G1},
    {check_ciphertexts, seed_ciphertexts, "elgamal-secp256k1", SECP256K1},
    {check_ciphertexts, seed_ciphertexts, "elgamal-ristretto255", RISTRETTO255},
    {check_ciphertexts, seed_ciphertexts, "elgamal-modp", FFDHE2048},
    {check_ciphertexts, seed_ciphertexts, "bgn-bls12-381", G1},
    {check_ciphertexts, seed_ciphertexts, "bgn-bls12-381", GT},
    {check_residue, seed_residues, "residue-rings", 0},
    {0},
};
