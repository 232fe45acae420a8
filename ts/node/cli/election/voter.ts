// The voter's steps: encrypt, and then cast or audit.
import { readCode } from '../../../board/fields.js';
import type { Membership } from '../../../board/link.js';
import { toText } from '../../../core/text.js';
import { fetchMembership } from '../../../parties/sender.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import {
  type BallotOptions,
  type Credential,
  checkAudit,
  type Election,
  encryptBallot,
} from '../../../voting/index.js';
import type { OutputOptions } from '../options.js';
import { printLines } from '../output.js';
import { type BoxOptions, type NamedBoard, withBoard, withCredential } from '../roles/board.js';
import { readJsonAs } from '../roles/json-file.js';
import { readObject, writeObject } from '../roles/objects.js';
import { checkOutput } from '../roles/outputs.js';
import { choose } from '../roles/prompts.js';
import { checkNothingUnsent, sendAndKeep } from '../roles/receipts.js';
import { describeDisclosures } from '../roles/terms.js';
import { asVisibleJson } from '../roles/text.js';
import { sourceOf } from '../streams.js';
import { remark, signal } from '../terminal.js';
import { answersIn, namedAnswer } from './answers.js';
import {
  type ElectionOptions,
  fetchElection,
  readElection,
  withElection,
} from './named-election.js';

interface Options extends OutputOptions {
  out: string;
  credential?: string;
  cast?: boolean;
}

/** What a board would have said, where the election comes from a file. */
interface Standing {
  sequence?: number;
  budget?: number;
}

/**
 * The Benaloh challenge. An audit has no flag, since a cheating device that knew of it beforehand
 * would encrypt honestly.
 */
async function askChoice(): Promise<'cast' | 'audit'> {
  const question = 'Note the tracking code. Then type "cast", or "audit" to test this device:';
  const choice = await choose(question, ['cast', 'audit']);
  if (choice) return choice;
  const hint = 'Answer "cast" or "audit" on standard input, or pass --cast.';
  throw invalid('Nothing was written.', hint);
}

/** The voter's place on a board. It refuses, before any work, one whose ballot the board would refuse. */
async function membershipOn(
  { link }: NamedBoard,
  { manifest }: Election,
  credential: Credential,
): Promise<Membership> {
  const membership = await fetchMembership(link, credential.publicCredential, { signal });
  if (!membership) {
    const problem = "The credential is not on this election's list of voters.";
    throw new BlindsumError('UNAUTHORIZED', problem, 'Use the one that was issued for it.');
  }
  if (membership.isRevoked) {
    const hint = 'Use the new one. If you did not ask for that, tell the trustees.';
    throw new BlindsumError('UNAUTHORIZED', 'The organiser has replaced this credential.', hint);
  }
  if (membership.code === null || manifest.replace) return membership;
  throw new BlindsumError(
    'DUPLICATE_BALLOT',
    `This voter has cast a ballot already, and only one counts. Its code is ${readCode(membership.code)}.`,
    '"find --out" saves its receipt. If it was not you, tell the trustees.',
  );
}

/** The box checks the budget against its roll, so a wrong one gains nothing. */
function statedStanding(
  { manifest }: Election,
  { publicCredential }: Credential,
  { sequence, budget }: Standing,
): BallotOptions {
  const needsBudget = manifest.voters.length === 0 && Boolean(manifest.roll?.maxBudget);
  if (!needsBudget) return { sequence };
  if (budget === undefined) {
    const hint = 'Pass yours as --budget, or name the board as --election.';
    throw invalid("This election gives each voter a budget, which a voter's file lacks.", hint);
  }
  const member = { credential: toText(publicCredential), weight: 1, budget };
  const unused = { number: null, path: [], replacement: null, isRevoked: false, code: null };
  return { sequence, membership: { ...unused, member, nextSequence: 0 } };
}

function checkInputIsFree(paths: string[], { cast }: Options): void {
  if (cast || !paths.includes('-')) return;
  throw invalid(
    'Standard input is for the choice to cast or audit.',
    'Name files, or pass --cast.',
  );
}

/** Encrypts the answers in a file and prints the code. It gives the ballot, or else writes the audit. */
async function castOrAudit(
  path: string,
  election: Election,
  board: NamedBoard | undefined,
  options: Options & Standing,
): Promise<Uint8Array | undefined> {
  const { title, questions } = election.manifest;
  const answers = await readJsonAs(sourceOf(path), (json) => answersIn(json, questions));
  return withCredential(board ?? {}, options, async (credential) => {
    const standing = board
      ? { membership: await membershipOn(board, election, credential), sequence: options.sequence }
      : statedStanding(election, credential, options);
    const ballot = await encryptBallot(election, credential, answers, { ...standing, signal });
    try {
      const notes = describeDisclosures(ballot.disclosures);
      console.error([`title: ${asVisibleJson(title)}`, ...notes].join('\n'));
      await printLines(ballot.trackingCode);
      if (options.cast || (await askChoice()) === 'cast') return await ballot.cast();
      await writeObject(await ballot.audit(), { ...options, secret: true });
      console.error(
        `You have not voted. ${options.out} shows your answers: check it on another device of your own, and then encrypt again.`,
      );
      return undefined;
    } finally {
      ballot.dispose();
    }
  });
}

export async function encrypt(
  path: string,
  options: ElectionOptions & Options & Standing,
): Promise<void> {
  checkInputIsFree([path, options.election], options);
  await checkOutput(options);
  const ballot = await withElection(options, (election, board) =>
    castOrAudit(path, election, board, options),
  );
  if (!ballot) return;
  await writeObject(ballot, options);
  remark(`Send ${options.out} to the ballot box. It does not count until it is there.`);
}

export async function vote(
  path: string,
  options: BoxOptions & Options & { electionId?: string },
): Promise<void> {
  checkInputIsFree([path], options);
  if (path === '-' && options.box === '-')
    throw invalid('Standard input cannot hold both the link and the answers.', 'Name a file.');
  checkNothingUnsent(options);
  await checkOutput(options);
  await withBoard(options.box, options, async (board) => {
    const election = await fetchElection(board, options.electionId);
    const { stage } = await board.link.state({ signal });
    if (stage !== 'open') {
      const problem = `The election is ${stage === 'cancelled' ? stage : 'closed'}.`;
      throw new BlindsumError('WRONG_STATE', problem, '"status" tells more.');
    }
    const ballot = await castOrAudit(path, election, board, options);
    if (!ballot) return;
    await sendAndKeep(board.link, ballot, options);
    remark(`The ballot counts. Keep its receipt ${options.out}, and "find" it after the close.`);
  });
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
