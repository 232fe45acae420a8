// The rules of a ledger. Messages change a draft of its accounts, which replaces them only when all
// proofs have held. So a message may build on an earlier one of its batch.
import { concatenate } from '../core/bytes.js';
import { toHex } from '../core/text.js';
import { type ProofRecord, verifyRelation } from '../proofs/sigma/verifier.js';
import type { Part } from '../runtime/engine.js';
import { BlindsumError, eachItem } from '../runtime/errors.js';
import { Arrivals } from './arrivals.js';
import { type Balance, combineBalances, plainBalance } from './balances.js';
import { damaged } from './format.js';
import {
  type Collection,
  type LedgerMessage,
  parseMessage,
  type Registration,
  type Transfer,
} from './messages.js';
import type { AccountKey, LedgerTerms } from './terms.js';
import { findInvalidTransfer } from './verifier.js';

/** What a ledger keeps of one account. It is immutable: a change gives a new object. */
export interface AccountState {
  readonly owner: AccountKey;
  readonly sequence: number;
  readonly available: Balance;
  readonly arrivals: Arrivals;
}

/** Every account, by the fingerprint of its owner's key. */
export type AccountStates = Map<string, AccountState>;

export const MAX_ACCOUNTS = 1_000_000;

export function noAccount(name: string): BlindsumError {
  const problem = `The key ${name} has no account on this ledger.`;
  return new BlindsumError('KEY_MISMATCH', problem, 'Register it first.');
}

/** Blames a message for any of its points that `combine` finds outside the group. */
function withPointsOf<T>({ type }: LedgerMessage, combine: () => T): T {
  try {
    return combine();
  } catch (error) {
    throw error instanceof BlindsumError && error.code === 'INVALID_CIPHERTEXT'
      ? damaged(type)
      : error;
  }
}

export class Draft {
  readonly #terms: LedgerTerms;
  readonly #accounts: AccountStates;
  readonly #changed: AccountStates = new Map();
  #count: number;

  constructor(terms: LedgerTerms, accounts: AccountStates) {
    this.#terms = terms;
    this.#accounts = accounts;
    this.#count = accounts.size;
  }

  commit(): void {
    for (const [name, account] of this.#changed) this.#accounts.set(name, account);
  }

  /** Applies the messages and then checks their proofs. A failure is the first faulty message's. */
  async enter(messages: readonly unknown[], part: Part): Promise<void> {
    const { module } = this.#terms;
    const claims: { type: LedgerMessage['type']; record: ProofRecord; index: number }[] = [];
    let refusal: unknown;
    try {
      eachItem(messages, (bytes, index) => {
        const message = parseMessage(this.#terms, bytes);
        claims.push({ type: message.type, record: this.#apply(message), index });
      });
    } catch (error) {
      refusal = error; // thrown last, since an earlier forgery may have caused it
    }
    const transfers = claims.filter(({ type }) => type === 'transfer');
    const signed = claims.filter(({ type }) => type !== 'transfer');
    const recordsOf = (some: typeof claims): ProofRecord[] => some.map(({ record }) => record);
    const [badTransfer, verdicts] = await Promise.all([
      findInvalidTransfer(module, recordsOf(transfers), part),
      verifyRelation(module.ownership, recordsOf(signed), { activity: part.activity }),
    ]);
    const badSignature = verdicts.findIndex(({ fault }) => fault !== undefined);
    const first = claims.find(
      (claim) => claim === transfers[badTransfer] || claim === signed[badSignature],
    );
    if (first) {
      const problem = `The proof of the ${first.type} does not hold: it is forged or damaged, or was made for another state of the account.`;
      throw new BlindsumError('INVALID_PROOF', problem, { hint: 'Refuse it.', index: first.index });
    }
    if (refusal) throw refusal;
  }

  /** Applies a message to the draft, and gives the statement and the proof that must hold. */
  #apply(message: LedgerMessage): ProofRecord {
    if (message.type === 'registration') return this.#register(message);
    return message.type === 'collection' ? this.#collect(message) : this.#transfer(message);
  }

  #register({ owner, hash, body }: Registration): ProofRecord {
    const { module } = this.#terms;
    const name = toHex(owner.fingerprint);
    if (this.#find(name)) {
      const problem = `The key ${name} has an account already.`;
      throw new BlindsumError('WRONG_STATE', problem, 'Use that, or another key.');
    }
    if (++this.#count > MAX_ACCOUNTS) {
      const problem = `A ledger has ${MAX_ACCOUNTS} accounts at most.`;
      throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Start another.');
    }
    this.#put({
      owner,
      sequence: 0,
      available: plainBalance(module),
      arrivals: Arrivals.none(module),
    });
    return [hash, owner.point, body];
  }

  #collect(message: Collection): ProofRecord {
    const { module } = this.#terms;
    const { owner, sequence, available, arrivals } = this.#authorOf(message);
    const taken = withPointsOf(message, () => arrivals.collect(module, message.seen));
    if (!taken) {
      const problem =
        'The collection is of a pending balance that the account has not had since it last collected.';
      const hint = 'Read the account again, and make a new one.';
      throw new BlindsumError('WRONG_STATE', problem, hint);
    }
    const total = combineBalances(module, 'add', available, taken.amount);
    this.#put({ owner, sequence: sequence + 1, available: total, arrivals: taken.rest });
    return [message.hash, owner.point, message.body];
  }

  #transfer(message: Transfer): ProofRecord {
    const { module, auditor } = this.#terms;
    const { commitment, handles } = message;
    const amountFor = (handle: Uint8Array): Balance =>
      concatenate(commitment, handle, handles.auditor);
    const sender = this.#authorOf(message);
    const available = withPointsOf(message, () =>
      combineBalances(module, 'subtract', sender.available, amountFor(handles.sender)),
    );
    this.#put({ ...sender, sequence: sender.sequence + 1, available });
    // The receiver's account is read after the sender's has changed, since they may be the same.
    const receiver = this.#get(message.to);
    const arrivals = withPointsOf(message, () =>
      receiver.arrivals.plus(module, amountFor(handles.receiver)),
    );
    this.#put({ ...receiver, arrivals });

    const keys = [sender.owner.point, receiver.owner.point, auditor.point];
    const before = sender.available.subarray(0, 2 * commitment.length);
    return [message.hash, ...keys, before, message.body];
  }

  #authorOf({ type, from, sequence }: Collection | Transfer): AccountState {
    const account = this.#get(from);
    if (sequence === account.sequence) return account;
    const hint =
      sequence < account.sequence
        ? 'It, or another in its place, was applied before.'
        : 'Apply the messages before it first.';
    const problem = `The ${type} has sequence number ${sequence}, but the account is at ${account.sequence}.`;
    throw new BlindsumError('WRONG_STATE', problem, hint);
  }

  #find(name: string): AccountState | undefined {
    return this.#changed.get(name) ?? this.#accounts.get(name);
  }

  #get(fingerprint: Uint8Array): AccountState {
    const account = this.#find(toHex(fingerprint));
    if (account) return account;
    throw noAccount(toHex(fingerprint));
  }

  #put(account: AccountState): void {
    this.#changed.set(toHex(account.owner.fingerprint), account);
  }
}
