#include "bignum/prime.h"

#include <string.h>

#include "bignum/power.h"

static uint32_t remainder_by(natural a, uint32_t divisor) {
  uint64_t rest = 0;
  for (size_t i = a.count; i-- > 0;) {
    rest = (rest << 32 | a.words[i]) % divisor;
  }
  return (uint32_t)rest;
}

// 1/a modulo a small prime, by Fermat's little theorem.
static uint32_t inverse_modulo(uint64_t a, uint32_t prime) {
  uint64_t result = 1;
  for (uint32_t exponent = prime - 2; exponent > 0; exponent /= 2, a = a * a % prime) {
    if (exponent % 2 == 1) {
      result = result * a % prime;
    }
  }
  return (uint32_t)result;
}

static const uint8_t *odd_composites(uint32_t low, uint32_t high, arena *from) {
  uint8_t *is_composite = memset(ARENA_ARRAY(from, uint8_t, high - low), 0, high - low);
  for (uint32_t factor = 3; factor * factor < high; factor += 2) {
    for (uint32_t i = MAX(factor, DIVIDE_UP(low, factor)) * factor; i < high; i += factor) {
      is_composite[i - low] = 1;
    }
  }
  return is_composite;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it does not see the atomic store
void prime_sieve_vartime(uint8_t *is_struck, size_t count, natural start, natural step, bool safe,
                         uint32_t low, uint32_t high, arena scratch) {
  const uint8_t *is_composite = odd_composites(low, high, &scratch);
  for (uint32_t prime = MAX(low | 1, 3); prime < high; prime += 2) {
    const uint32_t stride = is_composite[prime - low] ? 0 : remainder_by(step, prime);
    if (stride == 0) {
      continue;
    }
    const uint64_t inverse = inverse_modulo(stride, prime);
    const uint32_t first = remainder_by(start, prime);
    for (uint32_t banned = 0; banned <= (uint32_t)safe; banned++) {
      for (size_t i = (size_t)((prime + banned - first) * inverse % prime); i < count; i += prime) {
        __atomic_store_n(&is_struck[i], 1, __ATOMIC_RELAXED); // other threads strike too
      }
    }
  }
}

bool prime_test_vartime(natural n, natural base, size_t base_bits, arena scratch) {
  const size_t bits = natural_bit_length_vartime(n);
  ring *r = arena_take(&scratch, ring_bytes(bits));
  ring_init_vartime(r, n, scratch);
  const natural minus_one = natural_take(&scratch, n.count);
  const natural value = natural_take(&scratch, n.count);
  residue *power = residues_take(r, &scratch, 1);
  natural_sub(minus_one, n, NATURAL_OF(1));
  size_t twos = 1;
  while (natural_bits_at(minus_one, twos, 1) == 0) {
    twos++;
  }

  natural_shift_right(value, minus_one, twos);
  ring_enter(power, r, base, base_bits, scratch);
  ring_power(power, r, power, value, bits - twos, scratch);
  for (size_t i = 0; i < twos; i++) {
    ring_leave(value, r, power, scratch);
    if (natural_is_equal(value, minus_one) || (i == 0 && natural_is_equal(value, NATURAL_OF(1)))) {
      return true;
    }
    ring_square(power, r, power, scratch);
  }
  return false;
}
