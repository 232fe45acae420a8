// The fields of the protocols' messages: public numbers, flags and ciphertexts.
import type { BasePublicKey } from '../core/base-public-key.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError, reindex } from '../runtime/errors.js';
import { type AnyResidueSecretKey, ResidueSecretKey } from '../schemes/residue/secret-key.js';
import { anyZero, type Batches } from '../two-party/batches.js';
import type { StepContext } from '../two-party/formulas.js';
import { type Ciphertext, groupsOf } from '../two-party/lists.js';
import { invalidMessage } from '../two-party/message.js';
import type { SecretKeyOf } from './keys.js';

export type Fields = readonly Uint8Array[];

const MAX_DIGITS = 400;

export const textField = (value: string | number | bigint): Bytes =>
  new TextEncoder().encode(String(value));

/** A decimal number from `min` to `max`. */
export function numberIn(field: Uint8Array | undefined, min: number, max: number | bigint): bigint {
  const text = field && field.length <= MAX_DIGITS ? String.fromCharCode(...field) : '';
  if (/^(0|[1-9]\d*)$/.test(text) && BigInt(text) >= min && BigInt(text) <= max)
    return BigInt(text);
  throw invalidMessage('has a number that is missing or out of range');
}

/** `count` bytes, each 0 or 1. */
export function flagsIn(field: Uint8Array | undefined, count: number): Uint8Array {
  if (field?.length === count && field.every((flag) => flag <= 1)) return field;
  throw invalidMessage(`does not have ${count} bits`);
}

/** Awaits a check of the other party's ciphertexts, and blames its message for any fault. */
async function blamed<T>(checking: Promise<T>): Promise<T> {
  try {
    return await checking;
  } catch (cause) {
    if (!(cause instanceof BlindsumError)) throw cause;
    if (cause.code === 'INVALID_CIPHERTEXT' || cause.code === 'UNSUPPORTED_VERSION')
      throw invalidMessage('has a damaged ciphertext', cause);
    throw reindex(cause, () => undefined);
  }
}

function inGroups<T>(items: readonly T[], size: number): T[][] {
  if (items.length % size === 0) return groupsOf(items, size);
  throw invalidMessage('has a ciphertext too many or too few');
}

/** Checks every ciphertext, so that a failure does not show which of them a secret picks. */
export function ciphertextsIn(batch: Batches, fields: Fields): Promise<Ciphertext[]> {
  return blamed(batch.checked(fields));
}

/** Gives 1 for each group of `size` ciphertexts that has a zero, and otherwise 0. */
export function zerosIn(
  key: SecretKeyOf<BasePublicKey>,
  fields: Fields,
  size: number,
  activity: Activity,
): Promise<Bytes> {
  return blamed(anyZero(key, inGroups(fields, size), activity));
}

/** The plaintexts in groups of `size`, as bytes that are wiped with `secrets`. */
export async function valuesIn(
  key: SecretKeyOf<BasePublicKey>,
  fields: Fields,
  size: number,
  { secrets, activity }: StepContext,
): Promise<Uint8Array[][]> {
  const all = inGroups(fields, size).flat();
  const opening = ResidueSecretKey.residues(key as AnyResidueSecretKey, all, secrets, activity);
  return groupsOf(await blamed(opening), size);
}
