// The messages of a run on a board. Each trustee who is ready makes an offer, and a run starts among
// a quorum of them. Every offer has a fresh nonce, so a run is never played twice: a trustee who
// comes back makes a new offer, and so never answers one step in two ways.
//
//   offer   list hash | nonce | the trustees whom it caught cheating | those whom it waited for in vain
//   turn    run's id | number of the part (4 bytes) | up to 512 kB of a message
import { ByteReader } from '../core/byte-reader.js';
import { bigEndian, concatenateAll, sameBytes } from '../core/bytes.js';
import { framed, unframed } from '../core/framing.js';
import { SHA256_BYTES } from '../core/sha256.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { type Committee, MAX_TRUSTEES } from '../threshold/committee.js';
import { TrusteeError } from '../threshold/errors.js';
import type { Exchange } from '../threshold/joint/open-run.js';
import { newNonce } from './submission.js';

export const PART_BYTES = 2 ** 19;
const NUMBER_BYTES = 4;

export interface Offer {
  trustee: number;
  listHash: Uint8Array;
  cheats: number[];
  silent: number[];
  bytes: Uint8Array;
}

export const offerBody = (
  { algebra }: Committee,
  { listHash, cheats, silent }: Pick<Offer, 'listHash' | 'cheats' | 'silent'>,
): Bytes => framed([listHash, newNonce(algebra), Uint8Array.from(cheats), Uint8Array.from(silent)]);

export async function readOffer(
  committee: Committee,
  source: Uint8Array,
  activity: Activity,
): Promise<Offer> {
  const { sender, body, bytes } = await committee.readOne(source, 'offer', activity);
  const [listHash, , cheats, silent] = unframed(body, 4) ?? [];
  const trustee = sender.number;
  if (!listHash || !cheats || !silent || body.length > 4 * MAX_TRUSTEES)
    throw new TrusteeError(trustee, "'s offer is malformed.", { cheated: true });
  return { trustee, listHash, cheats: [...cheats], silent: [...silent], bytes };
}

/** A run as its offers define it. They must be a quorum's, in their order, and for this list. */
export async function runFrom(
  committee: Committee,
  listHash: Uint8Array,
  sources: readonly Uint8Array[],
  activity: Activity,
): Promise<{ id: Bytes; acting: number[] }> {
  const offers: Offer[] = [];
  if (sources.length === committee.threshold)
    for (const source of sources) offers.push(await readOffer(committee, source, activity));
  const acting = offers.map(({ trustee }) => trustee);
  const isRun = offers.every(
    (offer, at) => sameBytes(offer.listHash, listHash) && offer.trustee > (acting[at - 1] ?? 0),
  );
  if (isRun && offers.length > 0) return { id: runIdOf(committee, sources), acting };
  const problem = `A run takes the offers of ${committee.threshold} trustees, in their order, for the endorsed list.`;
  throw new BlindsumError('INVALID_MESSAGE', problem);
}

export const runIdOf = ({ algebra }: Committee, offers: readonly Uint8Array[]): Bytes =>
  Transcript.hash(algebra, 'offers', offers);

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
  put?(body: Uint8Array): Promise<void>;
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
        await parts.put?.(concatenateAll([run, number, message.subarray(at, at + PART_BYTES)]));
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
