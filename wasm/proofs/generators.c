#include "proofs/generators.h"

#include <string.h>

void shape_hash_secp256k1(uint8_t *out, const uint8_t hash[SHA256_BYTES]) {
  out[0] = 2;
  memcpy(&out[1], hash, SHA256_BYTES);
}

void shape_hash_ristretto255(uint8_t *out, const uint8_t hash[SHA256_BYTES]) {
  memcpy(out, hash, SHA256_BYTES);
  out[0] &= 0xfe;
  out[SHA256_BYTES - 1] &= 0x7f;
}

static void make_candidate(uint8_t *out, hash_shaper *shape, const uint8_t *message,
                           size_t length) {
  uint8_t hash[SHA256_BYTES];
  sha256(hash, message, length);
  shape(out, hash);
}

void generators_hash_vartime(element *out, const algebra *f, hash_shaper *shape, uint8_t *messages,
                             size_t length, size_t count) {
  const group *g = f->group;
  arena scratch = f->scratch;
  uint8_t *candidates = arena_take(&scratch, count * f->point_bytes);
  encoding *encodings = ARENA_ARRAY(&scratch, encoding, count);
  for (size_t i = 0; i < count; i++) {
    make_candidate(&candidates[i * f->point_bytes], shape, &messages[i * length], length);
    encodings[i] = (encoding){&candidates[i * f->point_bytes], ENCODING_COMPACT};
  }
  for (size_t done = 0; done < count;) {
    done += g->decode(element_at(g, out, done), &encodings[done], count - done, scratch);
    if (done < count) {
      uint8_t *refused = &messages[done * length];
      refused[length - 1]++;
      make_candidate(&candidates[done * f->point_bytes], shape, refused, length);
    }
  }
}
