// The credentials in a manifest: the voters' and the organiser's.
import { type ListedCredential, readPublicCredential } from '../board/credential.js';
import { inField } from '../board/fields.js';
import type { KeySource } from '../core/key-source.js';
import { toText } from '../core/text.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { findInvalidPoint } from '../proofs/sigma/verifier.js';
import { Activity } from '../runtime/activity.js';
import { asArray, asCount, checkOptions } from '../runtime/arguments.js';
import { BlindsumError, type Path, phrase } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';

export const MAX_VOTERS = 1_000_000;
const MAX_WEIGHT = 2 ** 40;

/** Each voter's place in the manifest, by the base64 of the credential's point. */
export type Roll = Map<string, number>;

type Voter = Readonly<{ credential: string; weight: number }>;

function notValid(path: Path): BlindsumError {
  const problem = phrase`${path}: The credential is not a valid one.`;
  return new BlindsumError('INVALID_KEY', problem, 'Check where it came from.');
}

export function readOrganiser(algebra: PrimeOrderGroup, source: KeySource): ListedCredential {
  const path = ['organiser'];
  const organiser = inField(path, () => readPublicCredential(algebra, source), path);
  if (algebra.isKey(organiser.point)) return organiser;
  throw notValid(path);
}

export async function readVoters(
  algebra: PrimeOrderGroup,
  given: Iterable<KeySource | { credential: KeySource; weight?: number | undefined }>,
): Promise<{ voters: readonly Voter[]; roll: Roll }> {
  const list = asArray(given, 'voters');
  asCount(list.length, phrase`The number of ${['voters']}`, 1, MAX_VOTERS);
  const roll: Roll = new Map();
  const voters: Voter[] = [];
  const points: Uint8Array[] = [];
  const enrol = (voter: (typeof list)[number]): void => {
    const entry =
      typeof voter === 'object' && voter !== null && 'credential' in voter
        ? voter
        : { credential: voter };
    checkOptions(entry, ['credential', 'weight']);
    const { credential, weight = 1 } = entry;
    const { text, point } = readPublicCredential(algebra, credential);
    const name = toText(point);
    const earlier = roll.get(name);
    if (earlier !== undefined) {
      const problem = phrase`The credential is that of ${['voters', earlier]}.`;
      const hint = 'Give each voter their own.';
      throw new BlindsumError('INVALID_ARGUMENT', problem, { hint, path: [] });
    }
    roll.set(name, voters.length);
    points.push(point);
    voters.push(
      Object.freeze({ credential: text, weight: asCount(weight, 'weight', 1, MAX_WEIGHT) }),
    );
  };
  for (const voter of list) {
    const path = ['voters', voters.length];
    inField(path, () => enrol(voter), path);
    if (voters.length % 256 === 0) await yieldIfDue();
  }
  const invalid = await Activity.run({}, (activity) => findInvalidPoint(algebra, points, activity));
  if (invalid >= 0) throw notValid(['voters', invalid]);
  return { voters: Object.freeze(voters), roll };
}
