// The lines of a record (docs/formats/record.md): each is one JSON object, and ends with a line
// feed.
import { decodeText } from '../../core/text.js';
import type { Bytes } from '../../runtime/arguments.js';
import { BlindsumError, type ErrorCode, type Path, phrase } from '../../runtime/errors.js';

/** The fields of each type of line, beside `type`, in the order in which the types come. */
export const LINE_FIELDS = {
  terms: ['id', 'terms'],
  /** The first line of version 1. */
  manifest: ['id', 'manifest'],
  roll: ['members'],
  key: ['id', 'joins', 'deals', 'confirmations'],
  ballot: ['code', 'counts', 'bytes'],
  bid: ['code', 'counts', 'bytes'],
  report: ['code', 'counts', 'bytes'],
  replacement: ['bytes'],
  close: ['count', 'bytes'],
  complaint: ['bytes'],
  share: ['trustee', 'bytes'],
  run: ['offers'],
  turn: ['trustee', 'bytes'],
  result: ['totals', 'result'],
} as const;

/** Failures that say nothing about the record. */
export const UNRELATED_CODES: readonly ErrorCode[] = ['ABORTED', 'UNAVAILABLE', 'OUT_OF_MEMORY'];

export type LineType = keyof typeof LINE_FIELDS;
export type Line<Type extends LineType = LineType> = Type extends LineType
  ? { type: Type } & Record<(typeof LINE_FIELDS)[Type][number], unknown>
  : never;

export const writeLine = (line: Line): string => `${JSON.stringify(line)}\n`;

/** Whether a line has `type`, these fields and no others. */
export function hasFields(line: object, fields: readonly string[]): boolean {
  const given = Object.keys(line);
  return given.length === 1 + fields.length && fields.every((field) => given.includes(field));
}

export function mismatch(field: Path, truth: string): BlindsumError {
  return new BlindsumError('INVALID_RECORD', phrase`Its "${field}" is not ${truth}.`);
}

export const bytesIn = (line: { bytes: unknown }): Bytes =>
  decodeText(line.bytes, 'Its "bytes"', 'INVALID_RECORD');
