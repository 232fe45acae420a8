// A case is a reader of bytes, and valid bytes that it must accept.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText } from 'blindsum';

export const cases = [];

export const fixture = (name, version = 'v1') =>
  new Uint8Array(readFileSync(new URL(`../fixtures/${version}/${name}`, import.meta.url)));
export const textOf = (bytes) => new TextDecoder().decode(bytes);
export const jsonFixture = (name, version?) => JSON.parse(textOf(fixture(name, version)));
export const sample = (name) =>
  JSON.parse(readFileSync(join(process.env.BLINDSUM_FUZZ_SAMPLES, name), 'utf8'));
export const WEAK = { insecure: true };

/** `valid` is bytes, or their base64. */
export function bytesCase(name, valid, read) {
  cases.push({ name, valid: typeof valid === 'string' ? fromText(valid) : valid, read });
}

export function textCase(name, valid, read) {
  bytesCase(name, new TextEncoder().encode(valid), (bytes) => read(textOf(bytes)));
}

/** One of a list is changed, and the others stay. */
export function listCases(name, list, places, read) {
  const valid = list.map((item) => (typeof item === 'string' ? fromText(item) : item));
  for (const place of places)
    bytesCase(`${name} ${place}`, valid[place], (bytes) => read(valid.with(place, bytes)));
}

const ODD_VALUES = [null, true, -1, 0, 0.5, 2 ** 31, 2 ** 53, 1e308, '', '\ud800', [], [[]], {}];

function* membersOf(value) {
  for (const key of typeof value === 'object' && value ? Object.keys(value) : []) {
    yield [value, key];
    yield* membersOf(value[key]);
  }
}

/** Changed text is seldom JSON. So here each three bytes pick a member, and what to do with it. */
export function jsonCase(name, valid, read) {
  bytesCase(name, Uint8Array.of(0, 0, 255), (bytes) => {
    const changed = structuredClone(valid);
    const members = [...membersOf(changed)];
    for (let at = 0; at + 3 <= Math.min(bytes.length, 12); at += 3) {
      const [owner, key] = members[(bytes[at] + 256 * bytes[at + 1]) % members.length];
      const choice = bytes[at + 2];
      const [otherOwner, otherKey] = members[choice % members.length];
      if (choice < 128) owner[key] = structuredClone(ODD_VALUES[choice % (ODD_VALUES.length + 1)]);
      else if (choice < 255) owner[key] = structuredClone(otherOwner[otherKey]);
    }
    return read(JSON.stringify(changed));
  });
}

/** Uses something that holds memory, and then disposes of it. */
export async function using(opening, use) {
  const held = await opening;
  try {
    return await use(held);
  } finally {
    held.dispose();
  }
}

export const storeOf = ({ ...entries }) => ({
  get: (name) => entries[name]?.slice(),
  add(name, bytes) {
    entries[name] ??= new Uint8Array(bytes);
  },
});
export const logOf = (entries) => ({ read: () => entries, append() {} });
