// What the parties of an election on a board can sign if they cheat, by the tests' own prover.
import { trackingCode } from './noble/ballot.js';
import { write } from './noble/changes.js';
import { Forger } from './noble/forger.js';
import { MESSAGE, readCommittee, readKey } from './noble/key.js';
import {
  framed,
  H,
  hex,
  KIND,
  merkleRoot,
  Reader,
  Scalar,
  times,
  toNumber,
} from './noble/notation.js';
import { Notice } from './noble/notice.js';
import { keyPairOf } from './noble/prover.js';
import { readQuestion } from './noble/questions.js';
import { readTerms } from './noble/terms.js';

const base64 = (bytes) => Buffer.from(bytes).toString('base64');

export const keysOf = (credential) => keyPairOf(credential.toBytes());

/** A trustee's secret for a board, where docs/formats/trustees.md puts it. */
export const secretIn = (store, id) =>
  store.get(`${Buffer.from(store.get(`board-${id}`))}-identity`);

/** A forger for any board whose trustees have all joined. */
export async function forgerOf({ board, stores }) {
  const { terms, joins } = await board.opening();
  const trustees = stores.map((store) => keyPairOf(secretIn(store, board.id)));
  return new Forger(readCommittee(readTerms(terms).terms, joins), trustees);
}

/** A forger of notices alone, for the board with this id. */
export const forgerWithId = (id) => new Forger({ terms: { id: Buffer.from(id, 'hex') } }, []);

/** The key with which a storage's boards sign. */
export const boardKeysOf = async (storage) => keyPairOf(await storage.keepKey(new Uint8Array()));

/** The means to cheat in what `openOnBoard` gave, if its roll has one page. */
export async function cheatsIn(parties) {
  const { board, manifest, stores } = parties;
  const { terms, ...keyLine } = await board.opening();
  const key = readKey(readTerms(terms).terms, keyLine);
  const questions = terms.questions.map((one) => readQuestion(one, terms.roll.maxBudget));
  const election = { ...key, questions };
  const forger = await forgerOf(parties);
  const [organiser, server] = [keysOf(parties.organiser), await boardKeysOf(parties.storage)];
  const head = [
    { type: 'terms', id: board.id, terms },
    { type: 'roll', members: manifest.voters },
    { type: 'key', ...keyLine },
  ];
  const codeOf = (bytes) =>
    bytes[3] === KIND.notice
      ? new Notice(key.terms.id, Buffer.from(bytes), 'replacement').digest
      : trackingCode(election, Buffer.from(bytes));
  const voterOf = (bytes) => bytes[3] === KIND.ballot && hex(bytes.subarray(14, 47));

  /** The closed record of any ballots and replacements. By default the organiser signs it, now. */
  function closed(list, { signer = organiser, time = Date.now(), order = '' } = {}) {
    const voters = list.map(voterOf);
    const lines = list.map((bytes, at) => {
      if (!voters[at]) return { type: 'replacement', bytes: base64(bytes) };
      const counts = voters.lastIndexOf(voters[at]) === at;
      return { type: 'ballot', code: hex(codeOf(bytes)), counts, bytes: base64(bytes) };
    });
    const count = lines.filter(({ counts }) => counts).length;
    const root = merkleRoot(list.map(codeOf));
    const closing = forger.notice(signer, 'closing', list.length, count, root, time, order);
    return write([...head, ...lines, { type: 'close', count, bytes: base64(closing) }]);
  }

  const hashOf = (list, ...voidPositions) =>
    H('list', [key.id, merkleRoot(list.map(codeOf)), ...voidPositions]);

  /** A trustee's part of the secret key: the sum of the shares that are sealed for it. */
  function secretShareOf(trustee) {
    const { secret } = keyPairOf(secretIn(stores[trustee - 1], board.id).subarray(32));
    return keyLine.deals.reduce((total, text, at) => {
      const deal = Buffer.from(text, 'base64');
      const shared = times(secret, new Reader(deal.subarray(16)).point()).toBytes(true);
      const pad = H('pad', [key.committeeId, at + 1, trustee, shared, 0]);
      const sealed = deal.subarray(-97 - 32 * (stores.length + 1 - trustee)).subarray(0, 32);
      return Scalar.create(total + (toNumber(sealed) ^ toNumber(pad)));
    }, 0n);
  }

  return {
    ...{ forger, election, organiser, server, codeOf, closed, hashOf, secretShareOf },
    endorsement: (trustee, list) =>
      forger.trusteeMessage(trustee, MESSAGE.endorsement, hashOf(list)),
    release: (trustee, share, endorsements, gone = []) =>
      forger.trusteeMessage(
        trustee,
        MESSAGE.release,
        framed([Buffer.from(gone), share, ...endorsements]),
      ),
  };
}
