#include "schemes/elgamal/secp256k1_blocks.h"

#include "groups/secp256k1/embedding.h"
#include "groups/secp256k1/secp256k1.h"

// (blocks, a mask r * P for each or nothing) -> each block's point plus its mask
// Points are in the compact form. It is constant-time in the blocks and the masks.
static status embed(chunk *work) {
  const group *g = &secp256k1;
  const size_t point_bytes = g->encoded_bytes[ENCODING_COMPACT];
  const uint8_t *blocks = chunk_input(work, 0);
  const uint8_t *masks = chunk_input(work, 1);
  element *point = elements_take(g, &work->scratch, 1);
  element *masking = elements_take(g, &work->scratch, 1);

  for (size_t item = work->first; item < work->first + work->count; item++) {
    secp256k1_embed(point, &blocks[item * EMBEDDED_BYTES]);
    if (masks != NULL) {
      const encoding given = {&masks[item * point_bytes], ENCODING_COMPACT};
      if (g->decode(masking, &given, 1, work->scratch) != 1) {
        return STATUS_INVALID_ARGUMENT;
      }
      g->add(point, point, masking, 1, work->scratch);
    }
    g->encode((uint8_t *)chunk_output(work) + (item * point_bytes), point, ENCODING_COMPACT);
  }
  return STATUS_OK;
}

const operation secp256k1_operations[] = {
    {"embed", 2, embed, DETERMINISTIC},
    {0},
};
