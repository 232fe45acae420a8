// The hash of x is the first 64 bits of the fraction (2 K (x + 1/x) mod p) / p, for K = 3^65536.
// Without K, small powers of 2 would have hashes that are far from uniform.
//
// With a centre c and a power s of the step, the numerators for c * s and c / s are U * A + W * B
// and U * A - W * B, where
//
//   U = K (c + 1/c)    W = K (c - 1/c)    A = s + 1/s    B = s - 1/s.
//
// A and B are precomputed. Once U/p and W/p are expanded, the first bits of U * A / p modulo 1
// take a few columns of a product, so a hash costs time linear in the length of p.
#include "groups/modp/field.h"
#include "groups/modp/modp.h"

enum {
  SCRAMBLER_SQUARINGS = 16,
  WINDOW_WORDS = 4,
  // In units of 2^-96. Two estimates lose less than 2 for each word of A or B.
  MAX_ERROR = 2 * 2 * MODP_MAX_WORDS,
};

typedef struct {
  uint32_t scrambler[MODP_MAX_WORDS];
  uint32_t pairs[2 * WALK_MAX_REACH * MODP_MAX_WORDS]; // A and B in turn, as long as the prime
} step_multiples;

// x + 1/x and x - 1/x, or multiples of them.
typedef struct {
  natural sum, difference;
} pair;

static pair multiple_at(const step_multiples *steps, size_t index) {
  const size_t count = modp_prime().count;
  uint32_t *words = (uint32_t *)&steps->pairs[2 * index * count];
  return (pair){{words, count}, {words + count, count}};
}

static pair pair_take(arena *from) {
  const natural sum = natural_take(from, modp_prime().count);
  return (pair){sum, natural_take(from, sum.count)};
}

// a + b and a - b, modulo p.
static void combine(pair out, const residue *a, const residue *b, arena scratch) {
  const natural p = modp_prime();
  const natural first = natural_take(&scratch, p.count);
  const natural second = natural_take(&scratch, p.count);
  ring_leave(first, modp_ring(), a, scratch);
  ring_leave(second, modp_ring(), b, scratch);
  natural_reduce_once(out.sum, natural_add(out.sum, first, second), p);
  natural_sub(second, p, second);
  natural_reduce_once(out.difference, natural_add(out.difference, first, second), p);
}

static residue *entered(natural a, arena *scratch) {
  const ring *r = modp_ring();
  residue *out = residues_take(r, scratch, 1);
  ring_enter(out, r, a, r->bits, *scratch);
  return out;
}

// Precomputes s + 1/s and s - 1/s for the first powers s of a search's step.
static void build_step_multiples_vartime(void *memory, const element *step, arena scratch) {
  const ring *r = modp_ring();
  step_multiples *out = memory;
  residue *scrambler = entered(NATURAL_OF(3), &scratch);
  for (size_t i = 0; i < SCRAMBLER_SQUARINGS; i++) {
    ring_square(scrambler, r, scrambler, scratch);
  }
  ring_leave((natural){out->scrambler, modp_prime().count}, r, scrambler, scratch);

  const residue *up = modp_enter(step, &scratch);
  const residue *down = modp_enter_inverse_vartime(step, &scratch);
  residue *above = entered(NATURAL_OF(1), &scratch);
  residue *below = entered(NATURAL_OF(1), &scratch);
  for (size_t i = 0; i < WALK_MAX_REACH; i++) {
    ring_mul(above, r, above, up, scratch);
    ring_mul(below, r, below, down, scratch);
    combine(multiple_at(out, i), above, below, scratch);
  }
}

// Expands a / p as a binary fraction of `count` words, by long division. It needs a < p, and the
// result is in new scratch.
static natural expand_vartime(natural a, size_t count, arena *scratch) {
  const natural fraction = natural_take(scratch, count);
  arena rest = *scratch;
  const natural shifted = natural_take(&rest, count + a.count);
  natural_copy((natural){shifted.words + count, a.count}, a);
  natural_divide_vartime(fraction, (natural){0}, shifted, modp_prime(), rest);
  return fraction;
}

// Gives the first 64 bits of numerator / p, as a hash for a discrete-log search.
static uint64_t hash_of_numerator_vartime(natural numerator, arena scratch) {
  const natural fraction = expand_vartime(numerator, 2, &scratch);
  return (uint64_t)fraction.words[1] << 32 | fraction.words[0];
}

