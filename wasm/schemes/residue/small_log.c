#include "schemes/residue/small_log.h"

#include "bignum/power.h"

static natural value_of(const ring *r, const residue *a, arena *from) {
  const natural value = natural_take(from, words_for(r->bits));
  ring_leave(value, r, a, *from);
  return value;
}

static uint64_t hash_of(natural value) {
  return (uint64_t)natural_word(value, 1) << 32 | natural_word(value, 0);
}

status small_log_fill_vartime(store into, const ring *r, const residue *base, uint32_t count,
                              arena scratch) {
  residue *power = residues_take(r, &scratch, 1);
  ring_copy(power, r, ring_one(r));
  for (uint32_t i = 0; i < count; i++) {
    arena own = scratch;
    const uint64_t hash = hash_of(value_of(r, power, &own));
    if (!store_insert_vartime(into, &hash, &i, 1, own)) {
      return STATUS_INVALID_KEY;
    }
    ring_mul(power, r, power, base, scratch);
  }
  return STATUS_OK;
}

typedef struct {
  const small_log *table;
  natural wanted;
  uint32_t baby;
} lookup;

static bool confirm(void *context, tag_match found, arena scratch) {
  lookup *l = context;
  const ring *r = l->table->ring;
  residue *power = residues_take(r, &scratch, 1);
  ring_power(power, r, l->table->base, NATURAL_OF(found.hint), HINT_BITS, scratch);
  l->baby = found.hint;
  return natural_is_equal(value_of(r, power, &scratch), l->wanted) != 0;
}

status small_log_search_vartime(natural out, const small_log *table, const residue *target,
                                uint32_t reach, arena scratch) {
  enum { ABOVE, BELOW };
  const ring *r = table->ring;
  residue *walks = residues_take(r, &scratch, 2);
  residue *strides = residues_take(r, &scratch, 2);
  for (size_t side = ABOVE; side <= BELOW; side++) {
    ring_copy(residue_at(r, walks, side), r, target);
    ring_power(residue_at(r, strides, side), r, side == ABOVE ? table->inverse : table->base,
               NATURAL_OF(table->baby_steps), HINT_BITS + 1, scratch);
  }
  for (uint32_t giant = 0; giant <= reach; giant++) {
    for (size_t side = ABOVE; side <= BELOW; side++) {
      arena own = scratch;
      residue *walk = residue_at(r, walks, side);
      lookup l = {table, value_of(r, walk, &own), 0};
      const uint64_t hash = hash_of(l.wanted);
      if (store_search_vartime(table->babies, &hash, 1, confirm, &l, own)) {
        const uint32_t giants = side == ABOVE ? reach + giant : reach - giant;
        natural_mul(out, NATURAL_OF(giants), NATURAL_OF(table->baby_steps));
        natural_add(out, out, NATURAL_OF(l.baby));
        return STATUS_OK;
      }
      ring_mul(walk, r, walk, residue_at(r, strides, side), scratch);
    }
  }
  return STATUS_OUT_OF_RANGE;
}
