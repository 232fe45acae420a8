// The modular power beneath the factoring schemes, which the package does not export.
import { loadRings } from '../../../dist/bignum/module.js';
import { Natural } from '../../../dist/bignum/natural.js';
import { Ring } from '../../../dist/bignum/ring.js';
import { Workspace } from '../../../dist/bignum/workspace.js';
import { bigintPower } from '../peers/bigint-power.js';
import { checked, type Entrant, expectSame, randomBits, repeat } from '../timing.js';

/** `root` is there if the modulus is its square. */
export type Power = (
  base: bigint,
  exponent: bigint,
  modulus: bigint,
  root?: bigint,
) => bigint | Promise<bigint>;

/** From bigints to a bigint, so setting up the ring is counted. */
export async function ourPower(): Promise<Power> {
  const { engine } = await loadRings();
  return (base, exponent, modulus, root) =>
    Workspace.with(engine, (workspace) => {
      const ring = Ring.ofPower(Natural.of(workspace, root ?? modulus), root ? 2 : 1);
      return ring.of(base).power(exponent).value().toBigInt();
    });
}

/**
 * Entrants named `<name><bits>`, or `<name><bits>²` modulo a square, on the same operands. The
 * exponent has half the modulus's bits.
 */
export function powers(
  bits: number,
  ways: Record<string, Power>,
  isSquare = false,
): Record<string, Entrant> {
  const odd = (length: number): bigint => randomBits(length) | (3n << BigInt(length - 2)) | 1n;
  const root = isSquare ? odd(bits / 2) : undefined;
  const operands = [randomBits(bits - 1), odd(bits / 2), root ? root * root : odd(bits)] as const;
  const expected = bigintPower(...operands);
  return Object.fromEntries(
    Object.entries(ways).map(([name, power]) => [
      `${name}${bits}${isSquare ? '²' : ''}`,
      checked(
        repeat(21),
        () => power(...operands, root),
        (result) => expectSame(result, expected),
      ),
    ]),
  );
}
