// The verifier's one plain verdict. It brings the whole verifier with it, so import it on demand.
import {
  type Receipt,
  RecordError,
  type RecordSource,
  type VerifiedRecord,
  verifyRecord,
} from 'blindsum/board';
import { element } from './dom.js';
import { codeOf } from './failure.js';
import { verdict } from './verdict.js';
import { counted, fingerprint, listed } from './words.js';

export interface Expectation<Verified = VerifiedRecord> {
  /** The id in the page's link. Without it, a record is only shown to agree with itself. */
  id?: string;
  /** "ballot", "vote", "bid" or "report". */
  noun: string;
  /** The result that the server gave, if it gave one. */
  claimed?: unknown;
  /** This browser's receipts, which the record must bear out. */
  receipts?: Receipt[];
  /** In place of `verifyRecord`, for a page that needs more of the record. */
  verify?(...given: Parameters<typeof verifyRecord>): Promise<Verified>;
}

export interface Finding<Verified> {
  banner: HTMLElement;
  /** Missing if the record is not valid. The page must then show no result at all. */
  verified?: Verified;
}

/** Equal JSON gives equal text, in whatever order its keys came. */
const sortedJson = (value: unknown): string =>
  JSON.stringify(value, (_, item) =>
    item?.constructor === Object
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );

/** What is valid, and yet worth knowing. */
function remarksOn(verified: VerifiedRecord, noun: string): string[] {
  const { terms, voided, replacedCredentials, objections, statements } = verified;
  const nameOf = (trustee: number): string => terms.trusteeNames[trustee - 1] as string;
  return [
    voided > 0 && `Left out for a false proof by their own senders: ${counted(voided, noun)}.`,
    replacedCredentials > 0 && `The organiser replaced ${counted(replacedCredentials, 'link')}.`,
    objections.length > 0 && `The record holds ${counted(objections.length, 'complaint')}.`,
    ...statements.map(
      ({ trustee, gone }) =>
        `${nameOf(trustee)} reported ${listed(gone.map(nameOf))} gone for good.`,
    ),
    `The key's fingerprint is ${fingerprint(verified.keyId)}. It must be the one that the trustees announced.`,
  ].filter((remark) => remark !== false);
}

function validBanner(
  verified: VerifiedRecord,
  { noun, claimed, receipts = [] }: Expectation,
): HTMLElement {
  const isOwnCounted = receipts.some(
    ({ trackingCode }) => verified.find(trackingCode) === 'counted',
  );
  const own = isOwnCounted
    ? ' Yours is counted.'
    : receipts.length > 0
      ? ' Yours is not counted.'
      : '';
  const checked = `This browser checked every proof. The result follows from the ${counted(verified.counted, noun)} on the list.${own}`;
  const remarks = remarksOn(verified, noun);
  if (claimed === undefined || sortedJson(claimed) === sortedJson(verified.result))
    return verdict('good', 'The result is valid', checked, ...remarks);
  return verdict(
    'bad',
    'The server showed a false result',
    'The record is valid, and proves a different one. This page now shows that. Tell the organiser and the trustees.',
    ...remarks,
  );
}

function invalidBanner({ message }: Error): HTMLElement {
  return verdict(
    'bad',
    'This record is not valid',
    'It is damaged, forged or of something else, and proves no result. Do not rely on it.',
    element('details', {}, element('summary', {}, 'Where it fails'), element('p', {}, message)),
  );
}

/** Verifies a record. A failure that says nothing about it, such as a lost connection, is thrown. */
export async function examine<Verified extends VerifiedRecord>(
  record: RecordSource,
  expected: Expectation<Verified>,
): Promise<Finding<Verified>> {
  const { id, receipts, verify = verifyRecord } = expected;
  try {
    const verified = (await verify(record, { id, receipts })) as Verified;
    return { verified, banner: validBanner(verified, expected) };
  } catch (error) {
    const isFault = error instanceof RecordError || codeOf(error) === 'INVALID_RECORD';
    if (!isFault || codeOf(error) === 'UNSUPPORTED_VERSION') throw error;
    return { banner: invalidBanner(error as Error) };
  }
}
