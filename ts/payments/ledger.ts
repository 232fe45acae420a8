import { pieces, sameBytes } from '../core/bytes.js';
import { withJson } from '../core/json.js';
import { toHex, toText } from '../core/text.js';
import { type Context, readContext } from '../proofs/context.js';
import { Activity, CALL_OPTIONS, type CallOptions, checkCallOptions } from '../runtime/activity.js';
import {
  asCount,
  asInteger,
  asList,
  type Bytes,
  checkOptions,
  type Integer,
  isBytes,
} from '../runtime/arguments.js';
import { BlindsumError, invalid, onlyItem, phrase } from '../runtime/errors.js';
import { Mutex } from '../runtime/mutex.js';
import { inPages } from '../runtime/pages.js';
import type { ElGamalPublicKey } from '../schemes/elgamal/keys.js';
import { asTwistedKey } from '../schemes/twisted-elgamal/variant.js';
import { DEFAULT_MAX_SUPPLY } from './amounts.js';
import { type Account, asCiphertext, type Balance, plainBalance } from './balances.js';
import { type AccountState, Draft, noAccount } from './draft.js';
import { MAX_NUMBER } from './format.js';
import { issueRecord, readIssueId, remember, wasIssued } from './issues.js';
import { openState, type State, saveState } from './saved.js';
import { LedgerTerms } from './terms.js';

/** The options of `Ledger.create`. */
export interface LedgerOptions {
  /** The key that reads every amount and balance. Its group is the ledger's. */
  auditor: ElGamalPublicKey;
  /**
   * The most that may ever be issued, and so the most in any balance: up to 2^48 - 1. Default:
   * 2^32 - 1, which is what `secretKey.decrypt` reads with no table. `readAmount` reads them all.
   */
  maxSupply?: Integer | undefined;
  /** What the ledger is for. It becomes part of the terms. */
  context?: Context | undefined;
}

/** The options of `ledger.issue`. */
export interface IssueOptions {
  /** Names this issue, as a deposit's reference does. Repeating the call then changes nothing. */
  id?: Context | undefined;
}

/** A key, or its fingerprint. */
type Owner = ElGamalPublicKey | string;

function asFingerprint(text: string): string {
  if (/^[0-9a-f]{16}$/i.test(text)) return text.toLowerCase();
  const problem = phrase`${['owner']} must be a public key, or its fingerprint of 16 hexadecimal digits.`;
  throw invalid(problem, 'Import a key that is text.');
}

/** Applying this many messages to a draft blocks the event loop for a few milliseconds. */
const PAGE_MESSAGES = 48;

/**
 * Accounts whose balances it cannot read. It holds no secret. Its async calls take effect one at a
 * time and in the order in which they were made, each wholly or not at all.
 *
 * @example
 * const ledger = await Ledger.create({ auditor: auditor.publicKey });
 * await ledger.apply(transfer);
 */
export class Ledger {
  readonly #state: State;
  readonly #mutex = new Mutex();

  private constructor(state: State) {
    this.#state = state;
  }

  /** A ledger with no accounts. */
  static async create(options: LedgerOptions): Promise<Ledger> {
    checkOptions(options, ['auditor', 'maxSupply', 'context']);
    const { group, point } = asTwistedKey(options.auditor, 'auditor').components();
    const { maxSupply = DEFAULT_MAX_SUPPLY, context = '' } = options;
    const limit = asCount(maxSupply, 'maxSupply', 1, MAX_NUMBER);
    return Ledger.#empty(await LedgerTerms.create(group, point, limit, readContext(context)));
  }

  /** The ledger of these terms as it began, on which its messages and issues can be replayed. */
  static async fromTerms(terms: Uint8Array): Promise<Ledger> {
    return Ledger.#empty(await LedgerTerms.read(terms));
  }

