// Checks the proofs of ballots and the openings of audits, a batch at a time.
import type { Checking, Finding, Sender } from '../board/application.js';
import { concatenateAll, sameBytes } from '../core/bytes.js';
import { type Verdict, verifyRelation } from '../proofs/sigma/verifier.js';
import type { Activity } from '../runtime/activity.js';
import { BlindsumError } from '../runtime/errors.js';
import { bindingOf, type Entry, SEQUENCE_BYTES } from './entry.js';
import { encryptOpening, readOpening } from './plaintexts.js';
import type { BallotSpec } from './spec.js';

export const failedAudit = (problem: string): BlindsumError =>
  new BlindsumError('INVALID_PROOF', problem, 'Do not vote on the device that made it.');

/** Checks a Benaloh challenge, by encrypting its plaintexts again with its randomness. */
async function judgeAudit(spec: BallotSpec, audit: Entry, activity: Activity): Promise<Finding> {
  const opening = readOpening(spec, audit.rest);
  if (opening && sameBytes(await encryptOpening(spec, opening, activity), audit.ciphertexts))
    return {};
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

/** The ciphertext of each budget with no randomness: the identity, and then budget·G. */
async function budgetCiphertexts(
  { algebra }: BallotSpec,
  budgets: readonly number[],
  activity: Activity,
): Promise<Uint8Array[]> {
  const scalars = budgets.map((budget) => algebra.scalars.of(BigInt(budget)));
  const points = scalars.length > 0 ? await algebra.timesGenerator(scalars, activity) : [];
  return points.map((point) => concatenateAll([new Uint8Array(point.length), point]));
}

/** Checks each ballot's proof, or each audit's opening. It checks no signature. */
export async function checkBallots(
  spec: BallotSpec,
  batch: readonly { submission: Entry; sender: Pick<Sender, 'budget'> }[],
  { activity, wantsPoints = false }: Checking,
): Promise<Finding[]> {
  const ballots = batch.filter(({ submission }) => !submission.isAudit);
  const amounts = spec.hasBudget ? ballots.map(({ sender }) => sender.budget ?? 0) : [];
  const budgets = await budgetCiphertexts(spec, amounts, activity);
  const records = ballots.map(({ submission: { point, sequence, ciphertexts, rest } }, at) => [
    bindingOf(spec, point, sequence),
    ciphertexts,
    ...budgets.slice(at, at + 1),
    rest.subarray(SEQUENCE_BYTES),
  ]);
  const verdicts = (await verifyRelation(spec.rules, records, { activity, wantsPoints })).values();
  const findings: Finding[] = [];
  for (const { submission } of batch)
    findings.push(
      submission.isAudit
        ? await judgeAudit(spec, submission, activity)
        : judgeBallot(spec, verdicts.next().value as Verdict),
    );
  return findings;
}
