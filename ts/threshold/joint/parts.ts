// A run's messages travel in signed parts, so that any relay can carry them.
//
//   turn   run's id | number of the part (4 bytes) | up to 512 kB of a message
import { ByteReader } from '../../core/byte-reader.js';
import { bigEndian, concatenateAll, sameBytes } from '../../core/bytes.js';
import { SHA256_BYTES } from '../../core/sha256.js';
import type { Activity } from '../../runtime/activity.js';
import type { Committee } from '../committee.js';
import { TrusteeError } from '../errors.js';
import type { Exchange } from './open-run.js';

const PART_BYTES = 2 ** 19;
const NUMBER_BYTES = 4;

export interface Part {
  trustee: number;
  run: Uint8Array;
  number: number;
  payload: Uint8Array;
}

export async function readPart(
  committee: Committee,
  source: Uint8Array,
  activity: Activity,
): Promise<Part> {
  const { sender, body } = await committee.readOne(source, 'turn', activity);
  const malformed = (): Error =>
    new TrusteeError(sender.number, "'s turn is malformed.", { cheated: true });
  const reader = new ByteReader(body, malformed);
  const [run, number] = [reader.take(SHA256_BYTES), reader.uint(NUMBER_BYTES)];
  const payload = reader.take(Math.min(reader.remaining, PART_BYTES));
  reader.end();
  return { trustee: sender.number, run, number, payload };
}

/** Where the parts of a run's messages come from and go to. Each trustee's are numbered from 0. */
interface Parts {
  /** A signed part, unchecked. */
  get(trustee: number, number: number, name: string): Promise<Uint8Array>;
  /** Signs and publishes the body of a part. A verifier has none. */
  put?(body: Uint8Array, trustee: number): Promise<void>;
}

/** Carries a run's messages in signed parts. */
export function exchangeOver(
  committee: Committee,
  run: Uint8Array,
  parts: Parts,
  activity: Activity,
): Exchange {
  const counters = new Map<number, number>();
  const nextOf = (trustee: number): number => {
    const number = counters.get(trustee) ?? 0;
    counters.set(trustee, number + 1);
    return number;
  };
  return {
    async send(trustee, message) {
      for (let at = 0; at < message.length; at += PART_BYTES) {
        const number = bigEndian(nextOf(trustee), NUMBER_BYTES);
        await parts.put?.(
          concatenateAll([run, number, message.subarray(at, at + PART_BYTES)]),
          trustee,
        );
      }
    },
    async receive(trustee, name, bytes) {
      const message = new Uint8Array(bytes);
      for (let at = 0; at < bytes; at += PART_BYTES) {
        const number = nextOf(trustee);
        const part = await readPart(committee, await parts.get(trustee, number, name), activity);
        if (part.trustee !== trustee || part.number !== number || !sameBytes(part.run, run)) {
          const fault = `'s ${name} belongs here, but this is another message.`;
          throw new TrusteeError(trustee, fault, { cheated: false });
        }
        if (part.payload.length !== Math.min(PART_BYTES, bytes - at))
          throw new TrusteeError(trustee, `'s ${name} has the wrong length.`, { cheated: true });
        message.set(part.payload, at);
      }
      return message;
    },
  };
}
