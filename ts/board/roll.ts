// The roll: who may send an entry. The terms hold only its summary, with the root of a Merkle tree
// over its members. It travels in pages, each of which proves itself against that root.
import { framed } from '../core/framing.js';
import type { KeySource } from '../core/key-source.js';
import { fromText, toHex, toText } from '../core/text.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { findInvalidPoint } from '../proofs/sigma/verifier.js';
import { Activity } from '../runtime/activity.js';
import { asArray, asCount, asList, checkOptions } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { invalidCredential, pointOfListed, readPublicCredential } from './credential.js';
import { asName, checkCanonical, inField, readCode } from './fields.js';
import { leafHash, MerkleTree, rootsOfPath } from './merkle.js';
import { PackedMap } from './packed-map.js';

export const MAX_MEMBERS = 1_000_000;
/** A power of two, so that each page is a subtree of the roll's tree. */
export const PAGE_SIZE = 256;
const MAX_WEIGHT = 2 ** 40;
const MAX_BUDGET = 10 ** 9;

/** One member of a roll. All of it is public. */
export interface Member {
  /** The public credential, in base64. */
  readonly credential: string;
  /** What the member's points are multiplied by. */
  readonly weight: number;
  /** The points that the member may spread over a question of the type `budget`. */
  readonly budget?: number;
  /** What the trustees and the record call the member. */
  readonly name?: string;
}

/** A member as given: a public credential, alone or with the fields of a `Member`. */
export type MemberInput =
  | KeySource
  | {
      credential: KeySource;
      weight?: number | undefined;
      budget?: number | undefined;
      name?: string | undefined;
    };

/** What the terms say of their roll. */
export interface RollSummary {
  /** The number of members. */
  readonly size: number;
  /** The root of the members' Merkle tree, in hex. */
  readonly root: string;
  /** The least weight. */
  readonly minWeight: number;
  /** The greatest weight. */
  readonly maxWeight: number;
  /** The sum of the weights. */
  readonly totalWeight: number;
  /** The least budget, where a member without one counts as 0. */
  readonly minBudget: number;
  /** The greatest budget. */
  readonly maxBudget: number;
}

/** A whole roll, checked. */
export interface Roll {
  members: readonly Member[];
  summary: RollSummary;
  /** Each member's number from 0, by the base64 of the credential's point. */
  numbers: Pick<PackedMap<number>, 'get'>;
  /** The tree whose leaves are the roots of the pages. */
  pages: MerkleTree;
}

/** Up to 256 members in a row, with the path from their subtree to the roll's root, in base64. */
export interface RollPage {
  /** The page's number, from 0. */
  page: number;
  /** Its members, in the roll's order. */
  members: readonly Member[];
  /** The inclusion path of their subtree. */
  path: string[];
}

export const pageCount = ({ size }: RollSummary): number => Math.ceil(size / PAGE_SIZE);

function readMember(algebra: PrimeOrderGroup, given: MemberInput): Member {
  const isRecord = typeof given === 'object' && given !== null && 'credential' in given;
  const input = isRecord ? given : { credential: given };
  checkOptions(input, ['credential', 'weight', 'budget', 'name']);
  const { credential, weight = 1, budget, name } = input;
  return Object.freeze({
    credential: readPublicCredential(algebra, credential).text,
    weight: asCount(weight, 'weight', 1, MAX_WEIGHT),
    ...(budget !== undefined && { budget: asCount(budget, 'budget', 1, MAX_BUDGET) }),
    ...(name !== undefined && { name: asName(name, 'name') }),
  });
}

const leafOf = ({ engine }: PrimeOrderGroup, member: Member): Uint8Array =>
  leafHash(
    engine,
    framed([member.credential, member.weight, member.budget ?? 0, member.name ?? '']),
  );

const treeOf = (algebra: PrimeOrderGroup, members: readonly Member[]): MerkleTree =>
  new MerkleTree(
    algebra.engine,
    members.map((member) => leafOf(algebra, member)),
  );

function summarise(members: readonly Member[], root: Uint8Array): RollSummary {
  const fold = (step: (value: number, member: Member) => number, start: number): number =>
    members.reduce(step, start);
  return Object.freeze({
    size: members.length,
    root: toHex(root),
    minWeight: fold((least, { weight }) => Math.min(least, weight), MAX_WEIGHT),
    maxWeight: fold((most, { weight }) => Math.max(most, weight), 1),
    totalWeight: fold((sum, { weight }) => sum + weight, 0),
    minBudget: fold((least, { budget = 0 }) => Math.min(least, budget), MAX_BUDGET),
    maxBudget: fold((most, { budget = 0 }) => Math.max(most, budget), 0),
  });
}

