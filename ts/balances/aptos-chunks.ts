// The forms in which Aptos gives a balance, each read into its chunks' raw ciphertexts.
import { concatenate, pieces } from '../core/bytes.js';
import { isBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { type BytesOrHex, readBytes } from './inputs.js';

/** A point as a view function gives it. */
export interface MovePoint {
  /** The point's 32 bytes. */
  data: BytesOrHex;
}

/** A `CompressedBalance`, as `get_available_balance` and `get_pending_balance` give it. */
export interface CompressedBalance {
  /** Each chunk's commitment. */
  P: readonly MovePoint[];
  /** Each chunk's handle for the owner. */
  R: readonly MovePoint[];
  /** Each chunk's handle for the auditor, if there is one. */
  R_aud?: readonly MovePoint[];
}

/** A balance as the earlier, experimental module gives it. */
export interface ChunkedBalance {
  /** Each chunk's commitment, on the left, and handle. */
  chunks: readonly Record<'left' | 'right', MovePoint>[];
}

/** A view function's result or its one item; or each chunk's commitment and handle, end to end. */
export type EncryptedBalance =
  CompressedBalance | ChunkedBalance | readonly (CompressedBalance | ChunkedBalance)[] | BytesOrHex;

const POINT_BYTES = 32;
/** A pending balance has 4 chunks, and an available one 8. */
const CHUNK_COUNTS = [4, 8];
const NAME = 'The encrypted balance';
const CODE = 'INVALID_CIPHERTEXT';

const field = (value: unknown, name: string): unknown => Reflect.get(Object(value), name);

function listOf(value: unknown, name: string): unknown[] {
  const list = field(value, name);
  if (!Array.isArray(list)) throw wrongType(`${NAME}'s ${name}`, 'an array', list, CODE);
  if (CHUNK_COUNTS.includes(list.length)) return Array.from(list);
  const problem = `${NAME} has ${list.length} items in ${name} instead of ${CHUNK_COUNTS.join(' or ')}.`;
  throw new BlindsumError(CODE, problem, 'Pass all that the view function gave.');
}

function rawChunk(...points: unknown[]): Uint8Array {
  const read = (point: unknown): Uint8Array =>
    readBytes(field(point, 'data'), "A chunk's point", [POINT_BYTES], CODE);
  return concatenate(...points.map(read));
}

/** The chunks, lowest first, with the owner's handles or the auditor's. */
export function readChunks(source: unknown, isAuditor: boolean): Uint8Array[] {
  const balance: unknown = Array.isArray(source) && source.length === 1 ? source[0] : source;
  if (isAuditor && !field(field(balance, 'R_aud'), 'length')) {
    const hint = 'Only an available balance has them, once its owner has used it under an auditor.';
    throw new BlindsumError(CODE, `${NAME} has no handles for an auditor.`, hint);
  }
  if (typeof balance === 'string' || isBytes(balance)) {
    const lengths = CHUNK_COUNTS.map((count) => count * 2 * POINT_BYTES);
    return pieces(readBytes(balance, NAME, lengths, CODE), 2 * POINT_BYTES);
  }
  if (field(balance, 'chunks'))
    return listOf(balance, 'chunks').map((pair) =>
      rawChunk(field(pair, 'left'), field(pair, 'right')),
    );
  if (!field(balance, 'P'))
    throw wrongType(NAME, "a view function's result, or bytes", source, CODE);

  const [commitments, handles] = [listOf(balance, 'P'), listOf(balance, isAuditor ? 'R_aud' : 'R')];
  if (commitments.length === handles.length)
    return commitments.map((commitment, place) => rawChunk(commitment, handles[place]));
  const problem = `${NAME} has ${commitments.length} commitments but ${handles.length} handles.`;
  throw new BlindsumError(CODE, problem, 'Pass the lists of one balance.');
}
