// 128-bit vectors. Arithmetic uses the compiler's vector operators, so only the instructions
// below need a portable twin for native builds (sanitizers, fuzzers, debuggers).
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"
#include "base/mask.h"

#if defined(__wasm_simd128__) || !(defined(__wasm__) || defined(BLINDSUM_SERIAL))
#define BLINDSUM_SIMD 1
#endif
#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

// Without SIMD the compiler splits these into words.
typedef int32_t i32x4 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef int16_t i16x8 __attribute__((vector_size(16)));

ALWAYS_INLINE u32x4 simd_load(const void *in) {
  u32x4 value;
  __builtin_memcpy(&value, in, sizeof value);
  return value;
}

ALWAYS_INLINE void simd_store(void *out, u32x4 value) {
  __builtin_memcpy(out, &value, sizeof value);
}

// Keeps the compiler from regrouping a sum, which could lengthen a chain of dependent steps.
ALWAYS_INLINE i32x4 simd_barrier(i32x4 value) {
#ifdef __wasm_simd128__
  __asm__("" : "+r"(value));
#endif
  return value;
}

// Lane i is a[2i] * b[2i] + a[2i + 1] * b[2i + 1].
ALWAYS_INLINE i32x4 simd_dot(i16x8 a, i16x8 b) {
#ifdef __wasm_simd128__
  return (i32x4)wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)b);
#else
  const i32x4 even_a = (i32x4)((u32x4)a << 16) >> 16, even_b = (i32x4)((u32x4)b << 16) >> 16;
  return (even_a * even_b) + (((i32x4)a >> 16) * ((i32x4)b >> 16));
#endif
}

// The lanes of both, which must fit in 16 bits.
ALWAYS_INLINE i16x8 simd_narrow(i32x4 low, i32x4 high) {
#ifdef __wasm_simd128__
  return (i16x8)wasm_i16x8_narrow_i32x4((v128_t)low, (v128_t)high);
#else
  return __builtin_shufflevector((i16x8)low, (i16x8)high, 0, 2, 4, 6, 8, 10, 12, 14);
#endif
}

// A mask in each lane, set where the two are equal.
ALWAYS_INLINE u32x4 simd_is_equal(u32x4 a, u32x4 b) {
#ifdef __wasm_simd128__
  return (u32x4)wasm_i32x4_eq((v128_t)a, (v128_t)b);
#else
  return (u32x4){mask_is_zero(a[0] ^ b[0]), mask_is_zero(a[1] ^ b[1]), mask_is_zero(a[2] ^ b[2]),
                 mask_is_zero(a[3] ^ b[3])};
#endif
}

// Tells whether any lane of a vector is not zero.
ALWAYS_INLINE bool simd_any_vartime(i32x4 lanes) {
#ifdef __wasm_simd128__
  return wasm_v128_any_true((v128_t)lanes);
#else
  return (lanes[0] | lanes[1] | lanes[2] | lanes[3]) != 0;
#endif
}

// Finds a value among eight. Bit i of the result is set where values[i] == wanted.
ALWAYS_INLINE uint32_t simd_find_vartime(const uint16_t values[8], uint16_t wanted) {
#ifdef __wasm_simd128__
  return wasm_i16x8_bitmask(wasm_i16x8_eq(wasm_v128_load(values), wasm_u16x8_splat(wanted)));
#else
  uint32_t found = 0;
  for (int i = 0; i < 8; i++) {
    found |= (uint32_t)(values[i] == wanted) << i;
  }
  return found;
#endif
}
