import { type Modularity, readModular } from '../core/plaintexts.js';
import { CALL_OPTIONS, type CallOptions, checkCallOptions } from '../runtime/activity.js';
import { asFlag, checkOptions } from '../runtime/arguments.js';

/** What every importer of keys takes. */
export interface ImportOptions extends CallOptions {
  /** Allows a key that is weaker than 112 bits. */
  insecure?: boolean | undefined;
}

/** What the importers of keys that encrypt take. */
export interface KeyImportOptions extends ImportOptions, Modularity {}

/** Checks an importer's options, and gives `insecure`. */
export function readImportOptions(options: KeyImportOptions, ...more: 'modular'[]): boolean {
  checkOptions(options, ['insecure', ...more, ...CALL_OPTIONS]);
  readModular(options);
  checkCallOptions(options);
  return asFlag(options.insecure ?? false, 'insecure');
}
