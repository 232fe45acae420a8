import { concatenate } from '../core/bytes.js';
import type { Solver } from '../core/search.js';
import { wipeAll } from '../core/secret-holder.js';
import type { Scalar } from '../group/scalars.js';
import { secretScalarOf } from '../proofs/elgamal/keys.js';
import { proveRelation } from '../proofs/sigma/prover.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import {
  asCount,
  asInteger,
  type Bytes,
  checkOptions,
  type Integer,
  wrongType,
} from '../runtime/arguments.js';
import { BlindsumError, phrase } from '../runtime/errors.js';
import type { ElGamalPublicKey } from '../schemes/elgamal/keys.js';
import type { ElGamalSecretKey } from '../schemes/elgamal/secret-key.js';
import { asTwistedKey } from '../schemes/twisted-elgamal/variant.js';
import { checkSecretKey, decryptAmount } from './amounts.js';
import type { Account } from './balances.js';
import { MAX_NUMBER, numberBytes } from './format.js';
import { proveTransfer } from './prover.js';
import { type AccountKey, LedgerTerms } from './terms.js';

/** The options of `wallet.transfer`. */
export interface TransferOptions extends CallOptions {
  /** The sender's account, from `ledger.account`. */
  account: Pick<Account, 'sequence' | 'available'>;
  /** The receiver's key. */
  to: ElGamalPublicKey;
  /** What to pay, which is at most the available balance. */
  amount: Integer;
  /** The available balance, if the sender knows it. It is checked, with no search. */
  balance?: Integer | undefined;
  /** The table that finds the balance if it is not given. Default: built-in tables. */
  table?: Solver | undefined;
}

function sequenceOf(account: Pick<Account, 'sequence'>): Bytes {
  if (typeof account !== 'object' || account === null)
    throw wrongType('account', 'what ledger.account gave', account);
  return numberBytes(asCount(account.sequence, ['account', 'sequence'], 0, MAX_NUMBER));
}

/**
 * Writes one key's messages to one ledger. It keeps no state, and no copy of the key.
 *
 * @example
 * const wallet = await Wallet.open(ledger.terms, secretKey);
 * await ledger.apply(await wallet.register());
 */
export class Wallet {
  /** The key of its account. */
  readonly publicKey: ElGamalPublicKey;
  readonly #secretKey: ElGamalSecretKey;
  readonly #terms: LedgerTerms;
  readonly #owner: AccountKey;

  private constructor(terms: LedgerTerms, secretKey: ElGamalSecretKey) {
    this.publicKey = asTwistedKey(secretKey.publicKey, 'secretKey', terms.group);
    this.#secretKey = secretKey;
    this.#terms = terms;
    this.#owner = terms.accountKey(this.publicKey.components().point);
  }

  /** Opens a wallet. Get the terms from a trusted source: their auditor reads every amount. */
  static async open(terms: Uint8Array, secretKey: ElGamalSecretKey): Promise<Wallet> {
    checkSecretKey(secretKey);
    return new Wallet(await LedgerTerms.read(terms), secretKey);
  }

  /** Asks for an account, and proves that its key is the asker's. */
  async register(options: CallOptions = {}): Promise<Bytes> {
    return this.#signed('registration', [this.#owner.point], options);
  }