// Hashes c * s and c / s by full products, when an estimate is too close to call.
static void hash_exactly_vartime(uint64_t out[2], pair centre, pair multiple, arena scratch) {
  residue *sums = entered(centre.sum, &scratch);
  residue *differences = entered(centre.difference, &scratch);
  const residue *a = entered(multiple.sum, &scratch);
  const residue *b = entered(multiple.difference, &scratch);
  const pair numerators = pair_take(&scratch);
  ring_mul(sums, modp_ring(), sums, a, scratch);
  ring_mul(differences, modp_ring(), differences, b, scratch);
  combine(numerators, sums, differences, scratch);
  out[0] = hash_of_numerator_vartime(numerators.sum, scratch);
  out[1] = hash_of_numerator_vartime(numerators.difference, scratch);
}

// top / 2^64 + guard / 2^96, modulo 1.
typedef struct {
  uint64_t top;
  int64_t guard;
} estimate;

// a * fraction, a little low. Word j of `a` meets only the window that starts j words after the
// point: the words before it give whole numbers, and those after it less than one unit.
static estimate estimate_product(natural a, natural fraction) {
  estimate total = {0};
  const uint32_t *window = fraction.words + a.count;
  _Pragma("clang loop unroll_count(4)") for (size_t j = 0; j < a.count; j++) {
    window--;
    const uint64_t word = a.words[j];
    const uint64_t low = (word * window[1]) + ((word * window[0]) >> 32);
    uint64_t high = 0;
    __builtin_memcpy(&high, window + 2, sizeof high);
    total.top += (word * high) + (low >> 32);
    total.guard += (uint32_t)low;
  }
  return total;
}

// False if the error could change the hash, which happens once in 2^21 times.
static bool round_down(uint64_t *hash, uint64_t top, int64_t guard) {
  *hash = top + (uint64_t)(guard >> 32);
  return (uint32_t)(guard + MAX_ERROR) >= 2 * MAX_ERROR;
}

// Hashes c * s and c / s for the first `reach` powers s of a search's step.
static void hash_multiples_vartime(uint64_t *out, pair centre, const step_multiples *steps,
                                   size_t reach, arena scratch) {
  const size_t count = modp_prime().count + WINDOW_WORDS - 1;
  const natural u = expand_vartime(centre.sum, count, &scratch);
  const natural w = expand_vartime(centre.difference, count, &scratch);
  for (size_t i = 0; i < reach; i++, out += 2) {
    const pair multiple = multiple_at(steps, i);
    const estimate ua = estimate_product(multiple.sum, u);
    const estimate wb = estimate_product(multiple.difference, w);
    if (!round_down(&out[0], ua.top + wb.top, ua.guard + wb.guard) ||
        !round_down(&out[1], ua.top - wb.top, ua.guard - wb.guard)) {
      hash_exactly_vartime(out, centre, multiple, scratch);
    }
  }
}

// Hashes a block of evenly spaced elements modulo a prime, for baby-step giant-step.
static void hash_vartime(uint64_t out[WALK_MAX_HASHES], const element *centre, const void *memory,
                         size_t reach, arena scratch) {
  CHECK(reach <= WALK_MAX_REACH);
  const natural p = modp_prime();
  const step_multiples *steps = memory;
  const residue *scrambler = entered((natural){(uint32_t *)steps->scrambler, p.count}, &scratch);
  residue *above = modp_enter(centre, &scratch);
  residue *below = modp_enter_inverse_vartime(centre, &scratch);
  const pair scrambled = pair_take(&scratch);
  ring_mul(above, modp_ring(), above, scrambler, scratch);
  ring_mul(below, modp_ring(), below, scrambler, scratch);
  combine(scrambled, above, below, scratch);

  const natural twice = natural_take(&scratch, p.count);
  natural_reduce_once(twice, natural_add(twice, scrambled.sum, scrambled.sum), p);
  out[0] = hash_of_numerator_vartime(twice, scratch);
  if (reach > 0) {
    hash_multiples_vartime(out + 1, scrambled, steps, reach, scratch);
  }
}

const group_walk modp_walk = {
    .group = &modp,
    .step_multiples_size = sizeof(step_multiples),
    .build_step_multiples = build_step_multiples_vartime,
    .hash_vartime = hash_vartime,
};
