#include "groups/pairing/bls12_381.h"

#include "base/bytes.h"
#include "groups/pairing/batch.h"
#include "groups/pairing/curve.h"
#include "groups/pairing/pairing.h"
#include "groups/pairing/target.h"
#include "groups/pairing/tower.h"
#include "groups/scalars.h"

enum { WORDS = BLS12_381_INTEGER_WORDS };

static const uint32_t ORDER[WORDS] = {0x00000001, 0xffffffff, 0xfffe5bfe, 0x53bda402,
                                      0x09a1d805, 0x3339d808, 0x299d7d48, 0x73eda753};

// The standard generators in the working encoding, four bytes to a word.
static const uint32_t G1_ENCODED[2 * FP_WORDS] = {
    0x17f1d3a7, 0x3197d794, 0x2695638c, 0x4fa9ac0f, 0xc3688c4f, 0x9774b905, 0xa14e3a3f, 0x171bac58,
    0x6c55e83f, 0xf97a1aef, 0xfb3af00a, 0xdb22c6bb, 0x08b3f481, 0xe3aaa0f1, 0xa09e30ed, 0x741d8ae4,
    0xfcf5e095, 0xd5d00af6, 0x00db18cb, 0x2c04b3ed, 0xd03cc744, 0xa2888ae4, 0x0caa2329, 0x46c5e7e1};
static const uint32_t G2_ENCODED[4 * FP_WORDS] = {
    0x13e02b60, 0x52719f60, 0x7dacd3a0, 0x88274f65, 0x596bd0d0, 0x9920b61a, 0xb5da61bb, 0xdc7f5049,
    0x334cf112, 0x13945d57, 0xe5ac7d05, 0x5d042b7e, 0x024aa2b2, 0xf08f0a91, 0x26080527, 0x2dc51051,
    0xc6e47ad4, 0xfa403b02, 0xb4510b64, 0x7ae3d177, 0x0bac0326, 0xa805bbef, 0xd48056c8, 0xc121bdb8,
    0x0606c4a0, 0x2ea734cc, 0x32acd2b0, 0x2bc28b99, 0xcb3e287e, 0x85a763af, 0x267492ab, 0x572e99ab,
    0x3f370d27, 0x5cec1da1, 0xaaa9075f, 0xf05f79be, 0x0ce5d527, 0x727d6e11, 0x8cc9cdc6, 0xda2e351a,
    0xadfd9baa, 0x8cbdd3a7, 0x6d429a69, 0x5160d12c, 0x923ac9cc, 0x3baca289, 0xe1935486, 0x08b82801};

// The generator of GT is the pairing of the other two.
static fp_stored g1_generator[2], g2_generator[4], gt_generator[12];

static void read_generator(const law *l, fp_stored *out, const uint32_t *words, arena scratch) {
  uint8_t bytes[4 * FP_BYTES];
  for (size_t i = 0; i < l->stored_width * FP_WORDS; i++) {
    store_big_endian(&bytes[4 * i], words[i]);
  }
  batch_decode(l, out, &(encoding){bytes, ENCODING_WORKING}, 1, true, scratch);
}

void bls12_381_set_up(arena scratch) {
  fp_set_up();
  tower_set_up();
  curve_set_up();
  read_generator(&g1_law, g1_generator, G1_ENCODED, scratch);
  read_generator(&g2_law, g2_generator, G2_ENCODED, scratch);
  pairing_miller_loop(gt_generator, g1_generator, g2_generator, 1, 1, scratch);
  pairing_final_exponentiation(gt_generator, gt_generator, 1, scratch);
}

static natural number(const uint32_t *k) { return (natural){(uint32_t *)k, WORDS}; }

// The whole part of r times a fraction of 512 random bits is within 2^-257 of uniform.
static void random_exponent(uint32_t *out, random_stream *stream) {
  uint32_t fraction[RANDOM_BLOCK_WORDS];
  uint32_t product[RANDOM_BLOCK_WORDS + WORDS];
  random_block(fraction, stream);
  natural_mul((natural){product, RANDOM_BLOCK_WORDS + WORDS},
              (natural){fraction, RANDOM_BLOCK_WORDS}, number(ORDER));
  natural_copy(number(out), number(&product[RANDOM_BLOCK_WORDS]));
}

static bool is_exponent(const uint32_t *k) {
  return (natural_is_below(NATURAL_OF(0), number(k)) &
          natural_is_below(number(k), number(ORDER))) != 0;
}

