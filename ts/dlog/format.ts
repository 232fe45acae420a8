// The header of a table, and of a piece of one (docs/formats/tables.md).
import { startsWith } from '../core/bytes.js';
import { groupNamed, groupNumbered } from '../core/groups.js';
import {
  FINGERPRINT_BYTES,
  HEADER_BYTES,
  hasMagic,
  readHeader,
  writeHeader,
} from '../core/header.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { TABLE_HEADER_BYTES, type TablePlan, type TableShape } from './layout.js';
import { planOf } from './plan.js';

const METHODS = { bsgs: 1, kangaroo: 2, piece: 3, compact: 4 } as const;
const METHOD_AT = HEADER_BYTES;
const BITS_AT = 15;
const ENTRIES_AT = 16; // six bytes
const SHARDS_AT = 22;
const WALK_STEPS_AT = 24;
const PIECE_AT = 28;
const CHECKSUM_AT = 32;

export function damagedTable(fault: string): BlindsumError {
  return new BlindsumError('INVALID_TABLE', `The table ${fault}.`, 'Copy or build it again.');
}

/** The header up to its checksum, which covers these bytes too. */
export function writeParameters(shape: TableShape, piece?: number): Bytes {
  const bytes = new Uint8Array(CHECKSUM_AT);
  const view = new DataView(bytes.buffer);
  const group = groupNamed(shape.group).id;
  const fingerprint = new Uint8Array(FINGERPRINT_BYTES);
  bytes.set(writeHeader({ kind: 'table', scheme: 0, group, fingerprint }));
  const method = shape.isCompact ? 'compact' : shape.method;
  bytes[METHOD_AT] = METHODS[piece === undefined ? method : 'piece'];
  bytes[BITS_AT] = shape.bits;
  view.setBigUint64(ENTRIES_AT, BigInt(shape.entries), true);
  bytes[SHARDS_AT] = shape.shards - 1;
  view.setUint32(WALK_STEPS_AT, shape.walkSteps, true);
  view.setUint32(PIECE_AT, piece ?? 0, true);
  return bytes;
}

export function isPiece(bytes: Uint8Array): boolean {
  return hasMagic(bytes) && bytes[METHOD_AT] === METHODS.piece;
}

export interface TableHeader {
  plan: TablePlan;
  /** The piece's number, if this is a piece of the table. */
  piece: number | undefined;
  checksum: Uint8Array;
}

export function readTableHeader(bytes: Uint8Array): TableHeader {
  const group = groupNumbered(readHeader(bytes, 'table').group);
  if (bytes.length < TABLE_HEADER_BYTES) throw damagedTable('ends within its header');
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const piece = isPiece(bytes) ? view.getUint32(PIECE_AT, true) : undefined;
  const plan = planOf({
    group: group.name,
    method: bytes[METHOD_AT] === METHODS.bsgs ? 'bsgs' : 'kangaroo',
    bits: view.getUint8(BITS_AT),
    entries: Number(BigInt.asUintN(48, view.getBigUint64(ENTRIES_AT, true))),
    shards: view.getUint8(SHARDS_AT) + 1,
    walkSteps: view.getUint32(WALK_STEPS_AT, true),
    ...(bytes[METHOD_AT] === METHODS.compact && { isCompact: true }),
  });
  if (!plan || !startsWith(bytes, writeParameters(plan, piece)))
    throw damagedTable('has a damaged header');
  return { plan, piece, checksum: new Uint8Array(bytes.subarray(CHECKSUM_AT, TABLE_HEADER_BYTES)) };
}
