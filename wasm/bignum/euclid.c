#include "bignum/euclid.h"

// The Jacobi symbol along the way: sign * (b/a), or sign * (a/b) once `over_b` is set. Each step
// needs only the low three bits of a, b and the quotient.
typedef struct {
  uint32_t a, b; // modulo 2^32
  bool over_b;
  uint32_t sign; // negative if bit 1 is set
} symbol;

// Bit 1 is set when (2/odd) = -1.
static uint32_t symbol_of_two(uint32_t odd) { return odd ^ (odd >> 1); }

// (a, b) becomes (b, a - quotient * b).
static void symbol_step(symbol *s, uint32_t quotient) {
  const uint32_t rest = s->a - (quotient * s->b);
  if (!s->over_b && s->b % 2 == 1) {
    s->sign ^= s->a & s->b; // reciprocity
    s->over_b = true;
  } else if (!s->over_b && s->b % 4 == 2) {
    // (b/a) = (2/a) ((b/2)/a), and by reciprocity the last depends on a modulo 4 and modulo b/2.
    // When 4 divides b, (b/a) has period b in a, and nothing changes.
    s->sign ^= symbol_of_two(s->a) ^ symbol_of_two(rest) ^ ((s->a ^ rest) & (s->b >> 1));
  }
  *s = (symbol){s->b, rest, !s->over_b, s->sign};
}

// Lehmer's matrix for several steps at once: (a, b) becomes +-(aa * a - ab * b, bb * b - ba * a).
// Entries are below 2^31.
typedef struct {
  uint32_t aa, ab, ba, bb;
  bool odd_steps;
} matrix;

enum { WINDOW_BITS = 62 };

// The bits of `a` from `first` on, of which there are at most WINDOW_BITS.
ALWAYS_INLINE uint64_t bits_from(natural a, size_t first) {
  const size_t word = first / 32;
  const uint64_t high = (uint64_t)natural_word(a, word + 2) << 32 | natural_word(a, word + 1);
  return high << (32 - (first % 32)) | natural_word(a, word) >> (first % 32);
}

// The steps that the top bits decide, by Jebelean's condition. It also keeps an entry below the
// remainder beside it, and so below the square root of 2^62. A remainder in the window is off by
// less than its entry, so no step starts from one that may be below 2^stop_bits.
ALWAYS_INLINE matrix leading_steps(const euclid *state, size_t stop_bits, symbol *jacobi) {
  const size_t top = state->a.count - 1;
  const size_t length =
      (32 * top) + 32 -
      (size_t)__builtin_clz(natural_word(state->a, top) | natural_word(state->b, top));
  const size_t first = length > WINDOW_BITS ? length - WINDOW_BITS : 0;
  const uint64_t least = (uint64_t)1 << (stop_bits > first ? stop_bits - first : 0);
  uint64_t a = bits_from(state->a, first);
  uint64_t b = bits_from(state->b, first);
  uint64_t aa = 1, ab = 0, ba = 0, bb = 1;
  bool odd_steps = false;
  for (bool goes_on = b != 0 && a >= b; goes_on;) {
    const uint64_t quotient = a / b;
    const uint64_t rest = a - (quotient * b);
    const uint64_t next = ab + (quotient * bb);
    if (first == 0 ? next >> 31 != 0 : rest < next || b - rest < next + bb) {
      break;
    }
    const uint64_t other = aa + (quotient * ba);
    aa = ba, ab = bb, ba = other, bb = next;
    a = b, b = rest;
    odd_steps = !odd_steps;
    goes_on = rest >= least + (first == 0 ? 0 : next);
    if (jacobi != NULL) {
      symbol_step(jacobi, (uint32_t)quotient);
    }
  }
  return (matrix){(uint32_t)aa, (uint32_t)ab, (uint32_t)ba, (uint32_t)bb, odd_steps};
}

// These two loops take a quarter of a composition of forms. With x and y in the lanes of
// i64x2.extmul they measure no faster, so they are scalar.

// (x, y) becomes (xx * x - xy * y, yy * y - yx * x), of which neither is negative.
NEVER_INLINE static void update_remainders(uint32_t *x, uint32_t *y, size_t count, int64_t xx,
                                           int64_t xy, int64_t yx, int64_t yy) {
  int64_t carry_x = 0, carry_y = 0;
  for (size_t i = 0; i < count; i++) {
    const int64_t old_x = x[i], old_y = y[i];
    carry_x += (xx * old_x) - (xy * old_y);
    carry_y += (yy * old_y) - (yx * old_x);
    x[i] = (uint32_t)carry_x;
    y[i] = (uint32_t)carry_y;
    carry_x >>= 32;
    carry_y >>= 32;
  }
}

