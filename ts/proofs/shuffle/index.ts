// The verifiable shuffle as callers see it: rows of whole ciphertexts, and a proof with a header.
import { backendOf } from '../../core/base-public-key.js';
import { concatenate, pieces } from '../../core/bytes.js';
import { formByte } from '../../core/ciphertext.js';
import { COMPACT } from '../../core/groups.js';
import type { OfScheme, PublicKey } from '../../core/public-key.js';
import type { Rows } from '../../group/ciphertext-rows.js';
import { JOINT_GROUP } from '../../group/joint-module.js';
import { PrimeOrderGroup } from '../../group/prime-order-group.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import {
  asArray,
  asBytes,
  type Bytes,
  checkOptions,
  isBytes,
  wrongType,
} from '../../runtime/arguments.js';
import { copied } from '../../runtime/engine.js';
import { BlindsumError, invalid, phrase } from '../../runtime/errors.js';
import { inPages } from '../../runtime/pages.js';
import { yieldIfDue } from '../../runtime/scheduler.js';
import { type Context, readProofContext, refuseEmptyContext } from '../context.js';
import { damagedProof, falseProof } from '../errors.js';
import { proofBody, proofHeader } from '../header.js';
import { asPublicKey } from '../statement.js';
import { checkShuffleLimits, POINT_BYTES, type RawShuffle, type Shape } from './layout.js';
import { proveRawShuffle } from './prover.js';
import { verifyRawShuffle } from './verifier.js';

/** Rows of ciphertexts to shuffle. */
export interface ShuffleInput {
  /** An ElGamal key on secp256k1, which is the default group. */
  publicKey: PublicKey & OfScheme<'elgamal'>;
  /** One or more rows of equally many ciphertexts: up to 64 in a row, and 2^21 in all. */
  rows: Iterable<Iterable<Uint8Array>>;
  /** A proof holds for this context alone, so name the event and the mixer. `null` stands for none. */
  context: Context | null;
}

/** `shuffled` holds the plaintexts of `rows`, with the rows in some order and each kept whole. */
export interface ShuffleStatement extends ShuffleInput {
  /** The rows that `shuffle` gave. */
  shuffled: Iterable<Iterable<Uint8Array>>;
}

/** What `shuffle` gives. */
export interface Shuffled {
  /** The rows in their new order, as fresh ciphertexts in the compact form. */
  shuffled: Bytes[][];
  /** The proof, which has 163 bytes for each row. */
  proof: Bytes;
}

const CIPHERTEXT_BYTES = 2 * POINT_BYTES;
const PAGE_CIPHERTEXTS = 1024;

/** A copy of a caller's rows, as pages of the C core's slots. Only their envelopes are checked. */
interface CopiedRows extends Shape {
  name: string;
  pages: Uint8Array[];
}

function readKey(publicKey: unknown): PublicKey {
  const key = asPublicKey(publicKey);
  const { group } = key.components() as { group?: string };
  if (key.scheme === 'elgamal' && group === JOINT_GROUP) return key;
  const kind = key.scheme === 'elgamal' ? `elgamal on ${group}` : key.scheme;
  throw invalid(`There is no shuffle for ${kind}.`, `Use a key of elgamal on ${JOINT_GROUP}.`);
}

/** Turns an error's position among all ciphertexts into a path, such as `rows[3][1]`. */
function withPath(error: unknown, { name, width }: { name: string; width: number }): unknown {
  if (!(error instanceof BlindsumError) || error.index === undefined) return error;
  const path = [name, Math.floor(error.index / width), error.index % width];
  return error.with({ place: phrase`${path}`, path, index: undefined });
}

function copyRows(key: PublicKey, rows: ShuffleInput['rows'], name: string): CopiedRows {
  const list = asArray(rows, name);
  if (list.length === 0) throw invalid(phrase`${[name]} must not be empty.`);
  const ciphertexts: Uint8Array[] = [];
  let width = 0;
  for (const [index, given] of list.entries()) {
    if (isBytes(given)) throw wrongType([name, index], 'an array of ciphertexts', given);
    const row = asArray(given, [name, index]);
    if (index === 0) {
      width = row.length;
      if (width === 0) throw invalid(phrase`${[name, 0]} must not be empty.`);
      checkShuffleLimits({ count: list.length, width });
    } else if (row.length !== width) {
      const problem = phrase`${[name, index]} has ${row.length} ciphertexts, but the first row has ${width}.`;
      throw invalid(problem, 'Pad short rows with ciphertexts of 0.');
    }
    ciphertexts.push(...row);
  }
  try {
    const pages = backendOf(key).codec.toPages(ciphertexts, PAGE_CIPHERTEXTS);
    return { name, count: list.length, width, pages };
  } catch (error) {
    throw withPath(error, { name, width });
  }
}

/** Gives each page's slots to `take` in the compact form. An invalid point is named by its path. */
async function compress(
  key: PublicKey,
  rows: CopiedRows,
  activity: Activity,
  take: (slots: Uint8Array, page: number) => void,
): Promise<void> {
  const backend = backendOf(key);
  const places = new Array(rows.count * rows.width);
  const paging = { activity, share: 0, size: PAGE_CIPHERTEXTS };
  await inPages(places, paging, async ({ length: count }, part, start) => {
    const page = start / PAGE_CIPHERTEXTS;
    const job = backend.job('recode', [rows.pages[page], formByte(COMPACT)]);
    const output = count * backend.codec.slotBytes;
    take(await backend.engine.run({ ...job, count, output, read: copied }, part), page);
    return [];
  }).catch((error) => {
    throw withPath(error, rows);
  });
}

