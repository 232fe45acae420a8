// The group law that G1, G2 and GT each supply, so that batch.c can do the rest once for all three.
// They have the prime order r = z^4 - z^2 + 1, where -z is the curve's parameter.
//
// A value is `width` of `fp`, and so FP_LANES elements, with magnitudes of 2 at most. A stored
// element is `stored_width` of `fp_stored`. Functions are constant-time, and `out` may be an input.
#pragma once

#include "groups/group.h"
#include "groups/pairing/fp.h"

static const uint64_t PAIRING_Z = 0xd201000000010000;

typedef struct law law;

struct law {
  size_t degree; // of the field of the coordinates
  size_t width;
  size_t stored_width;
  // `endomorphism` multiplies by z^(4 / pieces), so a scalar splits into this many shorter ones: 2
  // in G1 (GLV), and 4 in G2 and GT (GLS).
  size_t pieces;

  // Right for all operands: equal, opposite or the identity.
  void (*add)(const law *l, fp *out, const fp *a, const fp *b);
  void (*twice)(const law *l, fp *out, const fp *a);
  void (*negate_if)(const law *l, fp *a, fp_word choice);
  void (*endomorphism)(const law *l, fp *out, const fp *a);
  fp_word (*is_identity)(const law *l, const fp *a);

  // Fills the lanes from in[0 .. count), and any that remain with the identity.
  void (*load)(const law *l, fp *out, const fp_stored *in, size_t count);
  // Writes the first count >= 1 lanes of an array of values, which it overwrites.
  void (*store)(const law *l, fp_stored *out, fp *in, size_t count, arena scratch);

  // Reads count <= FP_LANES encodings, and tells which are canonical.
  fp_word (*parse)(const law *l, fp_stored *out, const encoding *in, size_t count, arena scratch);
  // Whether a value is in the larger group on which the functions above are right: the curve, or
  // for GT the cyclotomic subgroup.
  fp_word (*is_on_curve)(const law *l, const fp *a, arena scratch);
};

static inline fp *law_take(const law *l, arena *from, size_t count) {
  return ARENA_ARRAY(from, fp, count * l->width);
}

static inline fp_stored *stored_at(const law *l, const element *list, size_t index) {
  return (fp_stored *)list + (index * l->stored_width);
}

static inline void law_set_identity(const law *l, fp *out) { l->load(l, out, NULL, 0); }

// z * a, where `out` is not `a`.
void law_times_z(const law *l, fp *out, const fp *a);

static inline void law_negate(const law *l, fp *a) { l->negate_if(l, a, ~(fp_word){0}); }
