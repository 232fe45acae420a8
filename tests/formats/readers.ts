// One call that opens each kind of object, for any folder that is laid out as tests/fixtures/v1.

import { join } from 'node:path';
import { fromText, importPublicKey, importSecretKey, toText } from 'blindsum';
import { StoredAuction } from 'blindsum/auction';
import { memoryStore, restoreTrustee, verifyRecord } from 'blindsum/board';
import { importParameters } from 'blindsum/cl';
import { DlogTable } from 'blindsum/dlog';
import { Ledger, readMessage, readTerms } from 'blindsum/payments';
import { importPublicKey as importPem } from 'blindsum/pem';
import { verify } from 'blindsum/proofs';
import { importVerifyingKey } from 'blindsum/signatures';
import { Survey } from 'blindsum/survey';
import { ClThresholdKey, PaillierThresholdKey, ThresholdKey, Trustee } from 'blindsum/threshold';
import {
  BallotBox,
  Credential,
  checkAudit,
  createManifest,
  Election,
  memoryLog,
  verifyElection,
} from 'blindsum/voting';
import { FIXTURES, FIXTURES_V2, samplesIn, storeOf } from '../support/fixtures.js';
import { parse } from '../support/noble/changes.js';

const WEAK = { insecure: true };
export const logOf = (entries) => ({ read: () => entries, append() {} });
export const named = (store, part) => Object.keys(store).find((name) => name.includes(part));

/** The sample's piece is one of two. */
function unlessHalfMerged(error) {
  if (!error.message.startsWith("1 of the table's 2 pieces")) throw error;
}

export const bytesOf = (sample) =>
  typeof sample === 'string' ? fromText(sample) : Uint8Array.from(sample);

/** By name, a sample and a call that takes it. */
export async function readersIn(folder) {
  const { fixture, jsonFixture, frozenProofs } = samplesIn(folder);
  const textIn = (name) => String(fixture(name)).trim();
  const record = textIn('election.jsonl');
  const { election } = await verifyElection(record);
  const { manifest } = election;
  const { version, kind, nonce, roll, ...description } = manifest;
  const secrets = jsonFixture('election-secrets.json');
  const ballots = secrets.log.map(fromText);
  const shared = jsonFixture('threshold.json');
  const lot = jsonFixture('auction.json');
  const auction = await StoredAuction.import(lot.auction);
  const bids = lot.log.map(fromText);
  const money = jsonFixture('payments.json').secp256k1;
  const signed = jsonFixture('signatures.json').paillier;
  const cl = jsonFixture('cl-threshold.json');
  const [{ statement, proof }] = await frozenProofs('proofs.json');
  const publicKey = await importPublicKey(textIn('test.pub'));

  const outcomeWithEntry = (entry) =>
    auction.readOutcome(
      logOf(bids),
      storeOf({ ...lot.store, [named(lot.store, '-outcome')]: toText(entry) }),
    );

  return {
    'public key': [textIn('test.pub'), importPublicKey],
    'public key, for blindsum/pem': [textIn('test.pub'), importPem],
    'secret key': [textIn('test.key'), importSecretKey],
    ciphertext: [jsonFixture('ciphertexts.json')[0].working, (c) => publicKey.validate(c)],
    table: [fixture('12.table'), DlogTable.fromBytes],
    'kangaroo table': [fixture('20.kangaroo.table'), DlogTable.fromBytes],
    // The first release wrote none of these.
    'compact table': [samplesIn(FIXTURES).fixture('28.compact.table'), DlogTable.fromBytes],
    'piece of a table': [
      fixture('20.kangaroo.part'),
      (piece) => DlogTable.merge([piece]).catch(unlessHalfMerged),
    ],
    'verifying key': [signed.verifyingKey, importVerifyingKey],
    proof: [proof, (bytes) => verify(statement, bytes)],
    'public credential': [
      manifest.organiser,
      (organiser) => createManifest({ ...description, organiser }),
    ],
    'secret credential': [secrets.voter, Credential.import],
    'trustee identity': [
      manifest.trustees[0],
      (one) =>
        createManifest({ ...description, trustees: [one], trusteeNames: ['Ann'], threshold: 1 }),
    ],
    'trustee secret': [
      shared.store.identity,
      (bytes) => Trustee.open(storeOf({ identity: toText(bytes) })),
    ],
    'trustee message': [
      election.toJSON().deals[0],
      (deal) =>
        Election.fromJSON({
          ...election.toJSON(),
          deals: election.toJSON().deals.with(0, toText(deal)),
        }),
    ],
    'threshold key': [shared.store[named(shared.store, 'key-')], ThresholdKey.fromBytes],
    'threshold key of Paillier': [
      jsonFixture('paillier-threshold.json').key,
      (bytes) => PaillierThresholdKey.fromBytes(bytes, WEAK),
    ],
    'threshold key of CL': [cl.key, (bytes) => ClThresholdKey.fromBytes(bytes, WEAK)],
    ballot: [
      ballots[0],
      async (bytes) => (await BallotBox.open(election, memoryLog())).cast(bytes),
    ],
    'ballot in a log': [ballots[0], (bytes) => BallotBox.open(election, logOf([bytes]))],
    audit: [ballots[2], (bytes) => checkAudit(election, bytes)],
    'closing message': [
      ballots.at(-1),
      (bytes) => BallotBox.open(election, logOf(ballots.with(-1, bytes))),
    ],
    parameters: [cl.parameters, (bytes) => importParameters(bytes, WEAK)],
    auction: [lot.auction, StoredAuction.import],
    'bid in a log': [bids[0], (bytes) => auction.readBox(logOf([bytes]))],
    "close of an auction's log": [
      bids.at(-1),
      (bytes) => auction.readBox(logOf(bids.with(-1, bytes))),
    ],
    "entry of a key holder's store": [lot.store[named(lot.store, '-outcome')], outcomeWithEntry],
    "ledger's terms": [money.terms, readTerms],
    ledger: [money.before, Ledger.fromBytes],
    transfer: [money.transfer, (bytes) => readMessage(fromText(money.terms), bytes)],
  };
}

/** The same for the objects that came with boards. */
export function boardReaders() {
  const { fixture, jsonFixture } = samplesIn(join(FIXTURES_V2, 'board'));
  const onLine = (name, type) => {
    const record = String(fixture(`${name}.jsonl`));
    const { bytes } = parse(record).find((line) => line.type === type);
    return [bytes, (given) => verifyRecord(record.replace(bytes, toText(given)))];
  };
  const { passphrase } = jsonFixture('parties.json');
  return {
    notice: onLine('election', 'close'),
    release: onLine('election', 'share'),
    bid: onLine('auction', 'bid'),
    turn: onLine('auction', 'turn'),
    backup: [
      fixture('trustee.backup'),
      (bytes) => restoreTrustee(memoryStore(), bytes, passphrase),
    ],
  };
}

/** The same for a survey's objects. */
export async function surveyReaders() {
  const frozen = samplesIn(FIXTURES_V2).jsonFixture('survey/survey.json');
  const survey = await Survey.fromJSON(frozen.survey);
  return {
    report: [frozen.reports[0], (bytes) => survey.aggregate([bytes])],
    'survey total': [frozen.total, (bytes) => survey.restore(bytes)],
  };
}