// Double-and-add. It is slow, but a hundredth of the cost of any operation that calls it.
static void multiply_scalars(uint32_t *out, const uint32_t *a, const uint32_t *b, arena scratch) {
  const group *g = &bls12_381_g1;
  uint32_t *total = scalars_take(g, &scratch, 1);
  uint32_t *summand = scalars_take(g, &scratch, 1);
  for (size_t bit = PAIRING_ORDER_BITS; bit-- > 0;) {
    const mask is_set = mask_from_bit(natural_bits_at(number(b), bit, 1));
    natural_select(number(summand), is_set, number(a), NATURAL_OF(0));
    scalars_add(total, g, total, total);
    scalars_add(total, g, total, summand);
  }
  natural_copy(number(out), number(total));
}

// A group's functions are those of batch.h, on its law. It has `coordinates` residues when stored,
// and `width` in a value.
#define DEFINE_GROUP(name, encoder, coordinates, width)                                            \
  static size_t name##_decode(element *out, const encoding *in, size_t count, arena scratch) {     \
    return batch_decode(&name##_law, out, in, count, false, scratch);                              \
  }                                                                                                \
  static size_t name##_decode_trusted(element *out, const encoding *in, size_t count,              \
                                      arena scratch) {                                             \
    return batch_decode(&name##_law, out, in, count, true, scratch);                               \
  }                                                                                                \
  static void name##_encode(uint8_t *out, const element *in, encoding_form as) {                   \
    encoder(&name##_law, out, in, as);                                                             \
  }                                                                                                \
  static void name##_negate(element *out, const element *in, size_t count, arena scratch) {        \
    batch_negate(&name##_law, out, in, count, scratch);                                            \
  }                                                                                                \
  static void name##_add(element *out, const element *a, const element *b, size_t count,           \
                         arena scratch) {                                                          \
    batch_add(&name##_law, out, a, b, count, scratch);                                             \
  }                                                                                                \
  static void name##_sum(element *out, const element *in, size_t count, arena scratch) {           \
    batch_sum(&name##_law, out, in, count, scratch);                                               \
  }                                                                                                \
  static void name##_multiply(element *out, const element *in, integers k, size_t count,           \
                              arena scratch) {                                                     \
    batch_multiply(&name##_law, out, in, k, count, scratch);                                       \
  }                                                                                                \
  static void name##_dot(element *out, const element *in, integers k, size_t count,                \
                         arena scratch) {                                                          \
    batch_dot(&name##_law, out, in, k, count, scratch);                                            \
  }                                                                                                \
  static void name##_build_table(void *table, const element *base, arena scratch) {                \
    batch_build_table(&name##_law, table, base, scratch);                                          \
  }                                                                                                \
  static void name##_multiply_fixed(element *out, const fixed_sum *sums, size_t count,             \
                                    arena scratch) {                                               \
    batch_multiply_fixed(&name##_law, out, sums, count, scratch);                                  \
  }                                                                                                \
  const group bls12_381_##name = {                                                                 \
      .element_size = sizeof(fp_stored) * (coordinates),                                           \
      .encoded_bytes = {[ENCODING_WORKING] = (size_t)FP_BYTES * (coordinates),                     \
                        [ENCODING_COMPACT] = (size_t)FP_BYTES * (coordinates) / 2},                \
      .integer_words = WORDS,                                                                      \
      .order_bits = PAIRING_ORDER_BITS,                                                            \
      .exponent_bits = PAIRING_ORDER_BITS,                                                         \
      .table_size = sizeof(fp) * (width) * BATCH_TABLE_VALUES,                                     \
      .generator = name##_generator,                                                               \
      .order = ORDER,                                                                              \
      .decode = name##_decode,                                                                     \
      .decode_trusted = name##_decode_trusted,                                                     \
      .encode = name##_encode,                                                                     \
      .random_exponent = random_exponent,                                                          \
      .is_exponent = is_exponent,                                                                  \
      .multiply_scalars = multiply_scalars,                                                        \
      .negate = name##_negate,                                                                     \
      .add = name##_add,                                                                           \
      .sum_vartime = name##_sum,                                                                   \
      .multiply = name##_multiply,                                                                 \
      .dot = name##_dot,                                                                           \
      .build_table = name##_build_table,                                                           \
      .multiply_fixed = name##_multiply_fixed,                                                     \
  }

DEFINE_GROUP(g1, curve_write, 2, 3);
DEFINE_GROUP(g2, curve_write, 4, 6);
DEFINE_GROUP(gt, target_write, 12, 12);
