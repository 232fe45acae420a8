// The groups into which `encrypt --by` puts rows. Their names travel in the clear.
import { BlindsumError } from '../../runtime/errors.js';
import { folded } from '../csv/header.js';

export const MAX_GROUPS = 100_000;

/** The group of one row. */
export interface Group {
  /** Its name in each column of `--by`. */
  names: string[];
  /** Only in a total: how many rows went into this one. */
  terms?: number | undefined;
}

/** A name without what varies as people type it: letter case, width, spacing and a final full stop. */
export const nameKey = (name: string): string => folded(name.normalize('NFKC')).replace(/\.$/, '');

export const groupKey = (names: readonly string[]): string => names.map(nameKey).join('\n');

let collator: Intl.Collator | undefined;

/** Alphabetical order, with "Ward 2" before "Ward 10". */
export function compareNames(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b) || (a < b ? -1 : Number(a > b));
}

export function tooManyGroups(most: number): BlindsumError {
  const hint = 'Pass --by a column with fewer values.';
  return new BlindsumError('LIMIT_EXCEEDED', `There are more than ${most} groups.`, hint);
}

/** Gives each group the spelling that came first. */
export class GroupNames {
  readonly #spellings = new Map<string, string[]>();

  spell(names: string[]): string[] {
    const key = groupKey(names);
    const known = this.#spellings.get(key);
    if (known) return known;
    if (this.#spellings.size === MAX_GROUPS) throw tooManyGroups(MAX_GROUPS);
    this.#spellings.set(key, names);
    return names;
  }
}