/** Checks a list of members. `field` is what the caller's input calls it, such as "voters". */
export async function readRoll(
  algebra: PrimeOrderGroup,
  given: Iterable<MemberInput>,
  field: string,
): Promise<Roll> {
  const list = asArray(given, field);
  asCount(list.length, phrase`The number of ${[field]}`, 1, MAX_MEMBERS);
  const numbers = new PackedMap<number>();
  const members: Member[] = [];
  const pages = new MerkleTree(algebra.engine);
  const enrol = (input: MemberInput): Uint8Array => {
    const member = readMember(algebra, input);
    const point = pointOfListed(member.credential);
    const earlier = numbers.get(toText(point));
    if (earlier !== undefined) {
      const problem = phrase`The credential is that of ${[field, earlier]}.`;
      throw invalid(problem, { hint: 'Give each their own.', path: [] });
    }
    numbers.set(toText(point), members.push(member) - 1);
    return point;
  };
  await Activity.run({}, async (activity) => {
    for (let start = 0; start < list.length; start += PAGE_SIZE) {
      const points = list.slice(start, start + PAGE_SIZE).map((input, at) => {
        const path = [field, start + at];
        return inField(path, () => enrol(input), path);
      });
      const bad = await findInvalidPoint(algebra, points, activity);
      if (bad >= 0) throw invalidCredential([field, start + bad]);
      pages.add(treeOf(algebra, members.slice(start)).root());
      await yieldIfDue();
    }
  });
  const summary = summarise(members, pages.root());
  return { members: Object.freeze(members), summary, numbers, pages };
}

/** Checks the form of a summary whose members are not at hand. */
export function readRollSummary(given: RollSummary): RollSummary {
  if (typeof given !== 'object' || given === null)
    throw invalid(phrase`${['roll']} is missing.`, 'Get the terms again, whole.');
  const count = (name: Exclude<keyof RollSummary, 'root'>, min: number, max: number): number =>
    asCount(given[name], ['roll', name], min, max);
  const [minWeight, minBudget] = [
    count('minWeight', 1, MAX_WEIGHT),
    count('minBudget', 0, MAX_BUDGET),
  ];
  return Object.freeze({
    size: count('size', 1, MAX_MEMBERS),
    root: readCode(given.root, ['roll', 'root']),
    minWeight,
    maxWeight: count('maxWeight', minWeight, MAX_WEIGHT),
    totalWeight: count('totalWeight', minWeight, Number.MAX_SAFE_INTEGER),
    minBudget,
    maxBudget: count('maxBudget', minBudget, MAX_BUDGET),
  });
}

export function pageOf({ members, pages }: Roll, page: number): RollPage {
  const own = members.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  return { page, members: own, path: pages.path(page).map(toText) };
}

const notOfRoll = (what: string): BlindsumError =>
  new BlindsumError('INVALID_MESSAGE', `${what} is not of the roll that the terms name.`);

function leadsToRoot(
  { engine }: PrimeOrderGroup,
  summary: RollSummary,
  node: Uint8Array,
  place: { position: number; size: number; path: readonly string[] },
): boolean {
  const path = asList(place.path, 'path').map(fromText);
  const roots = rootsOfPath(engine, node, { ...place, path });
  return roots !== undefined && toHex(roots.root) === summary.root;
}

/** Throws unless this is a page of the roll, spelt as `pageOf` spells it. */
export function checkPage(algebra: PrimeOrderGroup, summary: RollSummary, given: RollPage): void {
  checkOptions(given, ['page', 'members', 'path']);
  const size = pageCount(summary);
  const position = asCount(given.page, 'page', 0, size - 1);
  const length = Math.min(PAGE_SIZE, summary.size - position * PAGE_SIZE);
  if (!Array.isArray(given.members) || given.members.length !== length) throw notOfRoll('The page');
  const members = given.members.map((member) => readMember(algebra, member));
  checkCanonical(given.members, members, 'members');
  const root = treeOf(algebra, members).root();
  if (!leadsToRoot(algebra, summary, root, { position, size, path: given.path }))
    throw notOfRoll('The page');
}

/** The inclusion path of the member with this number, from the page that holds it. */
export function pathOfMember(algebra: PrimeOrderGroup, page: RollPage, number: number): string[] {
  const inPage = treeOf(algebra, page.members).path(number % PAGE_SIZE);
  return [...inPage.map(toText), ...page.path];
}

export function checkMemberPath(
  algebra: PrimeOrderGroup,
  summary: RollSummary,
  { member, number, path }: { member: Member; number: number; path: readonly string[] },
): void {
  const place = { position: asCount(number, 'number', 0, MAX_MEMBERS), size: summary.size, path };
  if (!leadsToRoot(algebra, summary, leafOf(algebra, readMember(algebra, member)), place))
    throw notOfRoll('The membership');
}

/** Reads members as they were published. They must be exactly those that the summary describes. */
export async function checkRoll(
  algebra: PrimeOrderGroup,
  summary: RollSummary,
  members: readonly Member[],
  field: string,
): Promise<Roll> {
  const roll = await readRoll(algebra, members, field);
  checkCanonical(members, roll.members, field);
  if (JSON.stringify(roll.summary) === JSON.stringify(summary)) return roll;
  throw notOfRoll(`The list of ${field}`);
}