// (x, y) becomes (xx * x + xy * y, yx * x + yy * y), with one word more.
NEVER_INLINE static void update_cofactors(uint32_t *x, uint32_t *y, size_t count, uint64_t xx,
                                          uint64_t xy, uint64_t yx, uint64_t yy) {
  uint64_t carry_x = 0, carry_y = 0;
  for (size_t i = 0; i < count; i++) {
    const uint64_t old_x = x[i], old_y = y[i];
    carry_x += (xx * old_x) + (xy * old_y);
    carry_y += (yx * old_x) + (yy * old_y);
    x[i] = (uint32_t)carry_x;
    y[i] = (uint32_t)carry_y;
    carry_x >>= 32;
    carry_y >>= 32;
  }
  x[count] = (uint32_t)carry_x;
  y[count] = (uint32_t)carry_y;
}

// Leaves out the leading words that are zero in both.
ALWAYS_INLINE void trim_both(natural *x, natural *y, size_t count) {
  while (count > 0 && (x->words[count - 1] | y->words[count - 1]) == 0) {
    count--;
  }
  x->count = y->count = count;
}

ALWAYS_INLINE void apply(euclid *state, matrix m) {
  const int64_t sign = m.odd_steps ? -1 : 1;
  update_remainders(state->a.words, state->b.words, state->a.count, sign * m.aa, sign * m.ab,
                    sign * m.ba, sign * m.bb);
  if (state->ta.count > 0) {
    update_cofactors(state->ta.words, state->tb.words, state->ta.count, m.aa, m.ab, m.ba, m.bb);
    trim_both(&state->ta, &state->tb, state->ta.count + 1);
  }
  state->odd_steps ^= m.odd_steps;
}

// A step whose quotient is too long for a matrix. Returns the quotient's low word.
static uint32_t one_step(euclid *state, size_t cofactor_room, arena scratch) {
  const natural quotient = natural_take(&scratch, state->a.count);
  natural_divide_vartime(quotient, state->a, state->a, state->b, scratch);
  if (state->ta.count > 0) {
    const natural product = natural_take(&scratch, cofactor_room);
    natural_mul(product, natural_trim_vartime(quotient), state->tb);
    natural_add((natural){state->ta.words, cofactor_room}, state->ta, product);
    trim_both(&state->ta, &state->tb, cofactor_room);
  }
  *state = (euclid){state->b, state->a, state->tb, state->ta, !state->odd_steps};
  return quotient.words[0];
}

static natural copy_in(arena *from, size_t count, natural a) {
  const natural copy = natural_take(from, count);
  __builtin_memcpy(copy.words, a.words, a.count * sizeof *a.words);
  return copy;
}

// The main loop. Cofactors that are not tracked have no words. It is inlined, so that tracking the
// Jacobi symbol costs nothing where `jacobi` is NULL.
ALWAYS_INLINE euclid run(natural a, natural b, size_t stop_bits, bool tracks_cofactors,
                         symbol *jacobi, arena *from) {
  const size_t count = MAX(MAX(a.count, b.count), 1);
  const size_t room = tracks_cofactors ? count + 1 : 0;
  euclid state = {.a = copy_in(from, count, a), .b = copy_in(from, count, b)};
  if (tracks_cofactors) {
    state.ta = (natural){natural_take(from, room).words, 1};
    state.tb = (natural){copy_in(from, room, NATURAL_OF(1)).words, 1};
  }
  for (;;) {
    trim_both(&state.a, &state.b, state.a.count);
    if (natural_bit_length_vartime(state.b) <= stop_bits) {
      return state;
    }
    const matrix m = leading_steps(&state, stop_bits, jacobi);
    if (m.ab != 0) {
      apply(&state, m);
      continue;
    }
    const uint32_t quotient = one_step(&state, room, *from);
    if (jacobi != NULL) {
      symbol_step(jacobi, quotient);
    }
  }
}

NEVER_INLINE static euclid run_plain(natural a, natural b, size_t stop_bits, bool tracks_cofactors,
                                     arena *from) {
  return run(a, b, stop_bits, tracks_cofactors, NULL, from);
}

euclid natural_euclid_vartime(arena *from, natural a, natural b, size_t stop_bits) {
  return run_plain(a, b, stop_bits, true, from);
}

void natural_gcd_vartime(natural out, natural a, natural b, arena scratch) {
  natural_copy(out, run_plain(a, b, 0, false, &scratch).a);
}

void natural_invert_vartime(natural out, natural a, natural modulus, arena scratch) {
  const euclid end = natural_euclid_vartime(&scratch, modulus, a, 0);
  if (!natural_is_equal(end.a, NATURAL_OF(1))) {
    natural_copy(out, NATURAL_OF(0));
  } else if (end.odd_steps) {
    natural_copy(out, end.ta);
  } else {
    natural_sub(out, modulus, end.ta);
  }
}

int natural_jacobi_vartime(natural a, natural n, arena scratch) {
  symbol jacobi = {.a = natural_word(n, 0), .b = natural_word(a, 0)};
  if (!natural_is_equal(run(n, a, 0, false, &jacobi, &scratch).a, NATURAL_OF(1))) {
    return 0;
  }
  return (jacobi.sign & 2) != 0 ? -1 : 1;
}
