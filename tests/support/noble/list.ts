// "The list", "close" and "complaint" in docs/formats/record.md.
import type { Application, Entry } from './application.js';
import { flag, text } from './json.js';
import type { Key } from './key.js';
import { check, H, hex, merkleRoot, type Point, pointBytes, readCredential } from './notation.js';
import { Notice } from './notice.js';
import { remember } from './remember.js';
import type { Member } from './terms.js';

/** What is known of one credential. */
interface Standing {
  readonly member: Member;
  readonly number: number | undefined;
  readonly isStandIn?: boolean;
  isRevoked?: boolean;
  hasObjected?: boolean;
  /** `counts` of each of its entries. */
  readonly entries: boolean[];
}

const VOID = Symbol('void');

const nameOf = (point: Point): string => hex(pointBytes([point]));

export class List<Contents> {
  readonly codes: Buffer[] = [];
  readonly counted: Contents[] = [];
  readonly voidPositions: number[] = [];
  readonly #key: Key;
  readonly #application: Application<Contents>;
  readonly #standings: Map<string, Standing>;
  /** Every code, and every sender's name. */
  readonly #taken = new Set<string>();

  constructor(key: Key, application: Application<Contents>, members: readonly Member[]) {
    this.#key = key;
    this.#application = application;
    this.#standings = new Map(
      members.map((member, number) => [nameOf(member.point), { member, number, entries: [] }]),
    );
  }

  #claim(name: string): void {
    check(!this.#taken.has(name), `another line has the ${name}`);
    this.#taken.add(name);
  }

  #append(code: Buffer): void {
    this.#claim(`code ${hex(code)}`);
    this.codes.push(code);
  }

  #holder(point: Point): Standing {
    if (!this.#key.terms.roll && !point.is0() && !this.#standings.has(nameOf(point))) {
      const member = { point, weight: 1 };
      this.#standings.set(nameOf(point), { member, number: undefined, entries: [] });
    }
    const standing = this.#standings.get(nameOf(point));
    check(standing && !standing.isRevoked, 'the credential holds no place');
    return standing;
  }

  addReplacement(bytes: Buffer): void {
    const { id, organiser } = this.#key.terms;
    const notice = new Notice(id, bytes, 'replacement');
    check(notice.isFrom(organiser), "a replacement is not the organiser's");
    const number = notice.number();
    const old = this.#holder(readCredential(notice.text()));
    const fresh = nameOf(readCredential(notice.text()));
    check(old.number === number, 'the old credential holds another place');
    check(old.entries.length === 0, 'the old credential has sent an entry');
    check(!this.#standings.has(fresh), 'the new credential has held a place');
    this.#standings.set(fresh, { member: old.member, number, isStandIn: true, entries: [] });
    old.isRevoked = true;
    this.#append(notice.digest);
  }

  addEntry(bytes: Buffer, line: { code: unknown; counts: unknown }): void {
    const inputs = [this.#key.id, bytes];
    const entry: Entry<Contents> = remember(['entry', ...inputs], () =>
      this.#application.readEntry(this.#key, bytes),
    );
    check(line.code === hex(entry.code), 'wrong code');
    const { member, number, entries } = this.#holder(entry.sender);
    check(entry.sequence === BigInt(entries.length), 'wrong sequence');
    check(
      entries.length < (this.#application.replace ? 1000 : 1),
      'the sender has too many entries',
    );
    check(!entries.at(-1), 'an earlier entry of the sender counts');
    if (entries.length === 0 && entry.name !== undefined) this.#claim(`name ${entry.name}`);
    entries.push(flag(line.counts));
    this.#append(entry.code);
    if (!line.counts) return;
    const contents = remember(['contents', ...inputs, number ?? ''], () => {
      try {
        return entry.open(member);
      } catch {
        return VOID;
      }
    });
    if (contents === VOID) this.voidPositions.push(this.codes.length - 1);
    else this.counted.push(contents);
  }

  get hash(): Buffer {
    return H('list', [this.#key.id, merkleRoot(this.codes), ...this.voidPositions]);
  }

  close(bytes: Buffer, statedCount: unknown): void {
    const { id, organiser, board, closesAt, roll } = this.#key.terms;
    const { minimum, maximum, replace, earlyClose } = this.#application;
    const senders = [...this.#standings.values()].filter(({ entries }) => entries.length > 0);
    const count = senders.length;
    const closing = new Notice(id, bytes, 'closing');
    check(closing.number() === this.codes.length, 'wrong size');
    check(closing.number() === count && statedCount === count, 'wrong count');
    check(closing.bytes().equals(merkleRoot(this.codes)), 'wrong root');
    const isLate = closing.number() >= (closesAt ?? Infinity);
    if (!closing.isFrom(organiser)) {
      check(closing.isFrom(board), 'neither the organiser nor the board signed the closing');
      const order = closing.bytes();
      const isOrdered = order.length > 0 && new Notice(id, order, 'order').isFrom(organiser);
      check(isOrdered || (order.length === 0 && isLate), 'the board closed without an order');
    }
    const isComplete = count === roll?.size && !replace;
    check(closesAt === undefined || isLate || earlyClose || isComplete, 'the list closed early');
    check(count <= maximum, 'too many senders');
    const valid = this.counted.length;
    const standIns = senders.filter((one) => one.isStandIn).length;
    const isExcused = valid === roll?.size && 2 * standIns < valid;
    check(minimum === 0 || valid - (isExcused ? 0 : standIns) >= minimum, 'too few senders');
    check(
      senders.every(({ entries }) => entries.at(-1)),
      "a sender's last entry does not count",
    );
  }

  addComplaint(bytes: Buffer): void {
    const objection = new Notice(this.#key.terms.id, bytes, 'objection');
    const point = readCredential(objection.text());
    text(objection.text());
    check(objection.isFrom(point), 'an objection lacks its signature');
    const standing = this.#standings.get(nameOf(point));
    check(standing && !standing.hasObjected, 'the credential may not object');
    standing.hasObjected = true;
  }
}
