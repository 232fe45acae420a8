// The two halves of a prime search: a sieve, and the Miller-Rabin test. Both serve key generation
// and import alone, and neither is constant-time.
#pragma once

#include "bignum/natural.h"

// Sieves an arithmetic progression of candidate primes. It sets is_struck[i] for each i < count at
// which an odd prime in [low, high) divides start + i * step or, if `safe` is set, that number less
// 1. Primes that divide `step` are skipped. high - low <= 2^16.
void prime_sieve_vartime(uint8_t *is_struck, size_t count, natural start, natural step, bool safe,
                         uint32_t low, uint32_t high, arena scratch);

// Runs one round of the Miller-Rabin test. It tells whether the odd n > 3 is a strong probable
// prime to a base below 2^base_bits.
bool prime_test_vartime(natural n, natural base, size_t base_bits, arena scratch);
