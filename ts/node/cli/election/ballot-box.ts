// A ballot box in a folder: the election that it serves, and its log.
import { readCode } from '../../../board/fields.js';
import { invalid } from '../../../runtime/errors.js';
import { BallotBox, Election } from '../../../voting/index.js';
import type { MaybeRedis } from '../../jobs/address.js';
import type { Workers } from '../../jobs/workers.js';
import type { OutputOptions } from '../options.js';
import { printLines, writeText } from '../output.js';
import { withWorkers } from '../redis.js';
import { readCredential } from '../roles/files.js';
import { checkOutput } from '../roles/outputs.js';
import { SubmissionFolder, submitAll } from '../roles/submissions.js';
import { remark } from '../terminal.js';
import { readElection } from './inputs.js';

interface Options {
  box: string;
}

const FOLDER = new SubmissionFolder('election', 'election.json', 'ballots.log');

/** Makes an empty ballot box, which stays only if `finish` succeeds. */
export const makeBallotBox = (
  folder: string,
  election: Election,
  finish: () => Promise<void>,
): Promise<void> => FOLDER.make(folder, JSON.stringify(election), finish);

const withBallotBox = (
  folder: string,
  work: (box: BallotBox) => Promise<void>,
  workers?: Workers,
): Promise<void> =>
  FOLDER.use(
    folder,
    (election) => readElection({ election }),
    async (election, log) => work(await BallotBox.open(election, log, { workers })),
  );

function castAll(paths: string[], box: BallotBox, workers: Workers | undefined): Promise<void> {
  return submitAll(paths, {
    kinds: ['ballot', 'ballot audit'],
    header: ['file', 'status', 'code', 'replaces'],
    code: 'INVALID_BALLOT',
    group: workers && workers.batchesAtOnce() * Election.openingOf(box.election).rules.batchSize,
    async submit({ bytes }) {
      const receipt = await box.cast(bytes);
      return ['cast', receipt.trackingCode, receipt.replaces ?? ''];
    },
  });
}

export function cast(paths: string[], options: Options & MaybeRedis): Promise<void> {
  return withWorkers(options, (workers) =>
    withBallotBox(options.box, (box) => castAll(paths, box, workers), workers),
  );
}

export function find(given: string, options: Options): Promise<void> {
  const code = readCode(given);
  return withBallotBox(options.box, async (box) => {
    const status = await box.find(code);
    if (!status)
      throw invalid('The box has no ballot with this code.', 'Check it, or cast it again.');
    await printLines(status);
  });
}

export async function close(
  options: Options & OutputOptions & { credential: string },
): Promise<void> {
  await checkOutput(options);
  const organiser = await readCredential(options.credential);
  await withBallotBox(options.box, async (box) => {
    await box.close(organiser);
    await writeText(box.record(), options);
    remark(`Closed. Ballots that count: ${box.size}.`);
  }).finally(() => organiser.dispose());
}
