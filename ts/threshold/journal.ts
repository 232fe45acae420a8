// What a trustee has stored of the ceremonies of each setup. A ceremony stays open, and its steps
// give the same messages again, until its key is stored. The next deal then opens the next one.
import { toHex } from '../core/text.js';
import type { CallOptions } from '../runtime/activity.js';
import { asCount, type Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { dealersOf, MAX_CEREMONIES, type Plan } from './plan.js';
import { recall, settle, type TrusteeStore } from './store.js';

/** The options of a trustee's `storedKey`. */
export interface StoredKeyOptions extends CallOptions {
  /** Which of the setup's keys, counted from 1. Default: the latest. */
  ceremony?: number | undefined;
}

type Step = 'deal' | 'confirmation' | 'key';

export class Journal {
  readonly #store: TrusteeStore;
  readonly #plan: Plan;

  constructor(store: TrusteeStore, plan: Plan) {
    this.#store = store;
    this.#plan = plan;
  }

  /** Confirmations are stored under the committee's id, and deals and keys under the dealers'. */
  #entry(step: Step, ceremony: number): string {
    const owner = step === 'confirmation' ? this.#plan.committee : dealersOf(this.#plan);
    return `${step}-${toHex(owner.idIn(ceremony))}`;
  }

  async recall(step: Step, ceremony: number): Promise<Bytes | undefined> {
    const entry = await recall(this.#store, this.#entry(step, ceremony));
    return entry && new Uint8Array(entry);
  }

  /** Offers an entry, and gives what the store then holds: these bytes, or earlier ones. */
  async keep(step: Step, ceremony: number, bytes: Uint8Array): Promise<Bytes> {
    return new Uint8Array(await settle(this.#store, this.#entry(step, ceremony), bytes));
  }

  async #finishedCount(): Promise<number> {
    let count = 0;
    while (count < MAX_CEREMONIES && (await this.recall('key', count + 1))) count++;
    return count;
  }

  async storedKey(ceremony: number | undefined): Promise<Bytes | undefined> {
    const wanted = ceremony === undefined ? Math.max(await this.#finishedCount(), 1) : ceremony;
    return this.recall('key', asCount(wanted, 'ceremony', 1, Number.MAX_SAFE_INTEGER));
  }

  /** The number of the first ceremony that has no key yet. */
  async openCeremony(): Promise<number> {
    const count = await this.#finishedCount();
    if (count < MAX_CEREMONIES) return count + 1;
    const problem = `One setup makes ${MAX_CEREMONIES} keys at most.`;
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Use a new context.');
  }

  /** Throws unless this is the open ceremony, so that old deals cannot pass for a new key. */
  async checkOpen(ceremony: number): Promise<void> {
    await this.#checkReached(ceremony);
    if (await this.recall('key', ceremony)) throw finishedBefore();
  }

  /** Throws if this party has begun the next ceremony. Until then, this one can be finished again. */
  async checkLatest(ceremony: number): Promise<void> {
    await this.#checkReached(ceremony);
    for (const step of ['deal', 'confirmation'] as const)
      if (await this.recall(step, ceremony + 1)) throw finishedBefore();
  }

  async #checkReached(ceremony: number): Promise<void> {
    if (ceremony === 1 || (await this.recall('key', ceremony - 1))) return;
    const problem = 'This trustee has not finished the previous key from this setup.';
    const hint = 'Call finish with the messages of that key first, or use a new context.';
    throw new BlindsumError('WRONG_STATE', problem, hint);
  }
}

function finishedBefore(): BlindsumError {
  return new BlindsumError(
    'WRONG_STATE',
    'These messages are for a key that this trustee has finished already, and storedKey gives it.',
    'For a new key, have everyone who deals call finish for that one and deal again, or use a new context.',
  );
}
