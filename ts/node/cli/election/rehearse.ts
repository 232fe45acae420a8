// `rehearse`: an election on plain ballots, with real proofs and trustees.
import { invalid } from '../../../runtime/errors.js';
import {
  type Answer,
  createManifest,
  Election,
  encryptBallot,
  type Question,
  type QuestionResult,
  type RankedResult,
} from '../../../voting/index.js';
import { quotedList } from '../../csv/messages.js';
import { safeCsv } from '../csv/output.js';
import type { OutputOptions } from '../options.js';
import { writeText } from '../output.js';
import type { Quorum } from '../roles/flags.js';
import { checkOutput } from '../roles/outputs.js';
import { rehearseOnBoard } from '../roles/rehearsal.js';
import { sourceOf } from '../streams.js';
import { remark, signal } from '../terminal.js';
import { type BallotRules, readPlainBallots } from './plain-ballots.js';
import { type RankingRules, readPlainRankings } from './plain-rankings.js';
import { describeWinners, roundsCsv } from './ranked-report.js';

interface Options extends OutputOptions {
  trustees: Quorum;
}

/**
 * How many options are encrypted at once: enough to fill the board's batches and keep every thread
 * busy, in a few megabytes.
 */
const OPTIONS_IN_FLIGHT = 4096;

async function resultOf(
  question: Question,
  ballots: readonly Answer[],
  { trustees: quorum, ...output }: Options,
): Promise<QuestionResult> {
  await checkOutput(output);
  remark(`Ballots: ${ballots.length}, for ${quotedList([...question.options])}.`);
  let electionId = '';
  const { result } = await rehearseOnBoard({
    ...output,
    quorum,
    senders: ballots.length,
    width: Math.min(512, Math.ceil(OPTIONS_IN_FLIGHT / question.options.length)),
    termsOf: ({ senders: voters, ...parties }) =>
      createManifest({ title: 'Rehearsal', questions: [question], voters, ...parties }),
    async entryMaker(link) {
      const election = await Election.fetch(link, { signal });
      electionId = election.id;
      return async (credential, index) =>
        (await encryptBallot(election, credential, [ballots[index] as Answer])).cast();
    },
  });
  remark(`Election id: ${electionId}`);
  return (result as QuestionResult[])[0] as QuestionResult;
}

async function rehearseRanked(
  path: string | undefined,
  options: RankingRules & Options,
): Promise<void> {
  const { question, ballots } = await readPlainRankings(sourceOf(path), options);
  const result = (await resultOf(question, ballots, options)) as RankedResult;
  await writeText([roundsCsv(result)], {});
  remark(describeWinners(result));
}

export async function rehearse(
  path: string | undefined,
  options: BallotRules & Partial<RankingRules> & Options,
): Promise<void> {
  const { ranked, seats, countColumn } = options;
  if (ranked) return rehearseRanked(path, { ...options, ranked });
  if (seats !== undefined || countColumn !== undefined)
    throw invalid('--seats and --count-column are for rankings.', 'Add --ranked.');
  const { question, ballots } = await readPlainBallots(sourceOf(path), options);
  const { totals } = await resultOf(question, ballots, options);
  await writeText([safeCsv([question.options, totals])], {});
}
