// Under a modular key a total wraps around with no trace. So each box carries one more ciphertext,
// its bound: the size of its largest column total in any group, in whole steps. The size of a sum is its
// magnitude, and that of a product is its logarithm. Bounds are combined as cells are, so the key's
// holder learns how large a total can be, and nobody else learns anything.
import { bitLength } from '../../../bignum/natural.js';
import { magnitude } from '../../../core/integers.js';
import { guardedRange } from '../../../core/plaintexts.js';
import type { AnyPublicKey } from '../../../core/public-key.js';
import type { AnySecretKey } from '../../../core/secret-key.js';
import { BlindsumError } from '../../../runtime/errors.js';
import { groupKey } from '../groups.js';
import { type Batch, inRows } from '../sheet.js';
import { signal } from '../terminal.js';
import { PART_BYTES, type Summary } from './format.js';

/** Whether a key's totals can wrap around unseen. An XOR has nothing to overflow. */
const wrapsUnseen = (key: AnyPublicKey): boolean => key.modular && key.operation !== 'xor';

/**
 * `limit` is the size of the key's modulus, and `step` is near its square root. A longer step would
 * lose too much to rounding, and with a shorter one the combined bounds would soon wrap themselves.
 */
function scaleOf({ operation, plaintextModulus }: AnyPublicKey): { limit: bigint; step: bigint } {
  const limit = operation === 'add' ? plaintextModulus : BigInt(bitLength(plaintextModulus));
  return { limit, step: 1n << BigInt(bitLength(limit) >> 1) };
}

/** Works out the bound of a box while its amounts are encrypted. */
export class BoundMeter {
  readonly #key: AnyPublicKey;
  /** The total of each column, by the key of its group. */
  readonly #totals = new Map<string, bigint[]>();

  constructor(key: AnyPublicKey) {
    this.#key = key;
  }

  add({ cells, columns, groups }: Batch<bigint>): void {
    if (!wrapsUnseen(this.#key)) return;
    const { operation, plaintextModulus } = this.#key;
    for (const [row, amounts] of inRows(cells, columns.length).entries()) {
      const group = groupKey(groups?.[row]?.names ?? []);
      const totals = this.#totals.get(group) ?? [];
      this.#totals.set(group, totals);
      for (const [column, amount] of amounts.entries()) {
        const total = totals[column];
        if (total === undefined) totals[column] = amount;
        else if (operation === 'add') totals[column] = total + amount;
        else if (total < plaintextModulus) totals[column] = total * amount;
      }
    }
  }

  /** The bound of the amounts so far, if the key needs one. */
  encrypt(): Uint8Array | undefined {
    const key = this.#key;
    if (!wrapsUnseen(key)) return undefined;
    const { limit, step } = scaleOf(key);
    let largest = 0n;
    for (const total of [...this.#totals.values()].flat()) {
      const size = key.operation === 'add' ? magnitude(total) : BigInt(bitLength(total - 1n));
      if (size > largest) largest = size;
    }
    if (largest > limit) largest = limit;
    const steps = largest / step;
    if (key.operation !== 'add') return key.encrypt(1n << steps);
    return key.encrypt(steps > key.plaintextRange.max ? steps - limit : steps);
  }
}

/** How large any column of a total can be, or `undefined` if the bound cannot tell. */
async function greatestSize(
  secretKey: AnySecretKey,
  bound: Uint8Array,
  boxes: bigint,
): Promise<bigint | undefined> {
  const { limit, step } = scaleOf(secretKey.publicKey);
  if (boxes * (limit / step) >= limit) return undefined;
  try {
    const plain = await secretKey.decrypt(bound, { signed: false, signal });
    const steps = secretKey.publicKey.operation === 'add' ? plain : BigInt(bitLength(plain) - 1);
    return steps * step + boxes * (step - 1n);
  } catch (error) {
    if ((error as BlindsumError).code === 'OUT_OF_RANGE') return undefined; // past the table
    throw error;
  }
}

/** Refuses the first of a total's values that may have wrapped around, with its index. */
export async function checkUnwrapped(
  secretKey: AnySecretKey,
  values: bigint[],
  { bound, parts }: Summary,
): Promise<void> {
  const key = secretKey.publicKey;
  const refuseIf = (
    mayHaveWrapped: (value: bigint) => boolean,
    problem: string,
    fix: string,
  ): void => {
    const index = values.findIndex(mayHaveWrapped);
    if (index < 0) return;
    const hint = `${fix}, or pass --modular to print its residue, which is the total if it did not wrap.`;
    throw new BlindsumError('OUT_OF_RANGE', problem, { hint, index });
  };
  if (key.operation === 'xor') return;
  if (bound) {
    const boxes = (parts?.length ?? 0) / PART_BYTES;
    const size = await greatestSize(secretKey, bound, BigInt(boxes));
    const { limit } = scaleOf(key);
    // A value is certain if no other integer of at most that size has the same residue.
    refuseIf(
      (value) =>
        size === undefined || size + (key.operation === 'add' ? magnitude(value) : 0n) >= limit,
      `This total may have wrapped around: the ${key.scheme} key is modular, and has too little room for the amounts of ${boxes === 1 ? 'this box' : `these ${boxes} boxes`}.`,
      'Encrypt them under a key with more room',
    );
  } else if (key.modular) {
    // With no bound to go by, a value must leave a guard band, as it must under a default key.
    const safe = key.operation === 'add' ? guardedRange(key.plaintextModulus) : undefined;
    refuseIf(
      (value) => !safe || value < safe.min || value > safe.max,
      `This may be a total that has wrapped around: the ${key.scheme} key is modular, and a box of version 1 does not record how large its amounts were.`,
      'Encrypt them again',
    );
  } else {
    // Decryption has checked the guard band already, except with --unsigned.
    refuseIf(
      (value) => value > key.plaintextRange.max,
      `This total is negative, or has outgrown the range of this ${key.scheme} key.`,
      'Leave out --unsigned',
    );
  }
}
