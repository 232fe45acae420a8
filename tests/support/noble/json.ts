// The shapes of JSON values. Each function returns its argument, or throws.
import { check } from './notation.js';

export function fields<Name extends string>(
  value: unknown,
  ...names: Name[]
): Record<Name, unknown> {
  const found = Object.keys(value ?? {});
  check(
    found.length === names.length && names.every((name) => found.includes(name)),
    `an object needs exactly the fields ${names.join(', ')}`,
  );
  return value as Record<Name, unknown>;
}

export function list(value: unknown, least: number, most = Infinity): unknown[] {
  check(Array.isArray(value), 'a value is not a list');
  check(least <= value.length && value.length <= most, 'a list has the wrong length');
  return value;
}

export function whole(value: unknown, least: number, most = Number.MAX_SAFE_INTEGER): number {
  check(typeof value === 'number' && Number.isInteger(value), 'a value is not a whole number');
  check(least <= value && value <= most, `${value} is not from ${least} to ${most}`);
  return value;
}

export function text(value: unknown): string {
  check(typeof value === 'string' && !/\p{Surrogate}/u.test(value), 'a value is not Unicode text');
  check(value.trim() !== '', 'a text is blank');
  return value;
}

export function flag(value: unknown): boolean {
  check(typeof value === 'boolean', 'a value is not true or false');
  return value;
}

/** RFC 8785, for values without fractions. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const sorted = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${sorted.map(([name, inner]) => `${JSON.stringify(name)}:${canonical(inner)}`)}}`;
}
