// A proof that some forms are the same power x of their bases, for an x that the prover knows. The
// order of the group is unknown, so the answer z = r + e·x is an integer, and r is long enough to
// hide e·x. A proof is (e, z). Its assumptions are those of system.ts, and every form is a square.
import { Natural } from '../../bignum/natural.js';
import type { Form } from '../../classgroup/forms.js';
import type { Activity } from '../../runtime/activity.js';
import type { Setting } from '../../schemes/cl/setting.js';
import { Transcript } from '../transcript.js';
import { challengeBitsOf, challengeOf, NumberRecord } from './record.js';

export interface Claim {
  /** Of all else that the proof is bound to. */
  hash: Uint8Array;
  /** Each is a base, and its power. */
  pairs: (readonly [Form, Form])[];
}

export class LogarithmProofs {
  readonly #setting: Setting;
  readonly #nonceBits: number;
  readonly #record: NumberRecord;

  /** x is below 2^secretBits. */
  constructor(setting: Setting, secretBits: number) {
    const challengeBits = challengeBitsOf(setting);
    this.#setting = setting;
    this.#nonceBits = secretBits + challengeBits + setting.security;
    this.#record = new NumberRecord([challengeBits, this.#nonceBits + 1]);
  }

  get proofBytes(): number {
    return this.#record.length;
  }

  #challenge({ hash, pairs }: Claim, commitments: Form[]): bigint {
    const { group } = this.#setting;
    const forms = [...pairs.flat(), ...commitments].map((form) => group.compress(form));
    const digest = Transcript.hash({ engine: group.engine, domainFields: [] }, 'cl/logarithm', [
      hash,
      ...forms,
    ]);
    return challengeOf(this.#setting, digest);
  }

  async prove(claim: Claim, x: Natural, activity: Activity): Promise<Uint8Array> {
    const { group } = this.#setting;
    const r = Natural.random(x.workspace, this.#nonceBits);
    const commitments = claim.pairs.map(([base]) => group.multiExpAsync([[base, r]], activity));
    const e = this.#challenge(claim, await Promise.all(commitments));
    return this.#record.write([e, r.plus(x.times(e)).toBigInt()]);
  }

  async holds(claim: Claim, proof: Uint8Array, activity: Activity): Promise<boolean> {
    const [e, z] = this.#record.read(proof) ?? [];
    if (e === undefined || z === undefined) return false;
    const commitments = claim.pairs.map(([base, power]) =>
      this.#setting.group.multiExpAsync(
        [
          [base, z],
          [power, -e],
        ],
        activity,
      ),
    );
    return this.#challenge(claim, await Promise.all(commitments)) === e;
  }
}
