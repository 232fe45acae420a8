// Finishing a closed record, and verifying a published one.
import { join } from 'node:path';
import { readCode } from '../../../board/fields.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import { tallyElection, type VerifiedElection, verifyElection } from '../../../voting/index.js';
import { readChunks, writeAtomically } from '../../files.js';
import type { MaybeRedis } from '../../jobs/address.js';
import { decodeSource } from '../../text.js';
import type { OutputOptions } from '../options.js';
import { printLines, writeText } from '../output.js';
import { withWorkers } from '../redis.js';
import type { NetworkOptions } from '../roles/board.js';
import { readObjects } from '../roles/objects.js';
import { checkOutput, withScratchFolder } from '../roles/outputs.js';
import { readReceipts } from '../roles/receipts.js';
import { checkClaims, checkRecordFile, describeTurnout, withRecord } from '../roles/records.js';
import { asVisibleJson } from '../roles/text.js';
import { sourceOf } from '../streams.js';
import { withProgress } from '../terminal.js';
import { rankingsCsv } from './ranked-report.js';
import { resultsCsv } from './report.js';

async function* linesOf(path: string): AsyncGenerator<string> {
  let rest = '';
  for await (const piece of decodeSource({ name: path, chunks: readChunks(path) })) {
    const lines = piece.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    yield* lines;
  }
  yield rest;
}

/** A checked record up to its shares, in plain UTF-8 however it was saved, and then its ending. */
async function* recordWithEnding(closedPath: string, ending: string): AsyncGenerator<string> {
  let isClosed = false;
  for await (const text of linesOf(closedPath)) {
    if (text.trim() === '') continue;
    const line = JSON.parse(text.trim());
    if (isClosed && line.type !== 'complaint') break;
    isClosed ||= line.type === 'close';
    yield `${JSON.stringify(line)}\n`;
  }
  yield ending;
}

export async function tally(
  path: string,
  sharePaths: string[],
  options: OutputOptions & MaybeRedis,
): Promise<void> {
  await checkOutput(options);
  // A trustee of version 1 wrote its share bare.
  const shares = (await readObjects(sharePaths, 'release', 'decryption share')).flat();
  const { name, chunks } = sourceOf(path);
  await withScratchFolder(async (folder) => {
    // It is read twice, and may be a pipe.
    const copy = join(folder, 'closed');
    await writeAtomically(copy, chunks, {});
    const sums = await withWorkers(options, (workers) =>
      checkRecordFile({ name, chunks: readChunks(copy) }, (record, watch) =>
        tallyElection(record, { ...watch, workers }),
      ),
    );
    const { results, ending } = await withProgress('Decrypting', (watch) =>
      sums.finish(shares, watch),
    );
    await writeText(recordWithEnding(copy, ending), options);
    await writeText([resultsCsv(sums.election.manifest, results)], {});
  });
}

interface VerifyFlags extends MaybeRedis, NetworkOptions, OutputOptions {
  electionId?: string;
  code?: string[];
  receipt?: string[];
  json?: boolean;
  rankings?: string;
  question?: number;
}

function checkCounted({ find }: VerifiedElection, code: string, name: string): void {
  const status = find(code);
  if (status === 'counted' || status === 'audited') return;
  const fault = {
    absent: `has no ballot with the code ${code}`,
    replaced: `a later ballot of the same voter replaced the one with the code ${code}`,
    void: `the ballot with the code ${code} is void, since its proof fails`,
  }[status ?? 'absent'];
  const problem = `${name} agrees with itself, but ${fault}.`;
  throw new BlindsumError('INVALID_RECORD', problem, 'That ballot was not counted.');
}

function factsOf(verified: VerifiedElection, codes: string[]): object {
  const { election, results, ballots, audits, trustees, find } = verified;
  const { replaced, voided, replacedMembers, closedAt, objections, statements } = verified;
  const { id, boardId, manifest } = election;
  return {
    ...{ id, boardId, title: manifest.title, ballots, audits, trustees },
    ...{ replaced, voided, replacedMembers, closedAt, objections, statements },
    codes: Object.fromEntries(codes.map((code) => [code, find(code)])),
    questions: manifest.questions.map(({ title, options }, at) => ({
      ...{ title, options },
      ...results[at],
    })),
  };
}

function describeVerified(verified: VerifiedElection, codes: string[]): string[] {
  const { election, ballots, audits, trustees, find } = verified;
  const { title, roll, voters } = election.manifest;
  return [
    `election: ${election.id}`,
    ...codes.map((code) => `code ${code}: ${find(code)}`),
    `title: ${asVisibleJson(title)}`,
    `ballots: ${ballots}${roll ? ` of ${roll.size} voters` : ''}`,
    ...(audits > 0 ? [`audits: ${audits}`] : []),
    `decrypted by trustees: ${trustees.join(', ')}`,
    ...describeTurnout(verified, voters),
  ];
}

export async function verify(argument: string | undefined, options: VerifyFlags): Promise<void> {
  const rankingsFile = options.rankings && { ...options, out: options.rankings };
  if (options.question !== undefined && !rankingsFile)
    throw invalid('--question says whose answers to save.', 'Add --rankings.');
  await checkOutput(options);
  if (rankingsFile) await checkOutput(rankingsFile);
  const held = await readReceipts(options.receipt);
  const given = [...(options.code ?? []), ...held.map(({ trackingCode }) => trackingCode)];
  const codes = [...new Set(given.map((code) => readCode(code)))];
  // One that is not signed is as good as its code.
  const receipts = held.filter(({ signature }) => signature !== null);
  const verified = await withRecord(argument, options, async (source, claims) => {
    const { electionId } = options;
    const proved = await withWorkers(options, (workers) =>
      checkRecordFile(source, (record, watch) =>
        verifyElection(record, { ...watch, workers, electionId, receipts }),
      ),
    );
    checkClaims(claims, { id: proved.election.boardId, result: proved.results });
    for (const code of codes) checkCounted(proved, code, source.name);
    return proved;
  });
  if (rankingsFile) await writeText([rankingsCsv(verified, options.question)], rankingsFile);
  if (options.json) return printLines(asVisibleJson(factsOf(verified, codes)));
  const summary = `${describeVerified(verified, codes).join('\n')}\n\n`;
  await writeText([summary, resultsCsv(verified.election.manifest, verified.results)], {});
}
