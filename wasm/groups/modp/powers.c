// An exponent with -2^bits <= k < 2^bits is replaced by k + 2^bits, which has no sign to branch on.
// A correction factor of base^(-2^bits), which does not depend on k, then gives the true power.
#include "groups/modp/powers.h"

#include "bignum/power.h"
#include "groups/modp/field.h"
#include "groups/modp/modp.h"

// k + 2^offset_bits, for a k that is bounded by 2^bits <= 2^offset_bits.
static natural offset_exponent(const uint32_t *k, unsigned bits, unsigned offset_bits,
                               arena *scratch) {
  const natural out = natural_take(scratch, words_for(offset_bits + 1));
  const mask sign = mask_is_negative((int32_t)k[bits / 32]);
  for (size_t i = 0; i < out.count; i++) {
    out.words[i] = i <= bits / 32 ? k[i] : sign;
  }
  out.words[offset_bits / 32] += 1U << (offset_bits % 32);
  return out;
}

// out = base^k, as the base or its inverse to the power |k|. That is cheaper where no correction
// factor has been computed beforehand.
static void signed_power(residue *out, const residue *base, const residue *inverse,
                         const uint32_t *k, unsigned bits, arena scratch) {
  const ring *r = modp_ring();
  const natural given = {(uint32_t *)k, (bits / 32) + 1};
  const mask is_negative = mask_is_negative((int32_t)k[bits / 32]);
  const natural absolute = natural_take(&scratch, given.count);
  natural_sub(absolute, absolute, given);
  natural_select(absolute, is_negative, absolute, given);

  const natural chosen = natural_take(&scratch, r->residue_bytes / sizeof(uint32_t));
  natural_select(chosen, is_negative, (natural){(uint32_t *)inverse, chosen.count},
                 (natural){(uint32_t *)base, chosen.count});
  ring_power(out, r, chosen.words, absolute, bits + 1, scratch);
}

void modp_multiply_vartime(element *out, const element *in, integers k, size_t count,
                           arena scratch) {
  for (size_t i = 0; i < count; i++) {
    arena own = scratch;
    residue *base = modp_enter(element_at(&modp, in, i), &own);
    const residue *inverse = modp_enter_inverse_vartime(element_at(&modp, in, i), &own);
    signed_power(base, base, inverse, integer_at(k, i), k.bits, own);
    modp_leave(element_at(&modp, out, i), base, own);
  }
}

// All the corrections make one more term: the inverse of their product, to the 2^bits.
void modp_dot_vartime(element *out, const element *in, integers k, size_t count, arena scratch) {
  const ring *r = modp_ring();
  residue *bases = residues_take(r, &scratch, count + 1);
  natural *exponents = ARENA_ARRAY(&scratch, natural, count + 1);
  residue *total = residues_take(r, &scratch, 1);
  ring_copy(total, r, ring_one(r));
  for (size_t i = 0; i < count; i++) {
    exponents[i] = offset_exponent(integer_at(k, i), k.bits, k.bits, &scratch);
    arena own = scratch;
    ring_copy(residue_at(r, bases, i), r, modp_enter(element_at(&modp, in, i), &own));
    ring_mul(total, r, total, residue_at(r, bases, i), own);
  }
  element *product = elements_take(&modp, &scratch, 1);
  modp_leave(product, total, scratch);
  ring_copy(residue_at(r, bases, count), r, modp_enter_inverse_vartime(product, &scratch));
  exponents[count] = offset_exponent((uint32_t[]){0}, 0, k.bits, &scratch);

  ring_multi_power(total, r, bases, exponents, count + 1, k.bits + 1, scratch);
  modp_leave(out, total, scratch);
}

// A table is a list of residues: the base, its inverse, and then two parts, one for short integers
// and one for secret exponents. A part is its factor, then a comb. Longer integers are rare, and
// have no part.
enum { BASE, INVERSE, FIRST_PART };
enum { SHORT_PART, SECRET_PART, PART_COUNT };

static unsigned part_bits(size_t part) {
  return part == SHORT_PART ? SHORT_BITS : modp.exponent_bits;
}

static size_t part_start(size_t part) {
  size_t start = FIRST_PART;
  for (size_t before = 0; before < part; before++) {
    start += 1 + comb_residue_count(part_bits(before) + 1);
  }
  return start;
}

size_t modp_table_size(void) { return part_start(PART_COUNT) * modp_ring()->residue_bytes; }

void modp_build_table_vartime(void *table, const element *base, arena scratch) {
  const ring *r = modp_ring();
  residue *factor = modp_enter_inverse_vartime(base, &scratch);
  ring_copy(residue_at(r, table, BASE), r, modp_enter(base, &scratch));
  ring_copy(residue_at(r, table, INVERSE), r, factor);
  unsigned squarings = 0;
  for (size_t part = 0; part < PART_COUNT; part++) {
    for (; squarings < part_bits(part); squarings++) {
      ring_square(factor, r, factor, scratch);
    }
    ring_copy(residue_at(r, table, part_start(part)), r, factor);
    comb_build(residue_at(r, table, part_start(part) + 1), r, residue_at(r, table, BASE),
               part_bits(part) + 1, scratch);
  }
}

static void multiply_by_term(residue *product, fixed_term term, arena scratch) {
  const ring *r = modp_ring();
  residue *power = residues_take(r, &scratch, 1);
  if (term.bits > part_bits(SECRET_PART)) {
    signed_power(power, residue_at(r, term.table, BASE), residue_at(r, term.table, INVERSE), term.k,
                 term.bits, scratch);
  } else {
    const size_t part = term.bits > part_bits(SHORT_PART) ? SECRET_PART : SHORT_PART;
    const residue *factor = residue_at(r, term.table, part_start(part));
    const natural exponent = offset_exponent(term.k, term.bits, part_bits(part), &scratch);
    comb_power(power, r, residue_at(r, factor, 1), exponent, part_bits(part) + 1, scratch);
    ring_mul(power, r, power, factor, scratch);
  }
  ring_mul(product, r, product, power, scratch);
}

void modp_multiply_fixed(element *out, const fixed_sum *sums, size_t count, arena scratch) {
  const ring *r = modp_ring();
  residue *product = residues_take(r, &scratch, 1);
  for (size_t i = 0; i < count; i++) {
    arena own = scratch;
    ring_copy(product, r, sums[i].start == NULL ? ring_one(r) : modp_enter(sums[i].start, &own));
    for (size_t t = 0; t < 2; t++) {
      if (sums[i].terms[t].table != NULL) {
        multiply_by_term(product, sums[i].terms[t], own);
      }
    }
    modp_leave(element_at(&modp, out, i), product, own);
  }
}
