// "terms" and "roll" in docs/formats/record.md.
import { canonical, fields, list, text, whole } from './json.js';
import {
  areDistinct,
  check,
  framed,
  fromBase64,
  H,
  hex,
  KIND,
  merkleRoot,
  type Point,
  readCredential,
} from './notation.js';
import { remember } from './remember.js';

const SUMMARY = [
  ...(['size', 'minWeight', 'maxWeight', 'totalWeight'] as const),
  ...(['minBudget', 'maxBudget'] as const),
];
export type Summary = Record<(typeof SUMMARY)[number], number> & { readonly root: unknown };

export interface Terms {
  /** The board id. */
  readonly id: Buffer;
  readonly organiser: Point;
  readonly board: Point | undefined;
  /** The bytes of an identity, or the point of an invitation. */
  readonly seats: readonly (Buffer | Point)[];
  readonly threshold: number;
  /** In milliseconds. */
  readonly closesAt: number | undefined;
  readonly roll: Summary | undefined;
}

export interface Member {
  readonly point: Point;
  readonly weight: number;
  readonly budget?: number | undefined;
  readonly name?: string | undefined;
}

function readSummary(value: unknown): Summary {
  const json = fields(value, 'root', ...SUMMARY);
  for (const name of SUMMARY) whole(json[name], name.endsWith('Budget') ? 0 : 1);
  return json as Summary;
}

function readTime(value: unknown): number {
  const time = new Date(text(value));
  check(time.toISOString() === value, 'a time is misspelt');
  return time.getTime();
}

function readSeat(value: unknown): Buffer | Point {
  const bytes = fromBase64(value);
  return bytes[3] === KIND.credential ? readCredential(value) : bytes;
}

/** Checks the fields that all terms have. The others are the application's, and come back as `own`. */
export function readTerms(value: unknown): { terms: Terms; kind: unknown; own: object } {
  const { version, kind, nonce, title, description, organiser, board, ...more } = Object(value);
  const { trustees, trusteeNames, threshold, closesAt, complaintSeconds, roll, ...own } = more;
  whole(version, 2, 2);
  for (const one of [nonce, title, ...(description === '' ? [] : [description])]) text(one);
  const seats = list(trustees, 1, 255).map(readSeat);
  const names = list(trusteeNames, seats.length, seats.length).map(text);
  check(areDistinct(trustees) && areDistinct(names), 'a trustee is listed twice');
  whole(complaintSeconds, 0);
  const terms = {
    id: H('terms', [canonical(value)]),
    organiser: readCredential(organiser),
    board: board === null ? undefined : readCredential(board),
    seats,
    threshold: whole(threshold, 1, seats.length),
    closesAt: closesAt === null ? undefined : readTime(closesAt),
    roll: roll === null ? undefined : readSummary(roll),
  };
  return { terms, kind, own };
}

export function readMember(value: unknown): Member & { readonly leaf: Buffer } {
  const { budget, name, ...rest } = Object(value);
  const json = fields(rest, 'credential', 'weight');
  const [credential, weight] = [text(json.credential), whole(json.weight, 1)];
  return {
    point: remember(['credential', credential], () => readCredential(credential)),
    weight,
    budget: budget === undefined ? undefined : whole(budget, 1),
    name: name === undefined ? undefined : text(name),
    leaf: framed([credential, weight, budget ?? 0, name ?? '']),
  };
}

export function summaryOf(members: readonly ReturnType<typeof readMember>[]): Summary {
  check(areDistinct(members.map(({ point }) => point.toHex(true))), 'a member is listed twice');
  const rising = (numbers: number[]): number[] => numbers.sort((a, b) => a - b);
  const weights = rising(members.map(({ weight }) => weight));
  const budgets = rising(members.map(({ budget }) => budget ?? 0));
  return {
    size: members.length,
    root: hex(merkleRoot(members.map(({ leaf }) => leaf))),
    minWeight: Number(weights[0]),
    maxWeight: Number(weights.at(-1)),
    totalWeight: weights.reduce((total, weight) => total + weight, 0),
    minBudget: Number(budgets[0]),
    maxBudget: Number(budgets.at(-1)),
  };
}

/** `nextPage` gives the `members` of the next line. */
export function readRoll({ roll }: Terms, nextPage: () => unknown): Member[] {
  const members: ReturnType<typeof readMember>[] = [];
  if (!roll) return members;
  while (members.length < roll.size) {
    const length = Math.min(256, roll.size - members.length);
    members.push(...list(nextPage(), length, length).map(readMember));
  }
  check(canonical(summaryOf(members)) === canonical(roll), 'the terms sum up another roll');
  return members;
}