  static #empty(terms: LedgerTerms): Ledger {
    return new Ledger({ terms, supply: 0n, accounts: new Map(), issues: new Map() });
  }

  /** Opens what `toBytes` gave. */
  static async fromBytes(bytes: Uint8Array, options: CallOptions = {}): Promise<Ledger> {
    checkOptions(options, CALL_OPTIONS);
    const given = isBytes(bytes) ? new Uint8Array(bytes) : bytes;
    return new Ledger(await Activity.run(options, (activity) => openState(given, activity)));
  }

  /** The state after the last call that has settled. */
  toBytes(): Bytes {
    return saveState(this.#state);
  }

  /** The text of `toBytes()`, which holds no secret. */
  toJSON(): string {
    return toText(this.toBytes());
  }

  /** The ledger's terms, which are all that a wallet needs to know of it. They never change. */
  get terms(): Bytes {
    return this.#state.terms.bytes.slice();
  }

  /** All that was issued, which is the sum of all balances. */
  get supply(): bigint {
    return this.#state.supply;
  }

  /** The fingerprints of the accounts' keys, in the order of registration. */
  fingerprints(): string[] {
    return [...this.#state.accounts.keys()];
  }

  /** An account, under its owner's key. */
  account(owner: Owner): Account<Bytes> {
    return this.#view(owner, 'owner');
  }

  /** An account, under the auditor's key. */
  audit(owner: Owner): Account<Bytes> {
    return this.#view(owner, 'auditor');
  }

  /**
   * Makes new money, of a public amount, in an account's pending balance. Who may is up to you. An
   * issue takes effect once: with no `id`, a second of the same amount to the same owner is refused.
   */
  async issue(owner: Owner, amount: Integer, options: IssueOptions = {}): Promise<void> {
    checkOptions(options, ['id']);
    const value = asInteger(amount, 'amount');
    const id = options.id === undefined ? undefined : readIssueId(options.id);
    const state = this.#state;
    const { module, maxSupply } = state.terms;
    await this.#mutex.run(async () => {
      const account = this.#accountOf(owner);
      const record = issueRecord(state.terms, account.owner, value, id);
      const isRepeat = wasIssued(state.issues, record);
      if (isRepeat && id) return;
      if (value < 0n || state.supply + value > maxSupply) {
        const problem = phrase`The ${['amount']} must be from 0 to ${maxSupply - state.supply}, which is what the ledger's maxSupply of ${maxSupply} leaves.`;
        throw new BlindsumError(
          'OUT_OF_RANGE',
          problem,
          'Ledger.create takes one of up to 2^48 - 1.',
        );
      }
      if (isRepeat)
        throw new BlindsumError(
          'WRONG_STATE',
          'This amount was issued to this owner before.',
          phrase`If this is a retry, the first took effect; if it is another issue, give it an ${['id']}.`,
        );
      const [point] = await Activity.run({}, (activity) =>
        module.algebra.timesGenerator([module.algebra.scalars.of(value)], activity),
      );
      const arrivals = account.arrivals.plus(module, plainBalance(module, point));
      state.accounts.set(toHex(account.owner.fingerprint), { ...account, arrivals });
      state.supply += value;
      remember(state.issues, record);
    });
  }

  /** Verifies and applies a registration, a collection or a transfer. */
  async apply(message: Uint8Array, options: CallOptions = {}): Promise<void> {
    await onlyItem(this.applyMany([message], options).then(() => []));
  }

  /** Applies all the messages in order, or none. A failure has the index of the first at fault. */
  async applyMany(messages: Iterable<Uint8Array>, options: CallOptions = {}): Promise<void> {
    await this.#draft(messages, options, (draft) => draft.commit());
  }

  /** Fails as `applyMany` would, and changes nothing. */
  async verifyMany(messages: Iterable<Uint8Array>, options: CallOptions = {}): Promise<void> {
    await this.#draft(messages, options, () => {});
  }

  #draft(
    messages: Iterable<Uint8Array>,
    options: CallOptions,
    finish: (draft: Draft) => void,
  ): Promise<void> {
    const list = asList(messages, 'messages');
    checkOptions(options, CALL_OPTIONS);
    checkCallOptions(options);
    const verify = async (): Promise<void> => {
      const draft = new Draft(this.#state.terms, this.#state.accounts);
      await Activity.run(options, (activity) =>
        inPages(list, { activity, size: PAGE_MESSAGES }, async (page, part) => {
          await draft.enter(page, part);
          return [];
        }),
      );
      finish(draft);
    };
    return this.#mutex.run(verify, options.signal);
  }

  #accountOf(owner: Owner): AccountState {
    const key = typeof owner === 'string' ? undefined : asTwistedKey(owner, 'owner');
    const name = key?.fingerprint ?? asFingerprint(owner as string);
    const account = this.#state.accounts.get(name);
    if (account && (!key || sameBytes(key.components().point, account.owner.point))) return account;
    throw noAccount(name);
  }

  #view(owner: Owner, reader: 'owner' | 'auditor'): Account<Bytes> {
    const { module, auditor } = this.#state.terms;
    const { owner: key, sequence, available, arrivals } = this.#accountOf(owner);
    const [{ fingerprint }, handle] = reader === 'owner' ? [key, 1] : [auditor, 2];
    const ciphertextOf = (balance: Balance): Bytes => {
      const points = pieces(balance, module.algebra.pointBytes);
      return asCiphertext(
        module,
        fingerprint,
        points[0] as Uint8Array,
        points[handle] as Uint8Array,
      );
    };
    const pending = ciphertextOf(arrivals.pending(module));
    return withJson({ sequence, available: ciphertextOf(available), pending });
  }
}
