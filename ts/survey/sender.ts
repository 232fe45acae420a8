// A sender's name: any text of up to 255 bytes, which a report holds in the clear.
import { asText } from '../board/fields.js';
import { asCount } from '../runtime/arguments.js';
import { phrase } from '../runtime/errors.js';
import { invalidReport, MAX_SENDER_BYTES } from './report.js';

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function encodeSender(sender: unknown): Uint8Array {
  const bytes = encoder.encode(asText(sender, 'sender'));
  asCount(bytes.length, phrase`The length of ${['sender']}, in bytes,`, 1, MAX_SENDER_BYTES);
  return bytes;
}

export function decodeSender(bytes: Uint8Array): string {
  try {
    return decoder.decode(new Uint8Array(bytes)); // browsers decode no shared memory
  } catch {
    throw invalidReport("The report's sender is not UTF-8.", 'Make a new one.');
  }
}
