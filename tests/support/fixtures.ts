// tests/fixtures is frozen: files that were once written must open in every later release. v1 has
// the first version of every format, and v2/<subject> the second version of those that have one.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, importPublicKey } from 'blindsum';
import { memoryStore } from 'blindsum/threshold';
import { ROOT } from './helpers.js';

export const FIXTURES = join(ROOT, 'tests/fixtures/v1');
export const FIXTURES_V2 = join(ROOT, 'tests/fixtures/v2');

/** Readers for the files of one folder of samples. */
export function samplesIn(folder) {
  const fixture = (name) => readFileSync(join(folder, name));
  const jsonFixture = (name) => JSON.parse(String(fixture(name)));
  return {
    fixture,
    jsonFixture,

    /** The key samples of tests/formats/key-sample.ts, by the label of their variant. */
    frozenVariants: () =>
      Object.assign(
        {},
        ...readdirSync(folder)
          .filter((name) => /^variants.*\.json$/.test(name))
          .map(jsonFixture),
      ),

    /** A file's proofs, as `verifyMany` takes them. */
    frozenProofs: (name) =>
      Promise.all(
        jsonFixture(name).map(async ({ statement, proof }) => {
          for (const [field, value] of Object.entries(statement)) {
            if (field.endsWith('Key'))
              statement[field] = await importPublicKey(value, { insecure: true });
            if (/ciphertext/i.test(field))
              statement[field] = value.map?.(fromText) ?? fromText(value);
          }
          return { statement, proof: fromText(proof) };
        }),
      ),
  };
}

export const { fixture, jsonFixture, frozenVariants, frozenProofs } = samplesIn(FIXTURES);

/** A store with these entries, which are in base64. */
export function storeOf(entries) {
  const store = memoryStore();
  for (const [name, text] of Object.entries(entries)) store.add(name, fromText(text));
  return store;
}
