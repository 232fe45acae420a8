// The field of BLS12-381, modulo its 381-bit prime p, and the extension Fp2 = Fp[u] / (u^2 + 1).
//
// An `fp` is FP_LANES independent residues, each times R = 2^390, in signed limbs of 26 bits. An
// element of an extension is an array of them, so the linear functions take a `width`.
//
// Addition carries nothing. What that costs is tracked as a magnitude m: every |limb| <= m * 2^26,
// and |value| <= m * p.
//
//   function           needs                               gives
//   load                                                   1
//   add, sub           ma + mb <= 21                       ma + mb
//   times              factor * ma <= 21                   factor * ma
//   negate                                                 ma
//   scale              factor * ma <= 21                   1
//   mul, dot, fp2_*    ma * mb, summed over the products   1
//                      in a coordinate, <= 312
//   move_if                                                the larger of the two
//
// Magnitudes do not depend on the data. Checked builds carry them along and trap on a breach, so
// one run through a formula proves its bounds. All functions are constant-time, and `out` may be
// any input.
#pragma once

#include <stddef.h>

#include "base/mask.h"
#include "base/simd.h"
#include "bignum/natural.h"

#ifdef BLINDSUM_SIMD
enum { FP_LANES = 4 };
#else
enum { FP_LANES = 1 };
#endif

enum {
  FP_LIMBS = 15,
  FP_LIMB_BITS = 26,
  FP_LIMB_MASK = (1 << FP_LIMB_BITS) - 1,
  FP_WORDS = 12,
  FP_BYTES = 48,
  FP_MAX_MAGNITUDE = 21,
  FP_MAX_PRODUCT = 312, // less than R / 2p
  FP_MAX_TERMS = 3,
};

// A limb, or a mask, for each lane.
typedef int32_t fp_word __attribute__((vector_size(4 * FP_LANES)));

typedef struct {
  fp_word limbs[FP_LIMBS];
#ifdef BLINDSUM_CHECKED
  int magnitude;
#endif
} fp;

// One stored residue: still times R, but canonical, with every limb in [0, 2^26).
typedef struct {
  int32_t limbs[FP_LIMBS];
} fp_stored;

// Works out the constants. It comes before any other call on an instance.
void fp_set_up(void);

extern const uint32_t FP_PRIME[FP_WORDS];
extern fp fp_one[2]; // of Fp2, and so of Fp

// Lane l takes the `width` residues from in[l * width] on, or zeros if l >= count.
void fp_load(fp *out, const fp_stored *in, size_t width, size_t count);
void fp_store(fp_stored *out, const fp *in, size_t width, size_t count);
// Loads the same `width` residues into every lane.
void fp_broadcast(fp *out, const fp_stored *in, size_t width);
// The low 64 bits of what fp_store would give.
void fp_store_low(uint64_t out[FP_LANES], const fp *in);

// Numbers of FP_BYTES each, big-endian. The mask is clear unless all are below p.
mask fp_decode(fp_stored *out, const uint8_t *in, size_t count);
void fp_encode(uint8_t *out, const fp_stored *in, size_t count);

void fp_clear(fp *out, size_t width);
void fp_copy(fp *out, const fp *a, size_t width);
void fp_add(fp *out, const fp *a, const fp *b, size_t width);
void fp_sub(fp *out, const fp *a, const fp *b, size_t width);
void fp_negate(fp *out, const fp *a, size_t width);
void fp_negate_if(fp *a, fp_word choice, size_t width);
void fp_times(fp *out, const fp *a, int factor, size_t width);
void fp_scale(fp *out, const fp *a, int factor, size_t width);
void fp_move_if(fp *out, const fp *a, fp_word choice, size_t width);
// Lane l takes lane l + 1, and the last lane the first.
void fp_rotate(fp *out, const fp *a, size_t width);
fp_word fp_is_zero(const fp *a, size_t width);
// Whether the residue, from 0 up to p, is above p / 2.
fp_word fp_is_above_half(const fp *a);

// Brings the magnitude back to 1.
static inline void fp_reduce(fp *out, const fp *a, size_t width) { fp_scale(out, a, 1, width); }

void fp_mul(fp *out, const fp *a, const fp *b);
// The sum of count <= FP_MAX_TERMS products, for the price of one reduction.
void fp_dot(fp *out, const fp *a, const fp *b, size_t count);
void fp2_mul(fp out[2], const fp a[2], const fp b[2]);
void fp2_square(fp out[2], const fp a[2]);

// out = 1/a, by Bernstein-Yang. Zero gives zero.
void fp_invert(fp *out, const fp *a);

static inline fp_word fp_lanes_negative(fp_word a) {
  UNROLLED for (int lane = 0; lane < FP_LANES; lane++) {
    a[lane] = (int32_t)mask_is_negative(a[lane]);
  }
  return a;
}

// A mask for one lane.
static inline fp_word fp_only_lane(size_t lane) {
  fp_word choice = {0};
  choice[lane] = -1;
  return choice;
}
