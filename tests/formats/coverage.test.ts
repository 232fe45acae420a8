// Fails when the library gains a kind of object, a scheme, a group or a type that has no frozen
// sample. Add one in a new file of tests/fixtures, with a test that opens and uses it;
// `npm run freeze` does so for a scheme or a variant, and lists the hash of any new file.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect, schemes } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { expect, it } from 'vitest';
import { LINE_FIELDS } from '../../dist/board/record/lines.js';
import { GROUPS } from '../../dist/core/groups.js';
import { HEADER_BYTES, hasMagic, KINDS } from '../../dist/core/header.js';
import { TYPES as PAYMENT_TYPES } from '../../dist/payments/format.js';
import { TYPES as PROOF_TYPES } from '../../dist/proofs/header.js';
import { systemFor } from '../../dist/proofs/systems.js';
import { SIGNATURE_SCHEMES } from '../../dist/schemes/signature-schemes.js';
import { MESSAGE_TYPES } from '../../dist/threshold/message-types.js';
import { FIXTURES, FIXTURES_V2, fixture, frozenVariants, samplesIn } from '../support/fixtures.js';
import { EVERY_VARIANT } from '../support/keys.js';
import { filesIn, hashLine, listedLines } from './hashes.js';

const FOLDERS = { v1: FIXTURES, v2: FIXTURES_V2 };

const decoded = (text) => Buffer.from(text, 'base64');

/** The header of every object in the fixtures, and the byte after it. */
const samples = Object.values(FOLDERS)
  .flatMap((folder) => filesIn(folder).map((name) => join(folder, name)))
  .filter((path) => !path.endsWith('.sqlite'))
  .map((path) => readFileSync(path))
  .flatMap((file) =>
    hasMagic(file)
      ? [file]
      : (String(file).match(/(?<![\w+/])sV0[BC][\w+/=]+/g) ?? []).map(decoded),
  )
  .map((bytes) => ({ ...inspect(bytes), type: bytes[HEADER_BYTES] }));

const isFrozen = (wanted) =>
  samples.some((sample) => Object.entries(wanted).every(([key, value]) => sample[key] === value));

async function proofsOf({ name }) {
  const system = await systemFor({ scheme: name }).catch(() => undefined);
  return (system?.types ?? []).map((type) => ({
    kind: 'proof',
    scheme: name,
    type: PROOF_TYPES.indexOf(type) + 1,
  }));
}

function hasKangaroos({ name }) {
  try {
    return Boolean(DlogTable.plan({ group: name, bits: 40, method: 'kangaroo' }));
  } catch {
    return false;
  }
}

const KEYS = ['public key', 'secret key'];
const WANTED = {
  'kind of object': KINDS.map((kind) => ({ kind })),
  scheme: schemes.flatMap(({ name }) =>
    [...KEYS, 'ciphertext'].map((kind) => ({ kind, scheme: name })),
  ),
  'scheme of signatures': Object.keys(SIGNATURE_SCHEMES).flatMap((name) =>
    [...KEYS, 'signature'].map((kind) => ({ kind, scheme: `${name}-signature` })),
  ),
  group: GROUPS.flatMap(({ name }) =>
    ['ciphertext', 'table'].map((kind) => ({ kind, group: name })),
  ),
  'group with kangaroos': GROUPS.filter(hasKangaroos).map(({ name }) => ({
    method: 'kangaroo',
    group: name,
  })),
  'proof of every scheme': (await Promise.all(schemes.map(proofsOf))).flat(),
  "trustee's message": MESSAGE_TYPES.map((message) => ({ message })),
  'object of a ledger': PAYMENT_TYPES.map((_, at) => ({ kind: 'transfer', type: at + 1 })),
};

it.each(Object.entries(WANTED))('has a sample of every %s', (_, wanted) => {
  expect(wanted.length).toBeGreaterThan(0);
  expect(wanted.filter((one) => !isFrozen(one))).toEqual([]);
});

it('has a key of every variant, and every line of a record', () => {
  expect(Object.keys(frozenVariants())).toEqual(
    expect.arrayContaining(EVERY_VARIANT.map(({ label }) => label)),
  );
  const later = ['board/election', 'board/auction', 'survey/survey'].map((name) =>
    samplesIn(FIXTURES_V2).fixture(`${name}.jsonl`),
  );
  const records = [fixture('election.jsonl'), ...later].join('');
  const isMissing = (type) => !records.includes(`{"type":"${type}"`);
  expect(Object.keys(LINE_FIELDS).filter(isMissing)).toEqual([]);
});

it.each(Object.entries(FOLDERS))('has every file of %s as it was frozen', (_, folder) => {
  const found = filesIn(folder).map((name) => hashLine(folder, name));
  expect(found.sort(), 'Run `npm run freeze` for a new file; change no other').toEqual(
    listedLines(folder).sort(),
  );
});
