// SHA-256 of WIDTH messages of one length, for sha256.c to include once for each width. It supplies
// WORD, which has a LANE for each message, and NAME(x).

// A block of each message; they lie `stride` bytes apart.
static NEVER_INLINE void NAME(compress)(WORD state[8], const uint8_t *blocks, size_t stride) {
  WORD w[64];
  for (size_t t = 0; t < 16; t++) {
    WORD word = {0};
    UNROLLED for (size_t lane = 0; lane < WIDTH; lane++) {
      LANE(word, lane) = load_big_endian(blocks + (lane * stride) + (4 * t));
    }
    w[t] = word;
  }
  for (int t = 16; t < 64; t++) {
    w[t] = w[t - 16] + (ROTATE(w[t - 15], 7) ^ ROTATE(w[t - 15], 18) ^ (w[t - 15] >> 3)) +
           w[t - 7] + (ROTATE(w[t - 2], 17) ^ ROTATE(w[t - 2], 19) ^ (w[t - 2] >> 10));
  }

  WORD v[8]; // a to h
  UNROLLED for (int i = 0; i < 8; i++) { v[i] = state[i]; }
#pragma clang loop unroll_count(8)
  for (int t = 0; t < 64; t++) {
    const WORD choice = v[6] ^ (v[4] & (v[5] ^ v[6]));
    const WORD majority = (v[0] & v[1]) | (v[2] & (v[0] | v[1]));
    const WORD t1 = v[7] + ROUND_CONSTANTS[t] + w[t] + choice +
                    (ROTATE(v[4], 6) ^ ROTATE(v[4], 11) ^ ROTATE(v[4], 25));
    const WORD t2 = majority + (ROTATE(v[0], 2) ^ ROTATE(v[0], 13) ^ ROTATE(v[0], 22));
    UNROLLED for (int i = 7; i > 0; i--) { v[i] = v[i - 1]; }
    v[4] += t1;
    v[0] = t1 + t2;
  }
  UNROLLED for (int i = 0; i < 8; i++) { state[i] += v[i]; }
}

static void NAME(hash)(uint8_t *out, const uint8_t *messages, size_t length) {
  WORD state[8];
  for (size_t i = 0; i < 8; i++) {
    state[i] = (WORD){0} + INITIAL_STATE[i];
  }
  const size_t left = length % BLOCK_BYTES;
  for (size_t at = 0; at < length - left; at += BLOCK_BYTES) {
    NAME(compress)(state, messages + at, length);
  }

  uint8_t tails[WIDTH][2 * BLOCK_BYTES] = {0};
  const size_t tail_length = DIVIDE_UP(left + 1 + LENGTH_BYTES, BLOCK_BYTES) * BLOCK_BYTES;
  for (size_t lane = 0; lane < WIDTH; lane++) {
    uint8_t *tail = tails[lane];
    memcpy(tail, messages + ((lane + 1) * length) - left, left);
    tail[left] = 0x80;
    store_big_endian(tail + tail_length - 8, (uint32_t)(length >> 29));
    store_big_endian(tail + tail_length - 4, (uint32_t)(length << 3));
  }
  for (size_t at = 0; at < tail_length; at += BLOCK_BYTES) {
    NAME(compress)(state, (const uint8_t *)tails + at, sizeof *tails);
  }
  for (size_t lane = 0; lane < WIDTH; lane++, out += SHA256_BYTES) {
    for (size_t i = 0; i < 8; i++) {
      store_big_endian(out + (4 * i), LANE(state[i], lane));
    }
  }
}
