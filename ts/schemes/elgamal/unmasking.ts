// From ciphertexts to the points m·G, and on to m: all that a secret key does in one group.
import { type CiphertextCodec, formByte } from '../../core/ciphertext.js';
import { COMPACT, type Group, type PointEncoding, WORKING } from '../../core/groups.js';
import type { DecryptOptions } from '../../core/secret-key.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { type Bytes, checkOptions } from '../../runtime/arguments.js';
import type { Engine } from '../../runtime/engine.js';
import type { Block } from '../../runtime/heap.js';
import type { Call } from '../../runtime/job.js';
import { inPages } from '../../runtime/pages.js';
import { identityFlag } from './points.js';
import { type Solving, solverFor } from './solver.js';

const UNMASK_SHARE = 0.2; // of the progress; how long the search takes is not known beforehand
const UNMASK_PAGE_ITEMS = 1024;

export interface Unmasking {
  engine: Engine;
  group: Group;
  codec: CiphertextCodec;
  /** (secret, ciphertexts, form, blindingTable) -> points */
  operation: string;
  /** Throws once the key is disposed of. */
  secret(): Block;
  blindingTable?: Block | undefined;
  /** By default, ElGamal's. */
  solving?: Solving;
}

export function unmask(key: Unmasking, ciphertext: Uint8Array): Bytes {
  return key.engine.call(unmasking(key, [ciphertext], COMPACT))[0] as Bytes;
}

export function unmaskMany(
  key: Unmasking,
  ciphertexts: Uint8Array[],
  options: CallOptions,
): Promise<Bytes[]> {
  checkOptions(options, CALL_OPTIONS);
  key.secret();
  return Activity.run(options, async (activity) => {
    const points = await inPages(ciphertexts, { activity, size: UNMASK_PAGE_ITEMS }, (page, part) =>
      key.engine.run(unmasking(key, page, COMPACT), part),
    );
    key.secret(); // a key that was disposed of meanwhile gives no more answers
    return points;
  });
}

export function unmasksToZero(key: Unmasking, ciphertext: Uint8Array): boolean {
  return identityFlag(key.group, unmask(key, ciphertext)) === 1;
}

/** Tests each ciphertext of a batch for zero, and gives 1 or 0 for each. */
export function zeroFlags(
  key: Unmasking,
  ciphertexts: readonly Uint8Array[],
  activity: Activity,
): Promise<number[]> {
  const pages = { activity, share: 0, size: UNMASK_PAGE_ITEMS };
  return inPages(ciphertexts, pages, async (page, part) => {
    const points = await key.engine.run(unmasking(key, page, COMPACT), part);
    return points.map((point) => identityFlag(key.group, point));
  });
}

export async function unmaskAndSolve(
  key: Unmasking,
  ciphertexts: Uint8Array[],
  options: DecryptOptions,
): Promise<bigint[]> {
  const solve = solverFor(key.group, options, key.solving);

  const made: Uint8Array[][] = [];
  try {
    return await Activity.run(options, async (activity) => {
      const pages = { activity, share: UNMASK_SHARE, size: UNMASK_PAGE_ITEMS };
      const points = await inPages(ciphertexts, pages, async (page, part) => {
        const unmasked = await key.engine.run(unmasking(key, page, WORKING), part);
        made.push(unmasked);
        return unmasked;
      });
      return solve(points, activity.delegate(1 - UNMASK_SHARE));
    });
  } finally {
    for (const page of made) for (const point of page) point.fill(0);
  }
}

function unmasking(key: Unmasking, ciphertexts: Uint8Array[], form: PointEncoding): Call<Bytes[]> {
  const { pointBytes } = key.group;
  const slotBytes = 1 + pointBytes[WORKING];
  return {
    operation: key.operation,
    count: ciphertexts.length,
    inputs: [key.secret(), key.codec.toSlots(ciphertexts), formByte(form), key.blindingTable],
    output: ciphertexts.length * slotBytes,
    read: (slots) =>
      Array.from(ciphertexts, (_, i) =>
        slots.slice(i * slotBytes + 1, i * slotBytes + 1 + pointBytes[form]),
      ),
  };
}
