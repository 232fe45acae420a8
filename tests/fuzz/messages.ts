// What parties send to each other and store: trustees, voters, bidders, payers and protocols.
import assert from 'node:assert/strict';
import { BlindsumError, fromText, importSecretKey, toText } from 'blindsum';
import { StoredAuction } from 'blindsum/auction';
import { Ledger, readMessage, readTerms, readTransfer } from 'blindsum/payments';
import * as protocols from 'blindsum/protocols';
import {
  ClThresholdKey,
  judgeComplaint,
  PaillierThresholdKey,
  PaillierTrustee,
  ThresholdKey,
  Trustee,
} from 'blindsum/threshold';
import {
  BallotBox,
  Credential,
  checkAudit,
  ElectionTrustee,
  manifestId,
  verifyElection,
} from 'blindsum/voting';
import { ChunkReader } from '../../dist/core/chunk-reader.js';
import { frame, LOG_HEADER, unframe } from '../../dist/node/log-format.js';
import {
  bytesCase,
  fixture,
  jsonCase,
  jsonFixture,
  listCases,
  logOf,
  storeOf,
  textCase,
  textOf,
  using,
  WEAK,
} from './cases.js';
import { mending } from './forger.js';

const decoded = (entries) =>
  Object.fromEntries(Object.entries(entries).map(([name, text]) => [name, fromText(text)]));

/** Each entry of a store is changed in turn. */
function storeCases(name, entries, use) {
  const valid = decoded(entries);
  for (const key of Object.keys(valid))
    bytesCase(`${name} ${key}`, valid[key], (bytes) => use(storeOf({ ...valid, [key]: bytes })));
}

{
  const { setup, store, deals, complaint, ciphertext, share } = jsonFixture('threshold.json');
  const trustee = await Trustee.open(storeOf(decoded(store)));
  const key = await trustee.storedKey(setup);
  const list = [fromText(ciphertext)];
  const own = await trustee.decryptionShare(key, list);
  storeCases("a trustee's", store, (changed) =>
    using(Trustee.open(changed), (one) => one.storedKey(setup)),
  );
  listCases('identity', setup.trustees, [1], (trustees) =>
    trustee.storedKey({ ...setup, trustees }),
  );
  listCases('deal', deals, [1], (changed) => judgeComplaint(setup, changed, fromText(complaint)));
  bytesCase('complaint', complaint, (bytes) => judgeComplaint(setup, deals.map(fromText), bytes));
  bytesCase('threshold key', key.toBytes(), mending(6, 14, ThresholdKey.fromBytes));
  bytesCase('share', share, (bytes) => key.unmask(list, [bytes, own]));
}

for (const [Kind, file] of [
  [PaillierThresholdKey, 'paillier-threshold.json'],
  [ClThresholdKey, 'cl-threshold.json'],
]) {
  const frozen = jsonFixture(file);
  const key = await Kind.fromBytes(fromText(frozen.key), WEAK);
  const list = (frozen.ciphertexts ?? [frozen.ciphertext]).map(fromText);
  let { shares, context } = frozen;
  if (!shares) {
    context = 'the totals';
    const trustee = await PaillierTrustee.open(storeOf(decoded(frozen.store)));
    shares = [frozen.share, await trustee.decryptionShare(key, list, { context })];
  }
  bytesCase(`the key of ${file}`, frozen.key, (bytes) => Kind.fromBytes(bytes, WEAK));
  listCases(`a share of ${file}`, shares, [0], (changed) =>
    key.combine(list, changed, { context }),
  );
}

