// What secp256k1 adds to the arithmetic of groups/curve/scalar.h.
#include "groups/curve/scalar.h"

static const uint32_t ORDER_GAP[8] = {0x2fc9bebf, 0x402da173, 0x50b75fc4, 0x45512319, 1}; // 2^256-n

// Replacing 2^256 by the gap takes 512 bits to 386, to 260, and then to less than 2^256 + 2^133.
void scalar_reduce(u256 *out, const uint32_t wide[16]) {
  static const size_t UPPER_WORDS[3] = {8, 5, 1};
  uint32_t total[16];
  memcpy(total, wide, sizeof total);
  for (size_t pass = 0; pass < 3; pass++) {
    uint32_t upper[8];
    memcpy(upper, &total[8], sizeof upper);
    memset(&total[8], 0, sizeof upper);
    words_multiply_add(total, upper, UPPER_WORDS[pass], ORDER_GAP, 8);
  }
  memcpy(out->words, total, sizeof *out);
  scalar_reduce_once(out, mask_from_bit(total[8]));
}

// k * ratio / 2^384, to the nearest integer.
static u256 rounded_share(const u256 *k, const u256 *ratio) {
  uint32_t product[16] = {0};
  words_multiply_add(product, k->words, 8, ratio->words, 8);
  u256 share = {{product[12], product[13], product[14], product[15]}};
  u256_add(&share, &share, &(u256){{product[11] >> 31}});
  return share;
}

// Gallant, Lambert and Vanstone: (a1, b1) and (a2, b2) are short vectors with a + b * lambda = 0
// modulo n, and the halves are (k, 0) less the nearest combination of the two. That leaves at most
// half of each vector: less than 2^127.4 in either coordinate.
void scalar_glv_split(u256 halves[2], const u256 *k) {
  static const u256 LAMBDA = U256(0x5363ad4c, 0xc05c30e0, 0xa5261c02, 0x8812645a, 0x122e22ea,
                                  0x20816678, 0xdf02967c, 0x1b23bd72);
  static const u256 MINUS_B1 = U256(0, 0, 0, 0, 0xe4437ed6, 0x010e8828, 0x6f547fa9, 0x0abfe4c3);
  static const u256 B2 = U256(0, 0, 0, 0, 0x3086d221, 0xa7d46bcd, 0xe86c90e4, 0x9284eb15);
  // 2^384 * b2 / n and 2^384 * -b1 / n
  static const u256 RATIO_1 = U256(0x3086d221, 0xa7d46bcd, 0xe86c90e4, 0x9284eb15, 0x3daa8a14,
                                   0x71e8ca7f, 0xe893209a, 0x45dbb031);
  static const u256 RATIO_2 = U256(0xe4437ed6, 0x010e8828, 0x6f547fa9, 0x0abfe4c4, 0x221208ac,
                                   0x9df506c6, 0x1571b4ae, 0x8ac47f71);

  u256 first = rounded_share(k, &RATIO_1);
  u256 second = rounded_share(k, &RATIO_2);
  scalar_mul(&first, &first, &MINUS_B1);
  scalar_mul(&second, &second, &B2);
  u256_negate_if(&second, &CURVE_ORDER, ~(mask)0);
  scalar_add(&halves[1], &first, &second);

  scalar_mul(&first, &halves[1], &LAMBDA);
  u256_negate_if(&first, &CURVE_ORDER, ~(mask)0);
  scalar_add(&halves[0], k, &first);

  // A negative half is now just below n, so it has its top bit set.
  for (size_t i = 0; i < 2; i++) {
    u256 negative;
    u256_subtract(&negative, &halves[i], &CURVE_ORDER);
    u256_move_if(&halves[i], &negative, mask_is_negative((int32_t)halves[i].words[7]));
  }
}
