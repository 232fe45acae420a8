import { CALL_OPTIONS, type CallOptions, checkCallOptions } from '../runtime/activity.js';
import { asChoice, checkOptions } from '../runtime/arguments.js';

/** What every importer of keys takes. */
export interface ImportOptions extends CallOptions {
  /** Allows a key that is weaker than 112 bits. */
  insecure?: boolean | undefined;
}

/** Checks them, and gives `insecure`. */
export function readImportOptions(options: ImportOptions): boolean {
  checkOptions(options, ['insecure', ...CALL_OPTIONS]);
  checkCallOptions(options);
  return asChoice(options.insecure ?? false, 'insecure', [true, false]);
}
