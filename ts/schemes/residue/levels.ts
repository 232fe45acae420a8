// The lengths that each level of security asks of a modulus. Reading them loads no arithmetic.

// NIST's lengths; the primes are by Lenstra's model, as Teşeleanu applies it.
export const LEVELS = [
  { security: 256, bits: 15360, minPrimeBits: 2761 },
  { security: 192, bits: 7680, minPrimeBits: 1617 },
  { security: 128, bits: 3072, minPrimeBits: 800 },
  { security: 112, bits: 2048, minPrimeBits: 600 },
] as const;
