#include "groups/pairing/walks.h"

#include "groups/pairing/bls12_381.h"

group_walk pairing_walk;

// (a byte: 0 for G1, or 1 for GT) -> nothing
static status select_group(chunk *work) {
  bls12_381_set_up(work->scratch);
  pairing_walk = *(const uint8_t *)chunk_input(work, 0) == 0 ? g1_walk : gt_walk;
  return STATUS_OK;
}

const operation pairing_walk_operations[] = {{"select_group", 1, select_group, DETERMINISTIC}, {0}};
