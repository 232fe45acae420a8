// A key's operations on whole lists, a page at a time and on threads.
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Engine } from '../runtime/engine.js';
import { inPages, pageItems } from '../runtime/pages.js';
import type { KeyCall } from './base-public-key.js';
import type { CiphertextCodec } from './ciphertext.js';

/**
 * Computes `count` ciphertexts. `jobFor` gives the job for the items from `start` up to `end`, which
 * are a page of `pageItems`.
 */
export function computeInPages(
  { engine, codec }: { engine: Engine; codec: CiphertextCodec },
  count: number,
  progress: { activity: Activity; share?: number },
  jobFor: (start: number, end: number) => KeyCall,
): Promise<Bytes[]> {
  const pages = { ...progress, size: pageItems(codec.slotBytes) };
  return inPages(new Array(count), pages, ({ length }, part, start) => {
    const call = { count: length, output: length * codec.slotBytes, read: codec.fromSlots };
    return engine.run({ ...jobFor(start, start + length), ...call }, part);
  });
}
