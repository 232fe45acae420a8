// Checks the signatures and contents of ballots and audits, a batch at a time. It keeps no state.
import { BATCHES_AT_ONCE } from '../board/intake.js';
import { concatenateAll, pieces, sameBytes } from '../core/bytes.js';
import type { Scalar } from '../group/scalars.js';
import { verifySignatures } from '../proofs/sigma/schnorr.js';
import { pageSize, type Verdict, verifyRelation } from '../proofs/sigma/verifier.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asBytes, checkOptions, wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { type BallotSpec, Election, type ElectionTerms } from './election.js';
import {
  bindingOf,
  copyEntry,
  digestOf,
  type Entry,
  type EntryParts,
  PLAINTEXT_BYTES,
  SEQUENCE_BYTES,
} from './entry.js';
import { widthOf } from './question.js';

/** What the check of one entry found. It has no error if the entry is valid. */
export interface Finding {
  error?: BlindsumError;
  /** A valid ballot's points in the working form: its ciphertexts', then any range digits'. */
  points?: Uint8Array | undefined;
}

export interface Checking {
  activity: Activity;
  wantsPoints?: boolean;
}

/** What `connectWorkers` of `blindsum/node` gives. */
export interface BallotWorkers {
  /** @internal */
  checkEntries(
    terms: ElectionTerms,
    entries: readonly Entry[],
    checking: Checking,
  ): Promise<Finding[]>;
  /** @internal */
  batchesAtOnce(): number;
}

/** The option that lets workers check the ballots of a box, a tally or a verifier. */
export interface WorkersOption {
  /**
   * The workers that `connectWorkers` gave. A box checks their work when it stops. A tally or
   * a verifier trusts the machines that have the worker key as it trusts its own.
   */
  workers?: BallotWorkers | undefined;
}

/** Checks ballots on this process's own threads. */
export const THIS_PROCESS: BallotWorkers = { checkEntries, batchesAtOnce: () => BATCHES_AT_ONCE };

export function workersIn({ workers = THIS_PROCESS }: WorkersOption): BallotWorkers {
  if (typeof workers?.checkEntries === 'function') return workers;
  throw wrongType('workers', 'what connectWorkers gives', workers);
}

/** How many entries make a batch. */
export function batchSize({ rules }: BallotSpec): number {
  return pageSize(rules);
}

function openingsOf(
  { algebra }: BallotSpec,
  { rest }: EntryParts,
): { plaintext: number; randomness: Scalar | undefined }[] {
  return pieces(rest, PLAINTEXT_BYTES + algebra.scalars.encodedBytes).map((opening) => ({
    plaintext: new DataView(opening.buffer, opening.byteOffset).getInt32(0),
    randomness: algebra.scalars.decode(opening.subarray(PLAINTEXT_BYTES)),
  }));
}

const failedAudit = (problem: string): BlindsumError =>
  new BlindsumError('INVALID_PROOF', problem, 'Do not vote on the device that made it.');

/** Checks a Benaloh challenge, by encrypting its plaintexts again with its randomness. */
async function judgeAudit(
  terms: BallotSpec,
  audit: EntryParts,
  activity: Activity,
): Promise<Finding> {
  const openings = openingsOf(terms, audit);
  const randomness = openings.flatMap((opening) => opening.randomness ?? []);
  if (randomness.length === openings.length) {
    const plaintexts = openings.map(({ plaintext }) => BigInt(plaintext));
    const again = await terms.algebra.encrypt(terms.key, plaintexts, randomness, activity);
    if (sameBytes(concatenateAll(again), audit.ciphertexts)) return {};
  }
  return { error: failedAudit("The audit's answers are not what its ciphertexts hold.") };
}

function judgeBallot({ rules, ruleTexts }: BallotSpec, { fault, claim, points }: Verdict): Finding {
  if (!fault) return { points };
  const rule = claim === undefined ? undefined : ruleTexts[rules.constraintOf(claim) ?? -1];
  const problem = rule
    ? `The ballot does not prove that, ${rule}.`
    : "The ballot's proof does not hold: it was copied from another voter, or altered, or it breaks the rules.";
  const hint = rule ? 'Make one that keeps the rules.' : 'Make a new one.';
  return { error: new BlindsumError('INVALID_PROOF', problem, hint) };
}

