// tests/fixtures/v1 is frozen: files that were once written must open in every later release.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, importPublicKey } from 'blindsum';
import { memoryStore } from 'blindsum/threshold';
import { ROOT } from './helpers.js';

export const FIXTURES = join(ROOT, 'tests/fixtures/v1');

export const fixture = (name) => readFileSync(join(FIXTURES, name));
export const jsonFixture = (name) => JSON.parse(String(fixture(name)));

/** Keys and a ciphertext of 21, by the label of their variant. */
export const frozenVariants = () =>
  Object.assign(
    {},
    ...readdirSync(FIXTURES)
      .filter((name) => /^variants.*\.json$/.test(name))
      .map(jsonFixture),
  );

/** A store with these entries, which are in base64. */
export function storeOf(entries) {
  const store = memoryStore();
  for (const [name, text] of Object.entries(entries)) store.add(name, fromText(text));
  return store;
}

/** A file's proofs, as `verifyMany` takes them. */
export const frozenProofs = (name) =>
  Promise.all(
    jsonFixture(name).map(async ({ statement, proof }) => {
      for (const [field, value] of Object.entries(statement)) {
        if (field.endsWith('Key')) statement[field] = await importPublicKey(value);
        if (/ciphertext/i.test(field)) statement[field] = value.map?.(fromText) ?? fromText(value);
      }
      return { statement, proof: fromText(proof) };
    }),
  );
