// From the names on the command line to what runs.
import {
  ALL_OPERATIONS,
  COUNTERPARTS,
  type Operation,
  RUNTIMES,
  type Runtime,
  type Selection,
} from './selection.js';
import { VARIANTS } from './variants.js';

/** The section that `--scheme` and `--operation` narrow, and the only one for both runtimes. */
export const EVERY_SCHEME = 'schemes';
const IN_CHROMIUM = ['npm-peers', 'slow-devices', 'download'];

export const LABELS = VARIANTS.map(({ label }) => label);
export const OPERATION_NAMES = [...ALL_OPERATIONS, ...Object.keys(COUNTERPARTS)];

export interface Filters {
  scheme?: string[];
  operation?: string[];
  runtime?: Runtime;
}

export function checkNames(kind: string, given: string[], known: string[]): void {
  const stranger = given.find((name) => !known.includes(name));
  if (stranger !== undefined)
    throw new Error(`There is no ${kind} "${stranger}". The ${kind}s are ${known.join(', ')}.`);
}

export function select({
  scheme = LABELS,
  operation = ALL_OPERATIONS,
  runtime,
}: Filters): Selection {
  checkNames('scheme', scheme, LABELS);
  checkNames('operation', operation, OPERATION_NAMES);
  const columns = operation.map((name) => COUNTERPARTS[name] ?? (name as Operation));
  return {
    variants: scheme,
    operations: ALL_OPERATIONS.filter((name) => columns.includes(name)),
    runtimes: runtime ? [runtime] : [...RUNTIMES],
  };
}

export function chooseSections(
  named: string[],
  usual: string[],
  { scheme, operation, runtime }: Filters,
): string[] {
  const runsThere = (name: string): boolean =>
    !runtime || name === EVERY_SCHEME || IN_CHROMIUM.includes(name) === (runtime === 'chromium');
  const stray = named.find((name) => !runsThere(name));
  if (stray)
    throw new Error(`The section ${stray} does not run in ${runtime}. Leave out --runtime.`);
  if (scheme || operation) {
    if (named.length === 0) return [EVERY_SCHEME];
    if (!named.includes(EVERY_SCHEME))
      throw new Error(
        `--scheme and --operation narrow only the section ${EVERY_SCHEME}. Name it too, or leave them out.`,
      );
  }
  return named.length > 0 ? [...new Set(named)] : usual.filter(runsThere);
}
