#include "bignum/natural.h"

#include <string.h>

#include "base/bytes.h"

natural natural_take(arena *from, size_t count) {
  uint32_t *words = ARENA_ARRAY(from, uint32_t, count);
  memset(words, 0, count * sizeof *words);
  return (natural){words, count};
}

void natural_copy(natural out, natural a) {
  for (size_t i = 0; i < out.count; i++) {
    out.words[i] = natural_word(a, i);
  }
}

void natural_truncate(natural a, size_t bits) {
  for (size_t i = bits / 32; i < a.count; i++) {
    a.words[i] &= i == bits / 32 ? (1U << (bits % 32)) - 1 : 0;
  }
}

void natural_from_bytes(natural out, const uint8_t *big_endian, size_t length) {
  CHECK(length <= 4 * out.count);
  memset(out.words, 0, out.count * sizeof *out.words);
  for (size_t i = 0; i < length / 4; i++) {
    out.words[i] = load_big_endian(big_endian + length - (4 * (i + 1)));
  }
  for (size_t i = 0; i < length % 4; i++) {
    out.words[length / 4] = out.words[length / 4] << 8 | big_endian[i];
  }
}

void natural_to_bytes(uint8_t *big_endian, size_t length, natural a) {
  for (size_t i = 0; i < length; i++) {
    big_endian[length - 1 - i] = (uint8_t)(natural_word(a, i / 4) >> (8 * (i % 4)));
  }
}

uint32_t natural_add(natural out, natural a, natural b) {
  uint64_t carry = 0;
  for (size_t i = 0; i < out.count; i++) {
    carry += (uint64_t)natural_word(a, i) + natural_word(b, i);
    out.words[i] = (uint32_t)carry;
    carry >>= 32;
  }
  return (uint32_t)carry;
}

// out = a - (b & choice)
static uint32_t sub_if(natural out, natural a, natural b, mask choice) {
  uint64_t borrow = 0;
  for (size_t i = 0; i < out.count; i++) {
    const uint64_t difference =
        (uint64_t)natural_word(a, i) - (natural_word(b, i) & choice) - borrow;
    out.words[i] = (uint32_t)difference;
    borrow = difference >> 63;
  }
  return (uint32_t)borrow;
}

uint32_t natural_sub(natural out, natural a, natural b) { return sub_if(out, a, b, ~(mask)0); }

// Two rows at a time, which halves the loads and stores.
void natural_mul(natural out, natural a, natural b) {
  memset(out.words, 0, out.count * sizeof *out.words);
  for (size_t i = 0; i < MIN(a.count, out.count); i += 2) {
    const size_t length = MIN(b.count, out.count - i);
    const uint64_t low = a.words[i], high = natural_word(a, i + 1);
    uint32_t *row = &out.words[i];
    uint64_t owed = 0; // to this word and the next
    for (size_t j = 0; j < length; j++) {
      const uint64_t word = b.words[j];
      const uint64_t sum = (low * word) + row[j] + (uint32_t)owed;
      row[j] = (uint32_t)sum;
      owed = (high * word) + (owed >> 32) + (sum >> 32);
    }
    for (size_t j = length; j < MIN(length + 2, out.count - i); j++, owed >>= 32) {
      row[j] = (uint32_t)owed;
    }
  }
}

void natural_shift_right(natural out, natural a, size_t bits) {
  for (size_t i = 0; i < out.count; i++) {
    out.words[i] = natural_bits_at(a, bits + (32 * i), 32);
  }
}

mask natural_is_below(natural a, natural b) {
  uint64_t borrow = 0;
  for (size_t i = 0; i < MAX(a.count, b.count); i++) {
    borrow = ((uint64_t)natural_word(a, i) - natural_word(b, i) - borrow) >> 63;
  }
  return mask_from_bit((uint32_t)borrow);
}

mask natural_is_equal(natural a, natural b) {
  uint32_t difference = 0;
  for (size_t i = 0; i < MAX(a.count, b.count); i++) {
    difference |= natural_word(a, i) ^ natural_word(b, i);
  }
  return mask_is_zero(difference);
}

void natural_select(natural out, mask choice, natural if_set, natural if_clear) {
  for (size_t i = 0; i < out.count; i++) {
    out.words[i] = mask_select(choice, natural_word(if_set, i), natural_word(if_clear, i));
  }
}

void natural_reduce_once(natural out, uint32_t carry, natural modulus) {
  sub_if(out, out, modulus, mask_from_bit(carry) | ~natural_is_below(out, modulus));
}

void natural_shift_left(natural out, natural a, size_t bits) {
  const size_t whole = MIN(bits / 32, out.count);
  uint64_t pending = 0;
  memset(out.words, 0, whole * sizeof *out.words);
  for (size_t i = whole; i < out.count; i++) {
    pending |= (uint64_t)natural_word(a, i - whole) << (bits % 32);
    out.words[i] = (uint32_t)pending;
    pending >>= 32;
  }
}

uint32_t natural_sub_multiple(uint32_t *rest, natural a, uint32_t digit) {
  // The complement turns the difference into a sum, which has a single carry.
  uint64_t owed = 0;
  for (size_t i = 0; i < a.count; i++) {
    owed += ((uint64_t)digit * a.words[i]) + ~rest[i];
    rest[i] = ~(uint32_t)owed;
    owed >>= 32;
  }
  return (uint32_t)owed;
}

// Knuth's Algorithm D. With the divisor's top bit set, a guess from its top two words is seldom
// too large, and then by 1.
void natural_divide_vartime(natural quotient, natural remainder, natural a, natural b,
                            arena scratch) {
  a = natural_trim_vartime(a);
  b = natural_trim_vartime(b);
  if (b.count == 0) {
    __builtin_trap();
  }
  const unsigned shift = (unsigned)__builtin_clz(b.words[b.count - 1]);
  const natural divisor = natural_take(&scratch, b.count);
  const natural rest = natural_take(&scratch, MAX(a.count, b.count) + 1);
  natural_shift_left(divisor, b, shift);
  natural_shift_left(rest, a, shift);
  natural_copy(quotient, NATURAL_OF(0));
  const uint32_t leading = divisor.words[b.count - 1];
  const uint32_t second = b.count > 1 ? divisor.words[b.count - 2] : 0;
  CHECK(leading >= 1U << 31);

  for (size_t place = rest.count - b.count; place-- > 0;) {
    const natural window = {&rest.words[place], b.count + 1};
    const uint64_t top = (uint64_t)window.words[b.count] << 32 | window.words[b.count - 1];
    uint64_t guess = MIN(top / leading, UINT32_MAX);
    for (uint64_t left = top - (guess * leading);
         b.count > 1 && left >> 32 == 0 &&
         guess * second > (left << 32 | window.words[b.count - 2]);
         left += leading) {
      guess--;
    }
    uint32_t digit = (uint32_t)guess;
    const uint32_t owed = natural_sub_multiple(window.words, divisor, digit);
    bool is_negative = window.words[b.count] < owed;
    window.words[b.count] -= owed;
    for (; is_negative; digit--) {
      is_negative = natural_add(window, window, divisor) == 0;
    }
    if (place < quotient.count) {
      quotient.words[place] = digit;
    }
  }
  natural_shift_right(remainder, rest, shift);
}
