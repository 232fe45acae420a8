import type { PlaintextSpace } from '../../core/plaintexts.js';
import { type Bounds, readBounds } from '../../core/search.js';
import { BlindsumError, optionSetTo, phrase } from '../../runtime/errors.js';

/** Checks a caller's bounds, and gives what turns a decrypted residue into its plaintext. */
export function decoderFor(
  { modulus, plaintextRange: range }: Pick<PlaintextSpace, 'modulus' | 'plaintextRange'>,
  bounds: Bounds,
): (residue: bigint) => bigint {
  const { min, max } = readBounds(bounds);
  const isSigned = bounds.signed !== false && range.min < 0n;
  const isGuarded = bounds.signed !== false && bounds.modular !== true;
  const half = (modulus - 1n) / 2n;
  return (residue) => {
    const m = isSigned && residue > half ? residue - modulus : residue;
    if (isGuarded && (m < range.min || m > range.max)) {
      const problem =
        "The plaintext is outside the key's plaintextRange: a result overflowed, a division was not exact, or the ciphertext is damaged or of another key.";
      const hint = phrase`Check those, or for a residue pass ${optionSetTo('modular', true)}.`;
      throw new BlindsumError('OUT_OF_RANGE', problem, hint);
    }
    if (m >= (min ?? m) && m <= (max ?? m)) return m;
    const problem = phrase`The plaintext is not between ${['min']} and ${['max']}.`;
    throw new BlindsumError('OUT_OF_RANGE', problem, 'Widen them.');
  };
}
