// From a chain's raw ciphertext to its amount, for every chain.
import type { Solver } from '../core/search.js';
import { type Cancellable, checkCallOptions } from '../runtime/activity.js';
import { asInteger, checkOptions, type Integer } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import type { ElGamalSecretKey } from '../schemes/elgamal/secret-key.js';

/** The options that `readBalance` has for every chain. */
export interface TableOptions extends Cancellable {
  /** The table to search. Default: the ready table of 48 bits, which is loaded on first need. */
  table?: Solver | undefined;
}

/** The option of a chain whose balance may be too large for a table. */
export interface NearOption {
  /**
   * The last known balance. The search starts there, and so also finds a balance past 48 bits that
   * has changed by less than 2^48. A wrong guess costs time, and never gives a wrong balance.
   */
  near?: Integer | undefined;
}

export const MAX_U64 = 2n ** 64n - 1n;

export function checkBalanceOptions<T extends TableOptions>(
  options: T,
  ...others: (keyof T)[]
): void {
  checkOptions(options, ['table', 'signal', ...others]);
  checkCallOptions(options);
}

/** The caller's `near` as a list of guesses, which is empty if there is none. */
export function readNear({ near }: NearOption): bigint[] {
  if (near === undefined) return [];
  const guess = asInteger(near, 'near');
  if (guess >= 0n && guess <= MAX_U64) return [guess];
  throw invalid(phrase`${['near']} must be from 0 to 2^64 - 1.`, 'Pass the last known balance.');
}

/** A caller's options, and the way to the curve's ready table. */
export interface Search extends TableOptions {
  loadTable(options: Cancellable): Promise<Solver>;
}

export interface Amount {
  /** The ciphertext, as the chain stores it. */
  raw: Uint8Array;
  /** Values around which to search, before the search around zero. */
  guesses?: readonly bigint[];
  /** Whether the amount may be negative. */
  signed?: boolean;
  /** What to do if the amount is not found. */
  hint: string;
}

/** Searches around each guess by subtracting it first, so a guess may lie past the table's range. */
export async function findAmountVartime(
  secretKey: ElGamalSecretKey,
  { raw, guesses = [], signed = false, hint }: Amount,
  { table: given, signal, loadTable }: Search,
): Promise<bigint> {
  const { publicKey } = secretKey;
  const ciphertext = publicKey.fromRaw(raw);
  const starts = Array.from(new Set([...guesses, 0n]), (guess) => ({
    guess,
    rest: guess === 0n ? ciphertext : publicKey.addPlain(ciphertext, -guess),
  }));
  const exact = starts.find(({ rest }) => secretKey.isZero(rest));
  if (exact) return exact.guess;

  const table = given ?? (await loadTable({ signal }));
  for (const { guess, rest } of starts) {
    try {
      const min = signed ? undefined : -guess;
      return guess + (await secretKey.decrypt(rest, { table, signal, min }));
    } catch (error) {
      if (!(error instanceof BlindsumError && error.code === 'OUT_OF_RANGE')) throw error;
    }
  }
  throw new BlindsumError('OUT_OF_RANGE', "The balance is not within the table's reach.", hint);
}

/** Gives `use` the key that `open` makes of a secret's bytes, and then wipes both. */
export async function withKey<T>(
  scalar: Uint8Array,
  open: (scalar: Uint8Array) => Promise<ElGamalSecretKey>,
  use: (secretKey: ElGamalSecretKey) => Promise<T>,
): Promise<T> {
  const secretKey = await open(scalar).finally(() => scalar.fill(0));
  try {
    return await use(secretKey);
  } finally {
    secretKey.dispose();
  }
}
