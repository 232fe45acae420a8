// The credentials in a manifest: the voters' and the organiser's.

import { CREDENTIAL } from '../board/credential.js';
import { located } from '../core/failures.js';
import { decodeKeyFile, type KeySource } from '../core/key-source.js';
import { toText } from '../core/text.js';
import type { Algebra } from '../group/algebra.js';
import { findInvalidPoint } from '../proofs/sigma/verifier.js';
import { Activity } from '../runtime/activity.js';
import { asCount, asList, checkOptions } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import type { CheckedManifest, Manifest, ManifestInput } from './manifest.js';

export const MAX_VOTERS = 1_000_000;
const MAX_WEIGHT = 2 ** 40;

/** Runs `read`, and puts a place in the manifest in front of its failure. */
function at<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw located(error, place);
  }
}

function notValid(place: string): BlindsumError {
  const problem = `${place}: The credential is not a valid one.`;
  return new BlindsumError('INVALID_KEY', problem, 'Check where it came from.');
}

function readCredential(algebra: Algebra, source: KeySource): { text: string; point: Uint8Array } {
  const bytes = decodeKeyFile(source, 'INVALID_KEY', 'The credential');
  try {
    return { point: CREDENTIAL.readPublic(algebra, bytes)[0] as Uint8Array, text: toText(bytes) };
  } finally {
    bytes.fill(0); // it may have been a secret one, given by mistake
  }
}

export function readOrganiser(
  algebra: Algebra,
  source: KeySource,
): { text: string; point: Uint8Array } {
  const organiser = at('organiser', () => readCredential(algebra, source));
  if (algebra.isKey(organiser.point)) return organiser;
  throw notValid('organiser');
}

export async function readVoters(
  algebra: Algebra,
  given: ManifestInput['voters'],
): Promise<{ voters: Manifest['voters']; roll: CheckedManifest['roll'] }> {
  const list = asList(given, 'voters');
  asCount(list.length, 'The number of voters', 1, MAX_VOTERS);
  const roll: CheckedManifest['roll'] = new Map();
  const voters: Manifest['voters'][number][] = [];
  const points: Uint8Array[] = [];
  for (const voter of list) {
    at(`voters[${voters.length}]`, () => {
      const entry =
        typeof voter === 'object' && voter !== null && 'credential' in voter
          ? voter
          : { credential: voter, weight: 1 };
      checkOptions(entry, ['credential', 'weight']);
      const { text, point } = readCredential(algebra, entry.credential);
      const name = toText(point);
      if (roll.has(name)) {
        const problem = `The credential is that of voters[${roll.get(name)}].`;
        throw new BlindsumError('INVALID_ARGUMENT', problem, 'Give each voter their own.');
      }
      const weight = asCount(
        entry.weight === undefined ? 1 : entry.weight,
        'weight',
        1,
        MAX_WEIGHT,
      );
      roll.set(name, voters.length);
      points.push(point);
      voters.push(Object.freeze({ credential: text, weight }));
    });
    if (voters.length % 256 === 0) await yieldIfDue();
  }
  const invalid = await Activity.run({}, (activity) => findInvalidPoint(algebra, points, activity));
  if (invalid >= 0) throw notValid(`voters[${invalid}]`);
  return { voters: Object.freeze(voters), roll };
}
