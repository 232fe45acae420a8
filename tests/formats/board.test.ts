// What boards, their senders and their trustees stored, which must open and go on.
import { createDecipheriv, pbkdf2Sync } from 'node:crypto';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, toText } from 'blindsum';
import {
  checkReceipt,
  hostBoards,
  memoryStorage,
  memoryStore,
  restoreTrustee,
  verifyRecord,
} from 'blindsum/board';
import { fileLog } from 'blindsum/node';
import {
  BallotBox,
  Election,
  ElectionTrustee,
  manifestId,
  tallyElection,
  verifyElection,
} from 'blindsum/voting';
import { expect, it, onTestFinished, vi } from 'vitest';
import { restore } from '../../dist/board/restore.js';
import { applicationOf } from '../../dist/parties/applications.js';
import { textOf } from '../support/board.js';
import { FIXTURES_V2, samplesIn, storeOf } from '../support/fixtures.js';
import { secretIn } from '../support/forgery.js';
import { hex, scratchFolder } from '../support/helpers.js';
import { parse } from '../support/noble/changes.js';
import { Reader, sha256 } from '../support/noble/notation.js';
import { bothOutcomesOf } from '../support/record.js';

const FOLDER = join(FIXTURES_V2, 'board');
const { fixture, jsonFixture } = samplesIn(FOLDER);
const recordOf = (name) => String(fixture(`${name}.jsonl`));
const parties = jsonFixture('parties.json');
const scratch = scratchFolder();

it.each([
  [
    'election',
    [
      { totals: [1, 1], blank: 7 },
      { totals: [13], blank: 0 },
    ],
  ],
  [
    'ranked',
    [
      { winners: ['Zoë'], spoiled: 1, blank: 1 },
      { totals: [4, 3] },
      { winners: ['Di', 'Ed'], spoiled: 0, blank: 0 },
      { winners: ['Pub'], spoiled: 0, blank: 0 },
      { winners: ['Onward'], spoiled: 0, blank: 3 },
    ],
  ],
  ['auction', { winners: [{ name: 'b1' }], price: '2', reason: 'losing-bid', count: 3 }],
])('both verifiers accept the frozen %s record', async (name, result) => {
  const [ours, theirs] = await bothOutcomesOf(recordOf(name));
  expect(theirs).toEqual(ours);
  expect(ours.result).toMatchObject(result);
});

it('finds the frozen receipts in their record, and all else that it says', async () => {
  const receipts = jsonFixture('receipts.json');
  const verified = await verifyRecord(recordOf('election'), { id: receipts[0].board, receipts });
  const fates = receipts.map(({ trackingCode }) => verified.find(trackingCode));
  expect(fates).toEqual(['replaced', 'counted', 'void', 'counted', 'counted']);
  expect(verified).toMatchObject({
    replacedMembers: [3],
    objections: [{ number: 3, text: 'I never lost mine.' }],
    statements: [1, 3].map((trustee) => ({ trustee, gone: [2] })),
  });
});

/** A board whose index is built anew from a frozen log. */
async function boardFrom(name) {
  const entries = jsonFixture('logs.json')[name].map(fromText);
  const json = JSON.parse(String(new Reader(entries[0].subarray(14)).fields()[1]));
  const terms = await (await applicationOf(json.kind)).readTerms(json);
  const storage = memoryStorage();
  await restore(terms, storage.log(hex(terms.id)), entries, 'the sample');
  const host = await hostBoards(storage);
  onTestFinished(() => host.close());
  return host.find(hex(terms.id));
}

it.each(['election', 'auction'])("gives the frozen record from the %s's log", async (name) => {
  const board = await boardFrom(name);
  expect(parse(await textOf(board.record()))).toEqual(parse(recordOf(name)));
});

it.each([
  ['cancelled', { stage: 'cancelled', cancellation: 'The hall is flooded.' }],
  ['faulty', { stage: 'closed', faults: [{ trustee: 1 }] }],
])('reads the log of a %s board', async (name, state) => {
  expect(await (await boardFrom(name)).state()).toMatchObject(state);
});

it("finishes an election from its plain log, a trustee's store and another's backup", async () => {
  vi.setSystemTime('2030-01-01'); // after the window for complaints, whatever the machine's clock says
  onTestFinished(() => vi.useRealTimers());
  const election = await Election.fromJSON(jsonFixture('election.json'));
  expect(await manifestId(jsonFixture('manifest.json'))).toBe(election.boardId);
  copyFileSync(join(FOLDER, 'ballots.log'), join(scratch, 'ballots.log'));
  const log = fileLog(join(scratch, 'ballots.log'));
  onTestFinished(() => log.close());
  const box = await BallotBox.open(election, log);
  const verdict = await checkReceipt(box.board, parties.receipt);
  expect(verdict).toEqual({ status: 'counted', isFinal: true });

  const stores = [storeOf(parties.store), memoryStore()];
  await restoreTrustee(stores[1], fixture('trustee.backup'), parties.passphrase);
  const trustees = await Promise.all(stores.map((store) => ElectionTrustee.open(store)));
  expect(election.manifest.trustees).not.toContain(toText(trustees[0].identity));
  const closed = await textOf(box.record());
  // Both know from before which list they endorsed, and the first when it saw that.
  const endorsements = [await trustees[0].endorse(closed), fromText(parties.endorsements[1])];
  const shares = await Promise.all(trustees.map((one) => one.decrypt(election, endorsements)));
  const { ending } = await (await tallyElection(closed)).finish(shares);
  const { results } = await verifyElection(closed + ending, { receipts: [parties.receipt] });
  expect(results).toEqual([{ totals: [1, 2], blank: 0 }]);
});

it("opens the backup with Node's ciphers, as docs/formats/trustees.md says", async () => {
  const reader = new Reader(fixture('trustee.backup').subarray(14));
  const [iterations, salt, iv] = [reader.take(4).readUInt32BE(), reader.take(16), reader.take(16)];
  const key = pbkdf2Sync(parties.passphrase, salt, iterations, 32, 'sha256');
  const cipher = createDecipheriv('aes-256-cbc', key, iv);
  const contents = Buffer.concat([cipher.update(reader.rest()), cipher.final()]);
  expect(sha256(contents.subarray(0, -32))).toEqual(contents.subarray(-32));
  const [id, secret, endorsed] = new Reader(contents.subarray(0, -32)).fields().map(hex);
  const store = memoryStore();
  expect(await restoreTrustee(store, fixture('trustee.backup'), parties.passphrase)).toBe(id);
  expect(hex(secretIn(store, id))).toBe(secret);
  expect(endorsed.slice(0, 66)).toBe(
    `01${hex(fromText(parties.endorsements[1]).subarray(16, 48))}`,
  );
});
