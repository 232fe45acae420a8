// A ledger's whole state as bytes. It comes in pages, each closed by a hash of itself and of the hash
// before it, so that no step of saving or opening grows with the ledger.
import { concatenate, concatenateAll, pieces, sameBytes } from '../core/bytes.js';
import { FINGERPRINT_BYTES } from '../core/header.js';
import { SHA256_BYTES } from '../core/sha256.js';
import { toHex } from '../core/text.js';
import { findInvalidPoint } from '../proofs/sigma/verifier.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { Arrivals } from './arrivals.js';
import { type Balance, balanceBytes } from './balances.js';
import { type AccountStates, MAX_ACCOUNTS } from './draft.js';
import { damaged, numberBytes, ObjectReader } from './format.js';
import { ISSUE_BYTES, type Issues, MAX_ISSUES, remember } from './issues.js';
import { LedgerTerms } from './terms.js';

export interface State {
  terms: LedgerTerms;
  supply: bigint;
  accounts: AccountStates;
  issues: Issues;
}

const PAGE_RECORDS = 128;

export function saveState({ terms, supply, accounts, issues }: State): Bytes {
  const states = [...accounts.values()];
  const totals = states.flatMap(({ owner, arrivals }) =>
    arrivals.earlier.map((total) => [owner.fingerprint, total]),
  );
  const isExtended = totals.length + issues.size > 0;
  const start = concatenate(
    terms.head(isExtended ? 'extended-ledger' : 'ledger'),
    numberBytes(terms.bytes.length),
    terms.bytes,
    numberBytes(Number(supply)),
    numberBytes(accounts.size),
    ...(isExtended ? [totals.length, issues.size].map(numberBytes) : []),
  );
  let hash = terms.hash('ledger', start);
  const parts = [start, hash];
  const writePages = <T>(list: T[], fieldsOf: (item: T) => Uint8Array[]): void => {
    for (let first = 0; first < list.length; first += PAGE_RECORDS) {
      const page = concatenateAll(list.slice(first, first + PAGE_RECORDS).flatMap(fieldsOf));
      hash = terms.hash('ledger', hash, page);
      parts.push(page, hash);
    }
  };
  writePages(states, ({ owner, sequence, available, arrivals }) => [
    owner.point,
    numberBytes(sequence),
    available,
    arrivals.latest,
  ]);
  writePages(totals, (fields) => fields);
  writePages([...issues.values()], (record) => [record]);
  return concatenateAll(parts);
}

/** Opens a saved ledger. Hashes catch damage, and points are checked too, against a forged file. */
export async function openState(bytes: unknown, activity: Activity): Promise<State> {
  const reader = new ObjectReader(bytes, 'A saved ledger', ['ledger', 'extended-ledger']);
  const terms = await LedgerTerms.read(reader.take(reader.number()));
  const { module } = terms;
  const { algebra } = module;
  const width = balanceBytes(module);
  const checked = (hash: Uint8Array): Uint8Array => {
    if (sameBytes(hash, reader.take(SHA256_BYTES))) return hash;
    throw damaged(reader.type);
  };
  const [supply, accountCount] = [BigInt(reader.number()), reader.number()];
  const [totalCount, issueCount] =
    reader.type === 'ledger' ? [0, 0] : [reader.number(), reader.number()];
  let hash = checked(terms.hash('ledger', reader.consumed));
  if (supply > terms.maxSupply || accountCount > MAX_ACCOUNTS || issueCount > MAX_ISSUES)
    throw damaged(reader.type);

  async function readPages<T>(
    count: number,
    read: () => T,
    pointsOf: (record: T) => Uint8Array[],
    keep: (record: T) => void,
  ): Promise<void> {
    for (let first = 0; first < count; first += PAGE_RECORDS) {
      const start = reader.consumed.length;
      const page = Array.from({ length: Math.min(PAGE_RECORDS, count - first) }, read);
      hash = checked(terms.hash('ledger', hash, reader.consumed.subarray(start)));
      const points = pieces(concatenateAll(page.flatMap(pointsOf)), algebra.pointBytes);
      if ((await findInvalidPoint(algebra, points, activity)) >= 0) throw damaged(reader.type);
      for (const record of page) keep(record);
      activity.advance(page.length / (accountCount + totalCount + issueCount));
      await yieldIfDue();
      activity.check();
    }
  }

  const accounts: AccountStates = new Map();
  await readPages(
    accountCount,
    () => ({
      point: reader.take(algebra.pointBytes),
      sequence: reader.number(),
      available: reader.take(width),
      latest: reader.take(width),
    }),
    ({ point, available, latest }) => [point, available, latest],
    ({ point, latest, ...rest }) => {
      if (algebra.isIdentity(point)) throw damaged(reader.type);
      const [owner, arrivals] = [terms.accountKey(point), Arrivals.restore(module, [], latest)];
      accounts.set(toHex(owner.fingerprint), { owner, arrivals, ...rest });
    },
  );

  const earlier = new Map<string, Balance[]>();
  await readPages(
    totalCount,
    () => ({ name: toHex(reader.take(FINGERPRINT_BYTES)), total: reader.take(width) }),
    ({ total }) => [total],
    ({ name, total }) => {
      const totals = earlier.get(name) ?? [];
      totals.push(total);
      earlier.set(name, totals);
    },
  );
  for (const [name, totals] of earlier) {
    const account = accounts.get(name);
    if (!account) throw damaged(reader.type);
    const arrivals = Arrivals.restore(module, totals, account.arrivals.latest);
    accounts.set(name, { ...account, arrivals });
  }

  const issues: Issues = new Map();
  await readPages(
    issueCount,
    () => reader.take(ISSUE_BYTES),
    () => [],
    (record) => remember(issues, record),
  );
  reader.end();
  if (accounts.size !== accountCount || issues.size !== issueCount) throw damaged(reader.type);
  return { terms, supply, accounts, issues };
}
