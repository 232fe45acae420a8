// A run for a caller's own program, over any relay.
import { randomBytes } from '../../core/random.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { Scalar } from '../../group/scalars.js';
import { type Context, readContext } from '../../proofs/context.js';
import { Transcript } from '../../proofs/transcript.js';
import { unlessAborted } from '../../runtime/abort.js';
import { Activity, type Cancellable } from '../../runtime/activity.js';
import { asList, type Bytes, checkOptions, wrongType } from '../../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../../runtime/errors.js';
import { BaseTrustee } from '../base-trustee.js';
import type { Committee } from '../committee.js';
import { ThresholdKey } from '../elgamal/key.js';
import { Trustee } from '../elgamal/trustee.js';
import type { Joint } from './joint.js';
import { openRun } from './open-run.js';
import { exchangeOver } from './parts.js';
import type { Run, Step } from './run.js';

const NONCE_BYTES = 32;

/** Carries each trustee's messages to every other party, in order. They are signed and public. */
export interface Relay {
  /** Publishes the next message of one of this party's trustees. A verifier needs none. */
  send?(trustee: number, message: Bytes): Promise<unknown> | unknown;
  /** The next message of another trustee, once it has come. A party that plays all needs none. */
  receive?(trustee: number): Promise<Uint8Array> | Uint8Array;
}

/** The options of `computeJointly`. All parties give the same `acting` and `context`. */
export interface JointOptions extends Cancellable {
  /** The numbers of the trustees who take turns, in that order: as many as the key's threshold. */
  acting: Iterable<number>;
  /** What the computation is for. */
  context: Context;
  /** The acting trustees whom this party plays. Default: none, as for a verifier. */
  trustees?: Iterable<Trustee> | undefined;
  /** How it reaches the other parties. */
  relay?: Relay | undefined;
}

/** Each trustee's fresh nonce goes into the run's id, so no message of an earlier run is taken for one of this. */
const NONCE_STEP: Step<Uint8Array> = {
  name: 'nonce',
  bytes: NONCE_BYTES,
  async make() {
    const message = randomBytes(NONCE_BYTES);
    return { message, value: message };
  },
  check: async (_, message) => message,
};

function seatsOf(
  committee: Committee,
  acting: number[],
  trustees: Trustee[],
): Map<number, Trustee> {
  return new Map(
    trustees.map((trustee) => {
      if (!(trustee instanceof Trustee)) throw wrongType('Each of trustees', 'a Trustee', trustee);
      const number = committee.find(trustee.identity)?.number ?? 0;
      if (acting.includes(number)) return [number, trustee];
      const problem = phrase`One of ${['trustees']} is not among the key's trustees in ${['acting']}.`;
      throw new BlindsumError('KEY_MISMATCH', problem, 'Check its store, and the numbers.');
    }),
  );
}

/**
 * Runs a program in which a quorum of trustees compute on ciphertexts under their key, on secp256k1.
 * Each trustee runs it with its own `Trustee`, and a verifier with none, on the same messages.
 *
 * @example
 * const options = { acting: [1, 3], context: 'match 7', trustees: [trustee], relay };
 * const zeros = await computeJointly(key, options, (joint) => joint.countZeros([difference]));
 */
export async function computeJointly<Result>(
  key: ThresholdKey,
  options: JointOptions,
  program: (joint: Joint) => Promise<Result>,
): Promise<Result> {
  checkOptions(options, ['acting', 'context', 'trustees', 'relay', 'signal']);
  if (typeof program !== 'function') throw wrongType('The program', 'a function', program);
  const ceremony = ThresholdKey.ceremonyOf(key);
  const { committee } = ceremony;
  const { relay, signal } = options;
  const acting = asList(options.acting, 'acting');
  const seats = seatsOf(committee, acting, asList(options.trustees ?? [], 'trustees'));
  if (seats.size < acting.length && !(relay?.receive && (seats.size === 0 || relay.send)))
    throw invalid(
      phrase`Other parties play some trustees, so this one needs a ${['relay']} to them.`,
    );
  const contextId = Transcript.hash(committee.algebra, 'run/context', [
    readContext(options.context),
  ]);
  const parts = {
    get: async (trustee: number) =>
      (await unlessAborted(Promise.resolve(relay?.receive?.(trustee)), signal)) as Uint8Array,
    async put(body: Uint8Array, trustee: number) {
      const message = await BaseTrustee.write(
        seats.get(trustee) as Trustee,
        committee,
        'turn',
        body,
      );
      await unlessAborted(Promise.resolve(relay?.send?.(trustee, message)), signal);
    },
  };

  return Activity.run({ signal }, async (activity) => {
    const shares = new Map<number, Scalar>();
    const runOf = (id: Uint8Array): Run => {
      const exchange = exchangeOver(committee, id, parts, activity);
      return openRun({ ceremony, acting, id, shares, exchange, activity });
    };
    try {
      const { jointOver } = await import('./joint.js');
      for (const [number, trustee] of seats)
        shares.set(number, await Trustee.secretShare(trustee, ceremony, activity));
      const nonces = await runOf(contextId).together(NONCE_STEP);
      const id = Transcript.hash(committee.algebra, 'run/nonces', [
        contextId,
        ...acting,
        ...nonces,
      ]);
      return await program(jointOver(runOf(id)));
    } finally {
      wipeAll([...shares.values()]);
    }
  });
}
