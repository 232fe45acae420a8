// Every role of an election in one process, each making all the checks that it would make alone.
import { join } from 'node:path';
import { asCount } from '../../../runtime/arguments.js';
import { MAX_TRUSTEES } from '../../../threshold/committee.js';
import {
  BallotBox,
  Credential,
  createManifest,
  Election,
  ElectionTrustee,
  encryptBallot,
  memoryStore,
  type Outcome,
  type Question,
  tallyElection,
} from '../../../voting/index.js';
import { quotedList } from '../../csv/messages.js';
import { fileLog } from '../../file-log.js';
import { readChunks, writeAtomically } from '../../files.js';
import { safeCsv } from '../csv/output.js';
import type { OutputOptions } from '../options.js';
import { writeText } from '../output.js';
import { mapWithProgress } from '../roles/map-concurrently.js';
import { checkOutput, withScratchFolder } from '../roles/outputs.js';
import { sourceOf } from '../streams.js';
import { remark, signal, withProgress } from '../terminal.js';
import { type BallotRules, readPlainBallots } from './plain-ballots.js';
import { recordWithEnding } from './record.js';

interface Quorum {
  threshold: number;
  count: number;
}

interface Parties {
  election: Election;
  organiser: Credential;
  voters: Credential[];
  trustees: ElectionTrustee[];
}

/**
 * How many options are encrypted at once: enough to fill the ballot box's batches and keep every
 * thread busy, in a few megabytes.
 */
const OPTIONS_IN_FLIGHT = 4096;

async function setUp(question: Question, ballots: number[][], quorum: Quorum): Promise<Parties> {
  const organiser = await Credential.generate();
  const voters = await mapWithProgress('Making credentials', ballots, 16, () =>
    Credential.generate(),
  );
  const trustees = await Promise.all(
    Array.from({ length: quorum.count }, () => ElectionTrustee.open(memoryStore())),
  );
  const manifest = await createManifest({
    title: 'Rehearsal',
    questions: [question],
    voters: voters.map(({ publicCredential }) => publicCredential),
    organiser: organiser.publicCredential,
    trustees: trustees.map(({ identity }) => identity),
    threshold: quorum.threshold,
  });
  const deals = await mapWithProgress('Dealing', trustees, 4, (trustee) => trustee.deal(manifest));
  const confirmations = await mapWithProgress('Confirming', trustees, 4, (trustee) =>
    trustee.confirm(manifest, deals),
  );
  const election = await Election.create(manifest, deals, confirmations, { signal });
  return { election, organiser, voters, trustees };
}

/** Casts every ballot into a box in the folder, and gives the path of the closed record. */
async function vote(parties: Parties, ballots: number[][], folder: string): Promise<string> {
  const { election, voters, organiser } = parties;
  const log = fileLog(join(folder, 'ballots.log'));
  try {
    const box = await BallotBox.open(election, log);
    const width = Math.min(512, Math.ceil(OPTIONS_IN_FLIGHT / (ballots[0]?.length ?? 1)));
    await mapWithProgress('Voting', ballots, width, async (answer, index) => {
      const ballot = await encryptBallot(election, voters[index] as Credential, [answer]);
      await box.cast(await ballot.cast());
    });
    await box.close(organiser);
    const closed = join(folder, 'closed');
    await writeAtomically(closed, box.record(), {});
    return closed;
  } finally {
    await log.close();
  }
}

async function count({ election, trustees }: Parties, closed: string): Promise<Outcome> {
  const { threshold } = election.manifest;
  const majority = Math.floor(trustees.length / 2) + 1;
  const endorsements: Uint8Array[] = [];
  for (const trustee of trustees.slice(0, Math.max(threshold, majority))) {
    const label = `Trustee ${endorsements.length + 1}`;
    endorsements.push(
      await withProgress(label, (watch) => trustee.endorse(readChunks(closed), watch)),
    );
  }
  const shares = await mapWithProgress('Decrypting', trustees.slice(0, threshold), 4, (trustee) =>
    trustee.decrypt(election, endorsements),
  );
  const tally = await withProgress('Tallying', (watch) => tallyElection(readChunks(closed), watch));
  return tally.finish(shares, { signal });
}

export async function rehearse(
  path: string | undefined,
  options: BallotRules & OutputOptions & { trustees: Quorum },
): Promise<void> {
  asCount(options.trustees.count, 'The number of trustees', 1, MAX_TRUSTEES);
  const { question, ballots } = await readPlainBallots(sourceOf(path), options);
  await checkOutput(options);
  remark(`Ballots: ${ballots.length}, for ${quotedList([...question.options])}.`);
  const parties = await setUp(question, ballots, options.trustees);
  try {
    const { results } = await withScratchFolder(async (folder) => {
      const closed = await vote(parties, ballots, folder);
      const outcome = await count(parties, closed);
      if (options.out) await writeText(recordWithEnding(closed, outcome.ending), options);
      return outcome;
    });
    await writeText([safeCsv([question.options, ...results.map(({ totals }) => totals)])], {});
    remark(`Election id: ${parties.election.id}`);
  } finally {
    for (const party of [parties.organiser, ...parties.voters, ...parties.trustees])
      party.dispose();
  }
}
