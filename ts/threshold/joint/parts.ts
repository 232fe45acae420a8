// A run's messages travel in signed parts, so that any relay can carry them.
//
//   turn   run's id | number of the part (4 bytes) | view | up to 512 kB of a message
//
// The view is a hash of all earlier steps as the sender saw them. Without it, a trustee could sign two
// versions of a turn, and the honest answer to one would look false to whoever was given the other.
import { ByteReader } from '../../core/byte-reader.js';
import { bigEndian, concatenateAll, sameBytes } from '../../core/bytes.js';
import { SHA256_BYTES } from '../../core/sha256.js';
import { Transcript } from '../../proofs/transcript.js';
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
  view: Uint8Array;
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
  const view = reader.take(SHA256_BYTES);
  const payload = reader.take(Math.min(reader.remaining, PART_BYTES));
  reader.end();
  return { trustee: sender.number, run, number, view, payload };
}

/** Where the parts of a run's messages come from and go to. Each trustee's are numbered from 0. */
interface Parts {
  /** A signed part, unchecked. */
  get(trustee: number, number: number, name: string): Promise<Uint8Array>;
  /** Signs and publishes the body of a part. A verifier has none. */
  put?(body: Uint8Array, trustee: number): Promise<void>;
}

/** What one party has seen of a run. Each trustee's trail is a hash chain over its parts. */
class History {
  readonly #committee: Committee;
  readonly #trails = new Map<number, Uint8Array>();
  #latest: { position: number; view: Uint8Array } | undefined;

  constructor(committee: Committee) {
    this.#committee = committee;
  }

  add(trustee: number, payload: Uint8Array): void {
    const fields = [this.#trails.get(trustee) ?? '', payload];
    this.#trails.set(trustee, Transcript.hash(this.#committee.algebra, 'run/trail', fields));
  }

  /** The view of a step. The first call for it must come before any of its parts is added. */
  viewOf(position: number): Uint8Array {
    if (this.#latest?.position !== position) {
      const { algebra, members } = this.#committee;
      const trails = members.map(({ number }) => this.#trails.get(number) ?? '');
      this.#latest = { position, view: Transcript.hash(algebra, 'run/view', trails) };
    }
    return this.#latest.view;
  }
}

/** Either this trustee lies about what it saw or another has signed two turns, and nobody can tell which. */
const otherView = (trustee: number, name: string): TrusteeError =>
  new TrusteeError(trustee, `'s ${name} answers other messages than those before it here.`, {
    cheated: false,
    code: 'WRONG_STATE',
    hint: 'Start again. If a trustee has signed two versions of a turn, that one is the cheat.',
  });

/** Carries a run's messages in signed parts. */
export function exchangeOver(
  committee: Committee,
  run: Uint8Array,
  parts: Parts,
  activity: Activity,
): Exchange {
  const history = new History(committee);
  const counters = new Map<number, number>();
  const nextOf = (trustee: number): number => {
    const number = counters.get(trustee) ?? 0;
    counters.set(trustee, number + 1);
    return number;
  };
  return {
    async send(trustee, message, _, position) {
      const view = history.viewOf(position);
      for (let at = 0; at < message.length; at += PART_BYTES) {
        const number = bigEndian(nextOf(trustee), NUMBER_BYTES);
        const payload = message.subarray(at, at + PART_BYTES);
        history.add(trustee, payload);
        await parts.put?.(concatenateAll([run, number, view, payload]), trustee);
      }
    },
    async receive(trustee, name, bytes, position) {
      const view = history.viewOf(position);
      const message = new Uint8Array(bytes);
      for (let at = 0; at < bytes; at += PART_BYTES) {
        const number = nextOf(trustee);
        const part = await readPart(committee, await parts.get(trustee, number, name), activity);
        if (part.trustee !== trustee || part.number !== number || !sameBytes(part.run, run)) {
          const fault = `'s ${name} belongs here, but this is another message.`;
          throw new TrusteeError(trustee, fault, { cheated: false });
        }
        if (!sameBytes(part.view, view)) throw otherView(trustee, name);
        if (part.payload.length !== Math.min(PART_BYTES, bytes - at))
          throw new TrusteeError(trustee, `'s ${name} has the wrong length.`, { cheated: true });
        history.add(trustee, part.payload);
        message.set(part.payload, at);
      }
      return message;
    },
  };
}