/** Throws at the first ciphertext with an invalid point, if there is one. */
const validate = (key: PublicKey, rows: CopiedRows, activity: Activity): Promise<void> =>
  compress(key, rows, activity, () => {});

/**
 * The rows in the raw form. Compact ones are not validated here: that takes a square root for each
 * point, and the prover and the verifier do it anyway.
 */
async function rawRows(key: PublicKey, rows: CopiedRows, activity: Activity): Promise<Rows> {
  const { slotBytes } = backendOf(key).codec;
  const bytes = new Uint8Array(rows.count * rows.width * CIPHERTEXT_BYTES);
  const take = (slots: Uint8Array, page: number): void => {
    let to = page * PAGE_CIPHERTEXTS * CIPHERTEXT_BYTES;
    for (let at = 1; at < slots.length; at += slotBytes, to += CIPHERTEXT_BYTES)
      bytes.set(slots.subarray(at, at + CIPHERTEXT_BYTES), to);
  };
  const isCompact = (slots: Uint8Array): boolean => {
    for (let at = 0; at < slots.length; at += slotBytes) if (slots[at] !== COMPACT) return false;
    return true;
  };
  if (rows.pages.every(isCompact)) {
    for (const [page, slots] of rows.pages.entries()) {
      take(slots, page);
      await yieldIfDue();
    }
  } else {
    await compress(key, rows, activity, take);
  }
  return { width: rows.width, bytes };
}

async function wrappedRows(key: PublicKey, { width, bytes }: Rows): Promise<Bytes[][]> {
  const { codec } = backendOf(key);
  const rows: Bytes[][] = [];
  for (let at = 0; at < bytes.length; at += width * CIPHERTEXT_BYTES) {
    const raws = pieces(bytes.subarray(at, at + width * CIPHERTEXT_BYTES), CIPHERTEXT_BYTES);
    if (rows.push(raws.map((raw) => codec.wrap(raw))) % 64 === 0) await yieldIfDue();
  }
  return rows;
}

/** Checks and copies what a prover and a verifier both give, before anything is awaited. */
function readInput<Input extends ShuffleInput>(input: Input, ...more: (keyof Input)[]) {
  if (typeof input !== 'object' || input === null) throw wrongType('A shuffle', 'an object', input);
  checkOptions(input, ['publicKey', 'rows', 'context', ...more]);
  const key = readKey(input.publicKey);
  const context = readProofContext(input.context);
  const rows = copyRows(key, input.rows, 'rows');
  const toRaw = async (activity: Activity): Promise<RawShuffle> => {
    const algebra = await PrimeOrderGroup.under(key);
    return {
      algebra,
      key: algebra.pointOf(key),
      context,
      rows: await rawRows(key, rows, activity),
    };
  };
  return { key, rows, toRaw };
}

/**
 * Re-encrypts rows of ciphertexts and puts them in a secret, uniformly random order. It proves that
 * in zero knowledge, by the method of Terelius and Wikström, and needs no secret key.
 *
 * @example
 * ```js
 * import { generateKeys } from 'blindsum/elgamal';
 * import { shuffle, verifyShuffle } from 'blindsum/proofs';
 *
 * const { publicKey } = await generateKeys();
 * const rows = [1, 2, 3].map((answer) => [publicKey.encrypt(answer)]);
 * const input = { publicKey, rows, context: 'poll 7, mixer 1' };
 * const { shuffled, proof } = await shuffle(input);
 * await verifyShuffle({ ...input, shuffled }, proof);
 * console.log(shuffled.length); // 3
 * ```
 */
export async function shuffle(input: ShuffleInput, options: CallOptions = {}): Promise<Shuffled> {
  checkOptions(options, CALL_OPTIONS);
  const { key, rows, toRaw } = readInput(input);
  refuseEmptyContext(input.context);
  return Activity.run(options, async (activity) => {
    const raw = await toRaw(activity);
    const message = await proveRawShuffle(raw, { activity, share: 1 }).catch(async (error) => {
      if (error?.code === 'INVALID_CIPHERTEXT') await validate(key, rows, activity);
      throw error;
    });
    const { width, bytes } = raw.rows;
    return {
      shuffled: await wrappedRows(key, { width, bytes: message.subarray(0, bytes.length) }),
      proof: concatenate(proofHeader(key, 'shuffle'), message.subarray(bytes.length)),
    };
  });
}

/** Resolves if a shuffle's proof holds, and otherwise rejects: with `INVALID_PROOF`, if it does not. */
export async function verifyShuffle(
  statement: ShuffleStatement,
  proof: Uint8Array,
  options: CallOptions = {},
): Promise<void> {
  checkOptions(options, CALL_OPTIONS);
  const { key, rows, toRaw } = readInput(statement, 'shuffled');
  const shuffled = copyRows(key, statement.shuffled, 'shuffled');
  if (shuffled.count !== rows.count || shuffled.width !== rows.width) {
    const problem = phrase`${['rows']} has ${rows.count} rows of ${rows.width}, but ${['shuffled']} has ${shuffled.count} of ${shuffled.width}.`;
    throw new BlindsumError(
      'INVALID_PROOF',
      problem,
      'A shuffle keeps every row whole: refuse it.',
    );
  }
  const body = new Uint8Array(
    proofBody(asBytes(proof, 'A proof', 'INVALID_PROOF'), key, 'shuffle'),
  );
  await Activity.run(options, async (activity) => {
    const raw = await toRaw(activity);
    const { bytes } = await rawRows(key, shuffled, activity);
    const verdict = await verifyRawShuffle(raw, bytes, body, { activity, share: 1 });
    if (verdict === 'holds') return;
    if (verdict === 'false') throw falseProof();
    for (const list of [rows, shuffled]) await validate(key, list, activity);
    throw damagedProof();
  });
}
