// Checks the signatures and proofs of submissions, a batch at a time. It keeps no state.
import { verifySignatures } from '../proofs/sigma/schnorr.js';
import type { Activity } from '../runtime/activity.js';
import { wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { settings } from '../runtime/settings.js';
import type { Checking, Finding, Rules, Sent, Submission } from './application.js';
import type { Opening } from './opening.js';

/**
 * Enough batches that threads have the next one while JavaScript reads or stores another. Without
 * threads, a second batch would only take memory.
 */
const BATCHES_AT_ONCE = 3;

/** What `connectWorkers` of `blindsum/node` gives. */
export interface BallotWorkers {
  /** @internal */
  checkProofs(
    job: NonNullable<Rules['job']>,
    batch: readonly Sent[],
    checking: Checking,
  ): Promise<Finding[]>;
  /** @internal */
  batchesAtOnce(): number;
}

/** The option that lets workers check the proofs for a board, a tally or a verifier. */
export interface WorkersOption {
  /**
   * The workers that `connectWorkers` gave. Trustees check again whatever they pass for a board. A
   * tally or a verifier trusts the machines that have the worker key as it trusts its own.
   */
  workers?: BallotWorkers | undefined;
}

export function workersIn({ workers }: WorkersOption): BallotWorkers | undefined {
  if (workers === undefined || typeof workers?.checkProofs === 'function') return workers;
  throw wrongType('workers', 'what connectWorkers gives', workers);
}

export const batchesAtOnce = (workers: BallotWorkers | undefined): number =>
  workers?.batchesAtOnce() ?? (settings.threads > 1 ? BATCHES_AT_ONCE : 1);

/** For each submission, the error of its signature if that fails. */
export async function checkSignatures(
  { algebra, rules, terms }: Opening,
  submissions: readonly Submission[],
  activity: Activity,
): Promise<(BlindsumError | undefined)[]> {
  const { entry, sender } = terms.application.words;
  const messages = submissions.map((submission) => {
    const { point, signature } = submission;
    return { digest: rules.digestOf(submission), point, signature };
  });
  const holds = await verifySignatures(algebra, messages, activity);
  const problem = `The ${entry} does not match its ${sender}'s signature: it was altered, or made by someone else.`;
  const code = entry === 'ballot' ? 'INVALID_BALLOT' : 'INVALID_MESSAGE';
  // Anyone can sign under the identity, which a board with no roll would otherwise take for a key.
  return messages.map(({ point }, at) =>
    holds[at] && !algebra.isIdentity(point) ? undefined : new BlindsumError(code, problem),
  );
}

/** Checks proofs on the workers if they can, and else on this process's threads. */
export async function checkProofs(
  { rules }: Pick<Opening, 'rules'>,
  batch: readonly Sent[],
  checking: Checking,
  workers: BallotWorkers | undefined,
): Promise<Finding[]> {
  if (batch.length === 0) return [];
  if (!workers || !rules.job) return rules.checkProofs(batch, checking);
  // A refusal loses a vote, so it is never taken on a worker's word.
  const findings = await workers.checkProofs(rules.job, batch, checking);
  const doubted = batch.filter((_, at) => findings[at]?.error);
  const own = (await checkProofs({ rules }, doubted, checking, undefined)).values();
  return findings.map((finding) => (finding.error ? (own.next().value as Finding) : finding));
}

/** For each entry, why it must be refused: its signature or, only if that holds, its proof. */
export async function checkEntries(
  opening: Opening,
  batch: readonly Sent[],
  activity: Activity,
  workers?: BallotWorkers,
): Promise<(BlindsumError | undefined)[]> {
  const submissions = batch.map(({ submission }) => submission);
  const forgeries = await checkSignatures(opening, submissions, activity);
  const signed = batch.filter((_, at) => !forgeries[at]);
  const findings = (await checkProofs(opening, signed, { activity }, workers)).values();
  return forgeries.map((forgery) => forgery ?? findings.next().value?.error);
}
