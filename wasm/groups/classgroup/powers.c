#include "groups/classgroup/powers.h"

#include <string.h>

#include "groups/classgroup/compose.h"

enum { MAX_WIDTH = 7, WINDOW_TABLES_BYTES = 96 * 1024 };

// One base of a product: its powers 1, 3, 5, ..., and its exponent as a digit for each bit.
typedef struct {
  const form *odd_powers;
  const int8_t *digits;
  size_t length;
} term;

// A width of w takes a table of 2^(w - 2) forms, and a composition for every w + 1 bits.
static unsigned best_width(size_t bits, size_t max_forms) {
  unsigned width = 2;
  while (width < MAX_WIDTH && (size_t)1 << (width - 1) <= max_forms &&
         (bits / (width + 1)) - (bits / (width + 2)) > (size_t)1 << (width - 2)) {
    width++;
  }
  return width;
}

// The non-adjacent form: digits are zero or odd, and below 2^(width - 1) in size.
static void recode(int8_t *digits, size_t length, zint exponent, unsigned width) {
  memset(digits, 0, length);
  uint32_t carry = 0;
  for (size_t bit = 0; bit < length;) {
    if (natural_bits_at(exponent.abs, bit, 1) == carry) {
      bit++;
      continue;
    }
    const uint32_t window = natural_bits_at(exponent.abs, bit, width) + carry;
    carry = window >> (width - 1);
    const int digit = (int)window - (int)(carry << width);
    digits[bit] = (int8_t)(exponent.negative ? -digit : digit);
    bit += width;
  }
}

static term prepare(arena *from, const class_group *group, const form *base, zint exponent,
                    size_t max_forms) {
  const size_t length = z_bits(exponent) + 1;
  const unsigned width = best_width(length, max_forms);
  int8_t *digits = ARENA_ARRAY(from, int8_t, length);
  recode(digits, length, exponent, width);

  const size_t count = (size_t)1 << (width - 2);
  form *powers = forms_take(group, from, count);
  form_copy(powers, group, base);
  if (count > 1) {
    arena scratch = *from;
    form *square = forms_take(group, &scratch, 1);
    form_square_vartime(square, base, scratch);
    for (size_t i = 1; i < count; i++) {
      form_compose_vartime(form_at(group, powers, i), form_at(group, powers, i - 1), square,
                           scratch);
    }
  }
  return (term){powers, digits, length};
}

void form_multi_power_vartime(form *out, const class_group *group, const form *bases,
                              const zint *exponents, size_t count, arena scratch) {
  CHECK(count <= POWERS_MAX_BASES);
  term *terms = ARENA_ARRAY(&scratch, term, count);
  size_t length = 0;
  for (size_t i = 0; i < count; i++) {
    terms[i] = prepare(&scratch, group, form_at(group, bases, i), exponents[i],
                       WINDOW_TABLES_BYTES / (count * group->form_bytes));
    length = MAX(length, terms[i].length);
  }
  form_identity(out, group, scratch);
  for (size_t bit = length; bit-- > 0;) {
    if (!form_is_identity(out)) {
      form_square_vartime(out, out, scratch);
    }
    for (const term *t = terms; t < terms + count; t++) {
      const int digit = bit < t->length ? t->digits[bit] : 0;
      if (digit > 0) {
        form_compose_vartime(out, out, form_at(group, t->odd_powers, digit / 2), scratch);
      } else if (digit < 0) {
        form_divide_vartime(out, out, form_at(group, t->odd_powers, -digit / 2), scratch);
      }
    }
  }
}

// The exponent is cut into runs of this many bits. Tooth t of block b stands for the run
// b * FORM_COMB_TEETH + t, and an entry of a block is the product of the teeth in its index.
static size_t run_bits(size_t bits) {
  return DIVIDE_UP(bits, (size_t)FORM_COMB_TEETH * FORM_COMB_BLOCKS);
}

void form_comb_build(form *comb, const class_group *group, const form *base, size_t bits,
                     arena scratch) {
  form *tooth = forms_take(group, &scratch, 1);
  form_copy(tooth, group, base);
  for (size_t run = 0; run < (size_t)FORM_COMB_TEETH * FORM_COMB_BLOCKS; run++) {
    for (size_t i = 0; run > 0 && i < run_bits(bits); i++) {
      form_square_vartime(tooth, tooth, scratch);
    }
    form *block = form_at(group, comb, (run / FORM_COMB_TEETH) << FORM_COMB_TEETH);
    const size_t first = (size_t)1 << (run % FORM_COMB_TEETH);
    form_copy(form_at(group, block, first), group, tooth);
    for (size_t i = 1; i < first; i++) {
      form_compose_vartime(form_at(group, block, first + i), form_at(group, block, i), tooth,
                           scratch);
    }
  }
}

void form_comb_power_vartime(form *out, const class_group *group, const form *comb,
                             natural exponent, size_t bits, arena scratch) {
  const size_t run = run_bits(bits);
  form_identity(out, group, scratch);
  for (size_t bit = run; bit-- > 0;) {
    form_square_vartime(out, out, scratch);
    for (size_t block = 0; block < FORM_COMB_BLOCKS; block++) {
      size_t index = 0;
      for (size_t tooth = 0; tooth < FORM_COMB_TEETH; tooth++) {
        index |= natural_bits_at(exponent, (((block * FORM_COMB_TEETH) + tooth) * run) + bit, 1)
                 << tooth;
      }
      if (index != 0) {
        const form *entry = form_at(group, comb, (block << FORM_COMB_TEETH) + index);
        form_compose_vartime(out, out, entry, scratch);
      }
    }
  }
  // The bits past the comb's end belong to its last tooth, raised by one run more.
  const size_t end = run * FORM_COMB_TEETH * FORM_COMB_BLOCKS;
  const zint beyond = z_shift_right(&scratch, z_from(exponent), end);
  if (!z_is_zero(beyond)) {
    const form *last_tooth = form_at(group, comb, FORM_COMB_SIZE - (1 << (FORM_COMB_TEETH - 1)));
    const zint raised = z_shift_left(&scratch, beyond, run);
    form *rest = forms_take(group, &scratch, 1);
    form_power_vartime(rest, group, last_tooth, raised, scratch);
    form_compose_vartime(out, out, rest, scratch);
  }
}
