// The voter's steps: encrypt, and then cast or audit.
import { readCode } from '../../../board/fields.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import { checkAudit, encryptBallot } from '../../../voting/index.js';
import type { OutputOptions } from '../options.js';
import { printLines } from '../output.js';
import { readCredential } from '../roles/files.js';
import { readObject, writeObject } from '../roles/objects.js';
import { checkOutput } from '../roles/outputs.js';
import { asVisibleJson } from '../roles/text.js';
import { sourceOf, typedLines } from '../streams.js';
import { remark, signal } from '../terminal.js';
import { answersIn, namedAnswer } from './answers.js';
import { type ElectionOptions, readElection, readJsonAs } from './inputs.js';

/**
 * The Benaloh challenge. An audit has no flag, since a cheating device that knew of it beforehand
 * would encrypt honestly.
 */
async function askChoice(): Promise<'cast' | 'audit'> {
  const question = 'Note the tracking code. Then type "cast", or "audit" to test this device:';
  remark(question);
  for await (const line of typedLines()) {
    const choice = line.trim().toLowerCase();
    if (choice === 'cast' || choice === 'audit') return choice;
    if (!process.stdin.isTTY) break;
    remark(question);
  }
  throw invalid(
    'Nothing was written.',
    'Answer "cast" or "audit" on standard input, or pass --cast.',
  );
}

export async function encrypt(
  path: string,
  options: ElectionOptions & OutputOptions & { credential: string; cast?: boolean },
): Promise<void> {
  if (!options.cast && [path, options.election].includes('-')) {
    const problem = 'Standard input is for the choice to cast or audit.';
    throw invalid(problem, 'Name files, or pass --cast.');
  }
  await checkOutput(options);
  const election = await readElection(options);
  const { questions } = election.manifest;
  const answers = await readJsonAs(sourceOf(path), (json) => answersIn(json, questions));
  const credential = await readCredential(options.credential);
  try {
    const ballot = await encryptBallot(election, credential, answers, { signal });
    try {
      await printLines(ballot.trackingCode);
      const choice = options.cast ? 'cast' : await askChoice();
      // An audit shows the answers.
      await writeObject(await ballot[choice](), { ...options, secret: choice === 'audit' });
      remark(
        choice === 'cast'
          ? `Send ${options.out} to the ballot box. It does not count until it is there.`
          : `Check ${options.out} on another device. To vote, encrypt a new ballot.`,
      );
    } finally {
      ballot.dispose();
    }
  } finally {
    credential.dispose();
  }
}

export async function check(
  path: string | undefined,
  options: ElectionOptions & { code: string },
): Promise<void> {
  const code = readCode(options.code);
  const election = await readElection(options);
  const audit = await readObject(path, 'ballot audit');
  const { trackingCode, answers } = await checkAudit(election, audit, { signal });
  if (trackingCode !== code)
    throw new BlindsumError(
      'INVALID_PROOF',
      'This is the audit of another ballot than --code names.',
      'If the code was copied right, do not vote on the device that made it.',
    );
  const lines = election.manifest.questions.map(
    (question, index) =>
      `${asVisibleJson(question.title)}: ${asVisibleJson(namedAnswer(question, answers[index] ?? []))}`,
  );
  await printLines(...lines);
}
