// A total as bytes. The checksum finds damage. It does not show that anyone checked the reports.
//
//   total   header | survey's id | ciphertexts | each sender after its length in one byte | checksum
import { headerOf } from '../board/submission.js';
import { ByteReader } from '../core/byte-reader.js';
import { concatenateAll, sameBytes } from '../core/bytes.js';
import { HEADER_BYTES, readHeader } from '../core/header.js';
import { Transcript } from '../proofs/transcript.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { ReportSpec } from './report.js';
import { decodeSender } from './sender.js';

const HASH_BYTES = 32;
const PIECE_BYTES = 2 ** 20;
const SENDERS_AT_ONCE = 4096;

export const damagedTotal = (): BlindsumError =>
  new BlindsumError('INVALID_MESSAGE', 'The saved total is damaged.', 'Restore it from a copy.');

export const otherSurvey = (): BlindsumError =>
  new BlindsumError('KEY_MISMATCH', 'The total is of another survey.', 'Check its key and fields.');

/** A chain over pieces, so that a long list of senders is never copied whole into a module. */
function checksumOf({ algebra }: ReportSpec, bytes: Uint8Array): Uint8Array {
  let hash = new Uint8Array();
  for (let at = 0; at < bytes.length; at += PIECE_BYTES)
    hash = Transcript.hash(algebra, 'survey/total', [hash, bytes.subarray(at, at + PIECE_BYTES)]);
  return hash;
}

export function writeTotal(spec: ReportSpec, ciphertexts: Uint8Array, senders: Set<string>): Bytes {
  const encoder = new TextEncoder();
  const parts = [headerOf(spec.algebra, 'survey total', spec.id), spec.id, ciphertexts];
  const page: ArrayLike<number>[] = [];
  for (const sender of senders) {
    const bytes = encoder.encode(sender);
    if (page.push([bytes.length], bytes) === 2 * SENDERS_AT_ONCE)
      parts.push(concatenateAll(page.splice(0)));
  }
  const whole = concatenateAll([...parts, ...page, new Uint8Array(HASH_BYTES)]);
  whole.set(checksumOf(spec, whole.subarray(0, -HASH_BYTES)), whole.length - HASH_BYTES);
  return whole;
}

export function readTotal(
  spec: ReportSpec,
  bytes: Uint8Array,
  ciphertextBytes: number,
): { ciphertexts: Bytes; senders: Set<string> } {
  readHeader(bytes, 'survey total');
  const body = bytes.subarray(0, -HASH_BYTES);
  const reader = new ByteReader(body, damagedTotal);
  reader.take(HEADER_BYTES);
  if (!sameBytes(reader.take(HASH_BYTES), spec.id)) throw otherSurvey();
  if (!sameBytes(checksumOf(spec, body), bytes.subarray(-HASH_BYTES))) throw damagedTotal();
  const ciphertexts = new Uint8Array(reader.take(ciphertextBytes));
  const senders = new Set<string>();
  while (reader.remaining > 0) {
    const { size } = senders;
    if (senders.add(decodeSender(reader.take(reader.uint(1)))).size === size) throw damagedTotal();
  }
  return { ciphertexts, senders };
}