export function areSignedByVoters(
  terms: BallotSpec,
  entries: readonly EntryParts[],
  activity: Activity,
): Promise<boolean[]> {
  const messages = entries.map(({ bytes, point, signature }) => ({
    digest: digestOf(terms, bytes.subarray(0, -signature.length)),
    point,
    signature,
  }));
  return verifySignatures(terms.algebra, messages, activity);
}

/** Checks each entry's signature and then, only if that holds, its proof or its opening. */
export async function checkEntries(
  terms: BallotSpec,
  entries: readonly EntryParts[],
  { activity, wantsPoints = false }: Checking,
): Promise<Finding[]> {
  const isSigned = await areSignedByVoters(terms, entries, activity);
  const records = entries
    .filter(({ kind }, at) => isSigned[at] && kind === 'ballot')
    .map(({ point, sequence, ciphertexts, rest }) => [
      bindingOf(terms, point, sequence),
      ciphertexts,
      rest.subarray(SEQUENCE_BYTES),
    ]);
  const verdicts = (await verifyRelation(terms.rules, records, { activity, wantsPoints })).values();

  const findings: Finding[] = [];
  for (const [at, entry] of entries.entries()) {
    if (!isSigned[at]) {
      const problem = `The ${entry.kind} does not match its voter's signature: it was altered, or made by someone else.`;
      findings.push({ error: new BlindsumError('INVALID_BALLOT', problem) });
    } else if (entry.kind === 'ballot') {
      findings.push(judgeBallot(terms, verdicts.next().value as Verdict));
    } else {
      findings.push(await judgeAudit(terms, entry, activity));
    }
  }
  return findings;
}

/**
 * The findings for a box, which believes workers only when they say that a proof holds, since it
 * checks that again when it stops. It checks their refusals now, because a refused ballot is not
 * stored, and signatures too, because a bad one in the log could not be told from damage.
 */
export async function checkForBox(
  terms: ElectionTerms,
  entries: readonly Entry[],
  workers: BallotWorkers,
  activity: Activity,
): Promise<Finding[]> {
  if (workers === THIS_PROCESS) return checkEntries(terms, entries, { activity });
  const [findings, isSigned] = await Promise.all([
    workers.checkEntries(terms, entries, { activity }),
    areSignedByVoters(terms, entries, activity),
  ]);
  const isPassed = entries.map((_, at) => isSigned[at] && !findings[at]?.error);
  const doubted = entries.filter((_, at) => !isPassed[at]);
  const own = (await checkEntries(terms, doubted, { activity })).values();
  return isPassed.map((passed) => (passed ? {} : (own.next().value as Finding)));
}

/** What an audited ballot held. */
export interface AuditResult {
  /** The ballot's code, which must be the one that the voter saw before choosing to audit. */
  trackingCode: string;
  /** The voter's place in the manifest, from 0. */
  voter: number;
  /** The points of each option, in a list for each question. */
  answers: number[][];
}

/** Checks a Benaloh challenge: encrypting the audit's answers again must give its ciphertexts. */
export async function checkAudit(
  election: Election,
  audit: Uint8Array,
  options: CallOptions = {},
): Promise<AuditResult> {
  checkOptions(options, CALL_OPTIONS);
  const terms = Election.termsOf(election);
  const entry = copyEntry(terms, 'ballot audit', asBytes(audit, 'An audit', 'INVALID_BALLOT'));
  const [finding] = await Activity.run(options, (activity) =>
    checkEntries(terms, [entry], { activity }),
  );
  if (finding?.error) throw finding.error;
  const plaintexts = openingsOf(terms, entry).map(({ plaintext }) => plaintext);
  const answers = terms.manifest.questions.map((question) => {
    const own = plaintexts.splice(0, widthOf(question));
    const points = own.slice(0, question.options.length);
    if (!question.blank || own.at(-1) === Number(points.every((value) => value === 0)))
      return points;
    throw failedAudit("The audit's blank flag does not fit its answer.");
  });
  return { trackingCode: entry.trackingCode, voter: entry.voter, answers };
}
