// A threshold key as bytes: the threshold, the context, every party's identity, and their messages.

import { joined } from '../core/bytes.js';
import { framed } from '../core/framing.js';
import { readHeader, writeHeader } from '../core/header.js';
import { BlindsumError } from '../runtime/errors.js';
import type { Committee, Member } from './committee.js';

export function writeThresholdKey(
  { threshold, context }: Committee,
  publicKey: { toBytes(): Uint8Array },
  parties: readonly Member[],
  messages: readonly { bytes: Uint8Array }[],
): Uint8Array {
  const fields = [
    Uint8Array.of(threshold),
    context,
    ...parties.map(({ identity }) => identity),
    ...messages.map(({ bytes }) => bytes),
  ];
  const header = writeHeader({ ...readHeader(publicKey.toBytes()), kind: 'threshold key' });
  return joined([header, framed(fields)]);
}

export function damagedKey({ name }: { name: string }): BlindsumError {
  const problem = `The threshold key is cut or damaged, or of another scheme than ${name}.`;
  return new BlindsumError('INVALID_KEY', problem, 'Get it again.');
}
