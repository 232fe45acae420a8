// The one implementation of a `Run`: it makes the turns of the trustees whom this party plays, and
// checks all the others.
import { wipeAll } from '../../core/secret-holder.js';
import type { Scalar } from '../../group/scalars.js';
import { Transcript } from '../../proofs/transcript.js';
import type { Activity } from '../../runtime/activity.js';
import { invalid } from '../../runtime/errors.js';
import type { ElGamalTypes } from '../elgamal/deal.js';
import { TrusteeError } from '../errors.js';
import type { Ceremony } from '../scheme.js';
import type { Run, Step, Turn } from './run.js';

/**
 * Carries each trustee's messages in order. It must deliver only what that trustee has signed, and
 * in answer to the same earlier steps. `position` is the number of the message's step.
 */
export interface Exchange {
  /** Publishes the next message of a trustee whom this party plays. */
  send(trustee: number, message: Uint8Array, name: string, position: number): Promise<void>;
  /** The next message of another trustee, which should have `bytes` bytes. */
  receive(trustee: number, name: string, bytes: number, position: number): Promise<Uint8Array>;
}

export interface RunSetup {
  ceremony: Ceremony<ElGamalTypes>;
  /** The numbers of the acting trustees, as many as the threshold, in the order of their turns. */
  acting: readonly number[];
  /** A hash that names the run, and covers the ciphertexts that it starts from. */
  id: Uint8Array;
  /** The secret share of each trustee whom this party plays. The caller wipes them afterwards. */
  shares: ReadonlyMap<number, Scalar>;
  exchange: Exchange;
  activity: Activity;
}

/** Starts one party's view of a run. */
export function openRun({ ceremony, acting, id, shares, exchange, activity }: RunSetup): Run {
  const { algebra, threshold, members } = ceremony.committee;
  const isQuorum =
    acting.length === threshold &&
    new Set(acting).size === threshold &&
    acting.every((trustee) => members.some(({ number }) => number === trustee));
  if (!isQuorum)
    throw invalid(`A run needs ${threshold} different trustees, from 1 to ${members.length}.`);
  const run = Transcript.hash(algebra, 'run', [ceremony.transcript, id, ...acting]);
  let steps = 0;

  /** This party's own turn, or `undefined` if the message is another's. */
  async function play<Value>(turn: Turn, step: Step<Value>, position: number) {
    const share = shares.get(turn.trustee);
    if (!share) return undefined;
    const copy = share.slice();
    const { message, value } = await step.make(turn, copy).finally(() => wipeAll([copy]));
    await exchange.send(turn.trustee, message, step.name, position);
    return { value };
  }

  async function check<Value>(turn: Turn, step: Step<Value>, position: number, sent: Uint8Array) {
    const value = sent.length === step.bytes ? await step.check(turn, sent) : undefined;
    if (value !== undefined) return value;
    const fault = sent.length === step.bytes ? 'an invalid point or proof' : 'the wrong length';
    throw new TrusteeError(turn.trustee, `'s ${step.name} in step ${position} has ${fault}.`, {
      cheated: true,
      hint: 'Start again with a quorum that leaves this trustee out.',
    });
  }

  async function take<Value>(trustees: readonly number[], step: Step<Value>): Promise<Value[]> {
    activity.check();
    const position = ++steps;
    const turns = trustees.map((trustee) => ({
      trustee,
      context: Transcript.hash(algebra, 'run/turn', [run, position, trustee]),
    }));
    const played = [];
    for (const turn of turns) played.push(await play(turn, step, position));
    const values: Value[] = [];
    for (const [at, turn] of turns.entries()) {
      const own = played[at];
      if (own) values.push(own.value);
      else {
        const message = await exchange.receive(turn.trustee, step.name, step.bytes, position);
        values.push(await check(turn, step, position, message));
      }
    }
    return values;
  }

  return {
    ceremony,
    acting,
    activity,
    turn: async <Value>(trustee: number, step: Step<Value>) =>
      (await take([trustee], step))[0] as Value,
    together: (step) => take(acting, step),
  };
}
