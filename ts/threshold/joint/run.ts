// A computation on ciphertexts in which a quorum of trustees take turns. A protocol is written once,
// as a function of a `Run`. Every trustee and every verifier calls that same function: a trustee
// makes the messages of its own turns, and everyone checks all the others.
import type { Scalar } from '../../group/scalars.js';
import type { Activity } from '../../runtime/activity.js';
import type { ElGamalTypes } from '../elgamal/deal.js';
import type { Ceremony } from '../scheme.js';

/** One trustee's turn in one run. */
export interface Turn {
  /** The trustee's number, from 1. */
  trustee: number;
  /** A hash of the run, the turn's position and the trustee, to which every proof is bound. */
  context: Uint8Array;
}

/** What a trustee does in a turn. `make` and `check` give the same value for the same message. */
export interface Step<Value> {
  /** What errors and records call the message, such as "shuffle". */
  name: string;
  /** The exact length of the message. */
  bytes: number;
  /** Makes the message. `share` is the trustee's share of the secret key, which the run wipes. */
  make(turn: Turn, share: Scalar): Promise<{ message: Uint8Array; value: Value }>;
  /** Checks a message of the right length. It gives `undefined` if a point or a proof is invalid. */
  check(turn: Turn, message: Uint8Array): Promise<Value | undefined>;
}

/** One party's view of a run. A message that fails its check gives a `TrusteeError`. */
export interface Run {
  readonly ceremony: Ceremony<ElGamalTypes>;
  /** The numbers of the acting trustees, as many as the threshold, in the order of their turns. */
  readonly acting: readonly number[];
  readonly activity: Activity;
  /** One acting trustee takes a turn. A protocol awaits each turn before it starts the next. */
  turn<Value>(trustee: number, step: Step<Value>): Promise<Value>;
  /** Every acting trustee takes this step, none waiting for another. Values are in `acting`'s order. */
  together<Value>(step: Step<Value>): Promise<Value[]>;
}
