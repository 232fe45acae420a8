// The list of what counts, and the organiser's signature that makes it final.
//
//   closing   header | number of ballots | hash of the list | signature
import { Credential } from '../board/credential.js';
import { bigEndian, concatenateAll, sameBytes, startsWith } from '../core/bytes.js';
import { HEADER_BYTES, readHeader } from '../core/header.js';
import { SHA256_BYTES } from '../core/sha256.js';
import { signatureBytes, verifySignatures } from '../proofs/sigma/schnorr.js';
import { Transcript } from '../proofs/transcript.js';
import { Activity } from '../runtime/activity.js';
import { asBytes, type Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { Election, type ElectionTerms } from './election.js';
import { digestOf, type Entry, signed } from './entry.js';

const COUNT_BYTES = 4;
export const SUMMARY_BYTES = HEADER_BYTES + COUNT_BYTES + SHA256_BYTES;

/** The hash chain over a list of ballots and audits. */
export class ListHash {
  ballots = 0;
  audits = 0;
  hash: Uint8Array;
  readonly #terms: ElectionTerms;

  constructor(terms: ElectionTerms) {
    this.#terms = terms;
    this.hash = terms.id;
  }

  add({ kind, tracking }: Entry): void {
    const isBallot = kind === 'ballot';
    const label = isBallot ? 'list/ballot' : 'list/audit';
    this.hash = Transcript.hash(this.#terms.algebra, label, [this.hash, tracking]);
    if (isBallot) this.ballots++;
    else this.audits++;
  }

  /** A closing message without its signature. */
  summary(): Bytes {
    const count = bigEndian(this.ballots, COUNT_BYTES);
    return concatenateAll([this.#terms.headers['closing message'], count, this.hash]);
  }
}

export function checkMinBallots({ manifest }: ElectionTerms, ballots: number): void {
  if (ballots >= manifest.minBallots) return;
  const problem = `It takes ${manifest.minBallots} ballots to keep each of them secret, and there are ${ballots}.`;
  throw new BlindsumError('WRONG_STATE', problem, 'Wait for more.');
}

function checkFormat(terms: ElectionTerms, bytes: Uint8Array, length: number): void {
  readHeader(asBytes(bytes, 'A closing message', 'INVALID_MESSAGE'), 'closing message');
  if (startsWith(bytes, terms.headers['closing message']) && bytes.length === length) return;
  const problem = 'The closing message is cut or damaged, or for another election.';
  throw new BlindsumError('INVALID_MESSAGE', problem, 'Get it again.');
}

export function checkOrganiser({ organiserPoint }: ElectionTerms, organiser: Credential): void {
  if (sameBytes(Credential.pointOf(organiser), organiserPoint)) return;
  const problem = "Only the organiser's credential closes an election.";
  throw new BlindsumError('UNAUTHORIZED', problem, 'Use the one in the manifest.');
}

/** Signs the summary that `box.stop()` gave, for `box.close`. An organiser signs only one, ever. */
export async function signClosing(
  election: Election,
  organiser: Credential,
  summary: Uint8Array,
): Promise<Bytes> {
  const terms = Election.termsOf(election);
  checkOrganiser(terms, organiser);
  checkFormat(terms, summary, SUMMARY_BYTES);
  return Activity.run({}, (activity) => signed(terms, organiser, [summary], activity));
}

/** Rejects unless this is the organiser's signature on that summary. */
export async function checkClosing(
  terms: ElectionTerms,
  closing: Uint8Array,
  summary: Uint8Array,
  activity: Activity,
): Promise<void> {
  const { algebra, organiserPoint: point } = terms;
  checkFormat(terms, closing, SUMMARY_BYTES + signatureBytes(algebra));
  const digest = digestOf(terms, closing.subarray(0, SUMMARY_BYTES));
  const message = { digest, point, signature: closing.subarray(SUMMARY_BYTES) };
  const [isSigned] = await verifySignatures(algebra, [message], activity);
  if (isSigned && startsWith(closing, summary)) return;
  const problem = isSigned
    ? 'The organiser closed another list than this: an entry was added, removed or moved.'
    : "The closing message does not match the organiser's signature.";
  throw new BlindsumError('INVALID_MESSAGE', problem);
}
