/**
 * Rows of ElGamal ciphertexts under one key, with no object for each. A ciphertext is raw: C1 and
 * then C2, in the compact encoding. A plain vector of ciphertexts has a width of 1.
 */
export interface Rows {
  /** The number of ciphertexts in each row. */
  readonly width: number;
  /** The ciphertexts of the first row, then those of the second, and so on. */
  readonly bytes: Uint8Array;
}

/** The most ciphertexts that one shuffle takes, in all its rows. */
export const MAX_SHUFFLED = 2 ** 21;

/** The number of rows, in a group whose compact points have `pointBytes`. */
export function rowCount({ width, bytes }: Rows, pointBytes: number): number {
  return bytes.length / (2 * pointBytes * width);
}
