#include "range/transcript.h"

#include <string.h>

scalar transcript_challenge(const algebra *f, transcript *t, const char *label,
                            const uint8_t *message, size_t length) {
  const size_t message_at = SHA256_BYTES + strlen(label) + 1;
  arena scratch = f->scratch;
  uint8_t *hashed = arena_take(&scratch, message_at + length);
  memcpy(hashed, t->hash, SHA256_BYTES);
  memcpy(&hashed[SHA256_BYTES], label, message_at - SHA256_BYTES);
  memcpy(&hashed[message_at], message, length);
  sha256(t->hash, hashed, message_at + length);
  scalar drawn = {0};
  scalars_from_hash(drawn.words, f->group, t->hash);
  return drawn;
}
