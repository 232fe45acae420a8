// Checks on the form of a board's answers, which cost a page no schema library. The compiler holds
// them to the types. Whether an answer is true is for its reader to check, against the board's id.
import type { BoardState, Inclusion, Membership, OpeningJson } from '../board/link.js';
import type { Receipt } from '../board/receipt.js';
import type { Member, RollPage } from '../board/roll.js';

export type Shape<T> = (value: unknown) => value is T;

export const text: Shape<string> = (value) => typeof value === 'string';
const flag: Shape<boolean> = (value) => typeof value === 'boolean';
const count = (value: unknown): value is number =>
  Number.isSafeInteger(value) && Number(value) >= 0;
const anything = (_: unknown): _ is unknown => true;

const oneOf =
  <const T>(...choices: T[]): Shape<T> =>
  (value): value is T =>
    choices.includes(value as T);

export const orNull =
  <T>(shape: Shape<T>): Shape<T | null> =>
  (value): value is T | null =>
    value === null || shape(value);

export const listOf =
  <T>(shape: Shape<T>): Shape<T[]> =>
  (value): value is T[] =>
    Array.isArray(value) && value.every(shape);

/** An object with these members. It may have more, as a later server's may. */
export const objectOf =
  <T>(members: { [Name in keyof T]: Shape<T[Name]> }): Shape<T> =>
  (value): value is T =>
    typeof value === 'object' &&
    value !== null &&
    Object.entries<Shape<unknown>>(members).every(([name, has]) => has(Reflect.get(value, name)));

const texts = listOf(text);
const member = objectOf<Member>({ credential: text, weight: count });

export const opening = objectOf<OpeningJson>({
  terms: objectOf({ kind: text }) as Shape<OpeningJson['terms']>,
  id: orNull(text),
  joins: texts,
  deals: texts,
  confirmations: texts,
});

export const state = objectOf<BoardState>({
  length: count,
  stage: oneOf('roll', 'key', 'open', 'stopped', 'closed', 'finished', 'cancelled'),
  pages: count,
  count,
  replacedCredentials: count,
  trustees: listOf(
    objectOf({
      hasJoined: flag,
      hasDealt: flag,
      hasConfirmed: flag,
      endorsement: orNull(text),
      hasReleased: flag,
      offer: orNull(text),
      isOffering: flag,
      accuses: listOf(count),
    }),
  ),
  closing: orNull(text),
  closedAt: orNull(text),
  complaints: count,
  faults: listOf(objectOf({ trustee: orNull(count), reason: text })),
  cancellation: orNull(text),
  run: orNull(objectOf({ id: text, acting: listOf(count), offers: texts })),
  result: anything,
});

export const rollPage = objectOf<RollPage>({ page: count, members: listOf(member), path: texts });

export const membership = objectOf<Membership>({
  number: orNull(count),
  member: orNull(member),
  path: texts,
  replacement: orNull(text),
  isRevoked: flag,
  code: orNull(text),
  nextSequence: count,
});

export const receipt = objectOf<Receipt>({
  version: oneOf(1),
  board: text,
  trackingCode: text,
  position: count,
  root: text,
  signature: orNull(text),
  status: oneOf('counted', 'replaced'),
});

export const inclusion = objectOf<Inclusion>({
  receipt,
  size: count,
  path: texts,
  closing: orNull(text),
});

export const taken = objectOf({ taken: oneOf(true) });