{
  const { voter, trustee, endorsements, log } = jsonFixture('election-secrets.json');
  const lines = textOf(fixture('election.jsonl')).trimEnd().split('\n');
  const { election } = await verifyElection(lines.join('\n'));
  const emptyBox = () => BallotBox.open(election, logOf([]));
  const bytesOn = (place) => JSON.parse(lines[place]).bytes;
  bytesCase('credential', voter, (bytes) => using(Credential.import(bytes), () => {}));
  bytesCase('ballot', bytesOn(2), async (bytes) => (await emptyBox()).cast(bytes));
  bytesCase('audit', bytesOn(3), (bytes) => checkAudit(election, bytes));
  listCases("a box's log", log, [0, log.length - 1], (entries) =>
    BallotBox.open(election, logOf(entries)),
  );
  const decrypt = (store, list) =>
    using(ElectionTrustee.open(store), (one) => one.decrypt(election, list, { gone: [2] }));
  listCases('endorsement', endorsements, [1], (list) => decrypt(storeOf(decoded(trustee)), list));
  storeCases("an election trustee's", trustee, (store) =>
    decrypt(store, endorsements.map(fromText)),
  );
  jsonCase('manifest', election.manifest, (text) => manifestId(JSON.parse(text)));
  for (const place of [0, 1, 2, 6, 7, 9]) {
    const read = (line) => verifyElection(lines.with(place, line).join('\n'));
    jsonCase(`the members of line ${place}`, JSON.parse(lines[place]), read);
    if (place === 0 || place === 9) textCase(`line ${place}`, lines[place], read);
  }
  for (const place of [6, 7])
    bytesCase(`the bytes of line ${place}`, bytesOn(place), (bytes) => {
      const line = JSON.stringify({ ...JSON.parse(lines[place]), bytes: toText(bytes) });
      return verifyElection(lines.with(place, line).join('\n'));
    });
}

const framed = frame([Uint8Array.of(1, 2), Uint8Array.of(3)], LOG_HEADER.length);
bytesCase('log file', new Uint8Array(Buffer.concat([LOG_HEADER, framed])), async (bytes) => {
  for await (const { end } of unframe(new ChunkReader([bytes]), bytes.length, 'log'))
    assert(end <= bytes.length);
});

{
  const frozen = jsonFixture('auction.json');
  const auction = await StoredAuction.import(frozen.auction);
  bytesCase('auction', frozen.auction, mending(6, 14, StoredAuction.import));
  listCases("an auction's log", frozen.log, [0, 3], (entries) => auction.readBox(logOf(entries)));
}

for (const [group, frozen] of Object.entries(jsonFixture('payments.json'))) {
  const terms = fromText(frozen.terms);
  const messages = [frozen.registration, frozen.transfer, frozen.collection];
  bytesCase(`${group} terms`, terms, mending(6, 14, readTerms));
  bytesCase(`${group} transfer`, frozen.transfer, (bytes) =>
    Promise.all([readMessage(terms, bytes), readTransfer(terms, bytes)]),
  );
  bytesCase(`${group} ledger`, frozen.after, async (bytes) => {
    const end = bytes.length;
    await mending(Math.max(end - 32, 0), end, async (saved) =>
      assert.deepEqual((await Ledger.fromBytes(saved)).toBytes(), saved),
    )(bytes);
  });
  listCases(`${group} message`, messages, [0, 1, 2], async (list) =>
    (await Ledger.fromBytes(fromText(frozen.before))).applyMany(list),
  );
}

{
  const frozen = jsonFixture('protocols.json');
  const unhex = (text) => new Uint8Array(Buffer.from(text, 'hex'));
  const key = await importSecretKey(unhex(frozen.key), WEAK);
  const bitKey = await importSecretKey(unhex(frozen.bitKey), WEAK);
  const [a, b] = await key.publicKey.encryptMany([2, 3]);
  const shared = { bits: 2, result: 'shared' };
  const work = async (evaluator) => {
    await evaluator.multiply([a], [b]);
    await evaluator.divide([b], 3, { bits: 2, approximate: true });
    return evaluator.compare([a], '<', [b], {
      bits: 2,
      protocol: 4,
      result: 'public',
      checkRange: false,
    });
  };
  const saying = (messages) => ({
    send() {},
    close() {},
    async receive() {
      if (messages.length === 0) throw new BlindsumError('UNAVAILABLE', 'No more was said.');
      return messages.shift();
    },
  });
  for (const [name, run, side, party] of [
    [
      'key holder',
      frozen.encrypted,
      0,
      (channel) => protocols.runKeyHolder(channel, key, { bitKey }),
    ],
    [
      'evaluator',
      frozen.encrypted,
      1,
      (channel) => protocols.runEvaluator(channel, key.publicKey, work),
    ],
    [
      'private key holder',
      frozen.private,
      1,
      (channel) => protocols.compareAsKeyHolder(channel, bitKey, [2, 1], shared),
    ],
    [
      'private evaluator',
      frozen.private,
      0,
      (channel) => protocols.compareAsEvaluator(channel, bitKey.publicKey, [2, 3], shared),
    ],
  ]) {
    const heard = run.filter((_, index) => index % 2 === side).map(unhex);
    listCases(`message to the ${name}`, heard, heard.keys(), (list) => party(saying(list)));
  }
}
