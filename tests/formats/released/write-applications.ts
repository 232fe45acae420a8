// An election, an auction and ledgers. Each function gives files by their names.
import { encryptBallot, memoryLog, tallyElection } from 'blindsum/voting';
import { closedBox, secretKey, settling } from '../../support/auction.js';
import { closedRecord, openElection } from '../../support/election.js';
import { CURVES, fundedLedger } from '../../support/payments.js';
import { entriesOf, openStore } from './stores.js';

export async function election() {
  const questions = [{ type: 'single', title: 'Which?', options: ['a', 'b'] }];
  const parties = await openElection({ questions, weights: [1, 5, 2], minBallots: 2 });
  const { election, box, ballot, voters, trustees, stores } = parties;
  await box.cast(await ballot(0, [[1, 0]]));
  await box.cast(await ballot(1, [[0, 1]]));
  const challenged = await encryptBallot(election, voters[2], [[1, 0]]);
  await box.audit(await challenged.audit());
  const closed = await closedRecord(parties);
  const chosen = trustees.slice(0, 2);
  const endorsements = await Promise.all(chosen.map((one) => one.endorse(closed)));
  const shares = await Promise.all(chosen.map((one) => one.decrypt(election, endorsements)));
  const { ending } = await (await tallyElection(closed)).finish(shares);
  const [id] = /(?<="id":")\w+/.exec(closed);
  const names = ['election-identity', `election-endorsed-${id}`];
  return {
    'election.jsonl': closed + ending,
    'election-secrets.json': {
      voter: voters[0],
      trustee: Object.fromEntries(names.map((name) => [name, stores[0].get(name)])),
      endorsements,
      otherShare: shares[1],
      log: await entriesOf(parties.log),
    },
  };
}

export async function auction() {
  const [log, store] = [memoryLog(), openStore()];
  const box = await closedBox({ bits: 16 }, [1500, 4200, 2001], log);
  await Promise.all(settling(box, { store }));
  return {
    'auction.json': {
      secretKey,
      auction: box.auction,
      log: await entriesOf(log),
      store: store.entries,
    },
  };
}

export async function ledgers() {
  const samples = {};
  for (const group of CURVES) {
    const balance = 2n ** 33n + 1000n;
    const { ledger, auditor, payer, payee, pay } = await fundedLedger(group, balance);
    samples[group] = {
      auditorKey: auditor.secretKey,
      payerKey: payer.secretKey,
      payeeKey: payee.secretKey,
      terms: ledger.terms,
      before: ledger.toBytes(),
      transfer: await pay(250, { balance }),
    };
  }
  return { 'payments.json': samples };
}
