// What a later release wrote is refused as such, and never called damaged or misread.
import { fromText, inspect, toText } from 'blindsum';
import { verifyRecord } from 'blindsum/board';
import { importOpening } from 'blindsum/proofs';
import { importVerifyingKey } from 'blindsum/signatures';
import { Election, ElectionTrustee, manifestId, verifyElection } from 'blindsum/voting';
import { expect, it } from 'vitest';
import { KINDS } from '../../dist/core/header.js';
import { frozenAggregates } from '../support/aggregate.js';
import {
  FIXTURES,
  FIXTURES_V2,
  fixture,
  jsonFixture,
  samplesIn,
  storeOf,
} from '../support/fixtures.js';
import { fails } from '../support/helpers.js';
import { boardReaders, bytesOf, named, readersIn, surveyReaders } from './readers.js';

/** No header has this version yet. */
const LATER = 3;
const [aggregate] = await frozenAggregates();
const READERS = {
  ...(await readersIn(FIXTURES)),
  ...boardReaders(),
  ...(await surveyReaders()),
  opening: [aggregate.opening, (bytes) => importOpening(aggregate.publicKey, bytes)],
};
const record = String(fixture('election.jsonl'));
const { election } = await verifyElection(record);
const { manifest } = election;
const secrets = jsonFixture('election-secrets.json');
const signed = jsonFixture('signatures.json').paillier;

it('has a reader for every kind of object', () => {
  const kinds = Object.values(READERS).map(([sample]) => inspect(bytesOf(sample)).kind);
  expect(new Set([...kinds, 'signature'])).toEqual(new Set(KINDS));
});

it.each(Object.entries(READERS))(
  '%s: opens, but not in a later version',
  async (_, [sample, read]) => {
    await read(bytesOf(sample));
    const error = await (async () => read(bytesOf(sample).with(2, LATER)))().catch(
      (thrown) => thrown,
    );
    expect(error?.code, error?.message).toBe('UNSUPPORTED_VERSION');
  },
);

it('calls a later signature false, as it does all other bytes', async () => {
  const key = await importVerifyingKey(signed.verifyingKey);
  const ofVersion = (number) =>
    key.verify(signed.message, fromText(signed.signature).with(2, number));
  expect([await ofVersion(1), await ofVersion(LATER)]).toEqual([true, false]);
});

it('refuses a later manifest, election and record, whatever fields they have gained', async () => {
  const later = { ...manifest, version: LATER, quorum: 1 };
  await fails(manifestId(later), 'UNSUPPORTED_VERSION');
  const json = { ...election.toJSON(), manifest: later, mixes: [] };
  await fails(Election.fromJSON(json), 'UNSUPPORTED_VERSION');
  const text = record.replace('"version":1', '"version":3,"quorum":1');
  await fails(verifyElection(text), 'UNSUPPORTED_VERSION');
});

it("refuses a later endorsement in a trustee's store", async () => {
  const name = named(secrets.trustee, 'endorsed');
  const entry = toText(fromText(secrets.trustee[name]).with(0, 2));
  const trustee = await ElectionTrustee.open(storeOf({ ...secrets.trustee, [name]: entry }));
  await fails(trustee.decrypt(election, secrets.endorsements.map(fromText)), 'UNSUPPORTED_VERSION');
});

it("refuses a later receipt, and a later board's record", async () => {
  const later = samplesIn(FIXTURES_V2);
  const [ballots, bids] = ['election', 'auction'].map((name) =>
    String(later.fixture(`board/${name}.jsonl`)),
  );
  const receipt = { ...later.jsonFixture('board/receipts.json')[0], version: 2 };
  await fails(verifyRecord(ballots, { receipts: [receipt] }), 'UNSUPPORTED_VERSION');
  for (const text of [ballots, bids])
    await fails(
      verifyRecord(text.replace('"version":2', '"version":3,"quorum":1')),
      'UNSUPPORTED_VERSION',
    );
});
