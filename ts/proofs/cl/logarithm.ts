import type { Natural } from '../../bignum/natural.js';
import type { Form } from '../../classgroup/forms.js';
import type { Activity } from '../../runtime/activity.js';
import type { Setting } from '../../schemes/cl/setting.js';
import type { DleqStatement, UnknownOrderDleq } from '../dleq/unknown-order.js';
import { classGroupDleq } from './dleq.js';

export type Claim = DleqStatement<Form>;

export class LogarithmProofs {
  readonly proofBytes: number;
  readonly #dleq: UnknownOrderDleq<Form>;

  constructor(setting: Setting, secretBits: number) {
    this.#dleq = classGroupDleq(setting, secretBits);
    this.proofBytes = this.#dleq.proofBytes;
  }

  prove(claim: Claim, x: Natural, activity: Activity): Promise<Uint8Array> {
    return this.#dleq.prove(claim, { workspace: x.workspace, bytes: x.toBytes() }, { activity });
  }

  holds(claim: Claim, proof: Uint8Array, activity: Activity): Promise<boolean> {
    return this.#dleq.verify(claim, proof, { activity });
  }
}