  /**
   * Moves `account.pending` into the available balance. What arrives in the meantime stays pending,
   * so a transfer can be made from their sum at once. Given only a `sequence`, it moves all that is
   * pending when the ledger applies it.
   */
  async collect(
    account: Pick<Account, 'sequence'> & Partial<Account>,
    options: CallOptions = {},
  ): Promise<Bytes> {
    const fields = [this.#owner.fingerprint, sequenceOf(account)];
    if (account.pending === undefined) return this.#signed('collection', fields, options);
    const seen = this.publicKey.toRaw(account.pending);
    return this.#signed('exact-collection', [...fields, seen], options);
  }

  /** Pays from the available balance. */
  async transfer(options: TransferOptions): Promise<Bytes> {
    checkOptions(options, ['account', 'to', 'amount', 'balance', 'table', ...CALL_OPTIONS]);
    const terms = this.#terms;
    const { algebra, blinding } = terms.module;
    const sequence = sequenceOf(options.account);
    const available = this.publicKey.compress(options.account.available);
    const { point } = asTwistedKey(options.to, 'to', terms.group).components();
    const receiver = terms.accountKey(point);
    const amount = asInteger(options.amount, 'amount');
    if (amount < 0n) {
      const problem = phrase`The ${['amount']} is negative.`;
      throw new BlindsumError('OUT_OF_RANGE', problem, 'Pay 0 or more.');
    }

    return this.#withKey(options, async (key, activity) => {
      const rest = (await this.#balanceOf(available, options)) - amount;
      if (rest < 0n) {
        const problem = phrase`The ${['amount']} is more than the available balance.`;
        const hint = 'Pay less, or first collect what is pending.';
        throw new BlindsumError('OUT_OF_RANGE', problem, hint);
      }
      const head = concatenate(
        terms.head('transfer'),
        this.#owner.fingerprint,
        sequence,
        receiver.fingerprint,
      );
      const keys = [this.#owner.point, receiver.point, terms.auditor.point];
      const [r, restR] = algebra.scalars.random(2) as [Scalar, Scalar];
      const secrets = {
        amount: [algebra.scalars.of(amount), r],
        rest: [algebra.scalars.of(rest), restR],
        key,
      } as const;
      try {
        const [commitment, restCommitment] = (await algebra.timesKey(
          blinding,
          [r, restR],
          activity,
          [amount, rest],
        )) as [Uint8Array, Uint8Array];
        const handles = await algebra.times(keys, [r, r, r], activity);
        const points = concatenate(commitment, ...handles, restCommitment);
        const statement = concatenate(
          terms.hash('transfer', head),
          ...keys,
          this.publicKey.toRaw(available),
          points,
        );
        return concatenate(
          head,
          points,
          await proveTransfer(terms.module, statement, secrets, activity),
        );
      } finally {
        wipeAll([...secrets.amount, ...secrets.rest]);
      }
    });
  }

  async #balanceOf(
    available: Uint8Array,
    { balance, table, signal }: TransferOptions,
  ): Promise<bigint> {
    const max = this.#terms.maxSupply;
    if (balance === undefined)
      return decryptAmount(this.#terms, this.#secretKey, available, { table, signal });
    const known = asInteger(balance, 'balance');
    if (
      known >= 0n &&
      known <= max &&
      this.#secretKey.isZero(this.publicKey.addPlain(available, -known))
    )
      return known;
    const hint = phrase`Leave out what is pending, or omit ${['balance']} to have it decrypted.`;
    const problem = phrase`The available ${['balance']} is not the one given.`;
    throw new BlindsumError('OUT_OF_RANGE', problem, hint);
  }

  #signed(
    type: 'registration' | 'collection' | 'exact-collection',
    fields: Uint8Array[],
    options: CallOptions,
  ): Promise<Bytes> {
    checkOptions(options, CALL_OPTIONS);
    const terms = this.#terms;
    const head = concatenate(terms.head(type), ...fields);
    const statement = [terms.hash(type, head), this.#owner.point];
    return this.#withKey(options, async (key, activity) => {
      const witnesses = [{ witnesses: [key] }];
      return concatenate(
        head,
        await proveRelation(terms.module.ownership, statement, witnesses, activity, 1),
      );
    });
  }

  #withKey(
    options: CallOptions,
    write: (key: Scalar, activity: Activity) => Promise<Bytes>,
  ): Promise<Bytes> {
    return Activity.run(options, (activity) => {
      const key = secretScalarOf(this.#terms.module.algebra, this.#secretKey);
      return write(key, activity).finally(() => key.fill(0));
    });
  }
}
