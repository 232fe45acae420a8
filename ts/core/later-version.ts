// Recognises and refuses an object of a later release, for code that compares headers or passes over
// bad ones, and so never gets that refusal from `readHeader`.
import { BlindsumError } from '../runtime/errors.js';
import { FORMAT_VERSION, hasMagic } from './header.js';

export const isOfLaterVersion = (bytes: Uint8Array): boolean =>
  hasMagic(bytes) && (bytes[2] ?? 0) > FORMAT_VERSION;

export const laterVersion = (subject: string): BlindsumError =>
  new BlindsumError(
    'UNSUPPORTED_VERSION',
    `${subject} is of a later release.`,
    'Upgrade blindsum.',
  );
