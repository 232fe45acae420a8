// Finishing a closed record, and verifying a published one.
import { join } from 'node:path';
import { readCode } from '../../../board/fields.js';
import { LineReader } from '../../../board/record/line-reader.js';
import { BlindsumError, located } from '../../../runtime/errors.js';
import {
  RecordError,
  type RecordSource,
  tallyElection,
  verifyElection,
} from '../../../voting/index.js';
import { readChunks, writeAtomically } from '../../files.js';
import type { MaybeRedis } from '../../jobs/address.js';
import type { Source } from '../../text.js';
import type { OutputOptions } from '../options.js';
import { printLines, writeText } from '../output.js';
import { withWorkers } from '../redis.js';
import { readObjects } from '../roles/objects.js';
import { checkOutput, withScratchFolder } from '../roles/outputs.js';
import { asVisibleJson } from '../roles/text.js';
import { sourceOf } from '../streams.js';
import { type ProgressOptions, signal, withProgress } from '../terminal.js';
import { resultsCsv } from './report.js';

/** Runs a check of a record under a progress bar. A fault gains the file's name. */
export function checkRecordFile<T>(
  { name, chunks }: Source,
  check: (record: RecordSource, watch: ProgressOptions) => Promise<T>,
): Promise<T> {
  return withProgress('Checking', (watch) => check(chunks, watch)).catch((error) =>
    Promise.reject(error instanceof RecordError ? located(error, name) : error),
  );
}

/** A checked record up to its closing, in plain UTF-8 however it was saved, and then its ending. */
export async function* recordWithEnding(
  closedPath: string,
  ending: string,
): AsyncGenerator<string> {
  const reader = new LineReader(readChunks(closedPath), signal);
  try {
    for (let isClosed = false; !isClosed; ) {
      const line = await reader.next('manifest', 'key', 'ballot', 'close');
      isClosed = line.type === 'close';
      yield `${JSON.stringify(line)}\n`;
    }
    yield ending;
  } finally {
    reader.close();
  }
}

export async function tally(
  path: string,
  sharePaths: string[],
  options: OutputOptions & MaybeRedis,
): Promise<void> {
  await checkOutput(options);
  const [shares] = await readObjects(sharePaths, 'decryption share');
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

export async function verify(
  path: string | undefined,
  options: MaybeRedis & { electionId?: string; code?: string[]; json?: boolean },
): Promise<void> {
  const wanted = (options.code ?? []).map((code) => readCode(code));
  const source = sourceOf(path);
  const { election, results, ballots, audits, trustees, find } = await withWorkers(
    options,
    (workers) =>
      checkRecordFile(source, (record, watch) =>
        verifyElection(record, { ...watch, workers, electionId: options.electionId }),
      ),
  );
  const missing = wanted.find((code) => !find(code));
  if (missing)
    throw new BlindsumError(
      'INVALID_RECORD',
      `${source.name} agrees with itself, but has no ballot with the code ${missing}.`,
      `Unless a later ballot replaced it, that vote was not counted.`,
    );

  const { id, manifest } = election;
  if (options.json) {
    const questions = manifest.questions.map(({ title, options }, index) => ({
      title,
      options,
      ...results[index],
    }));
    const codes = Object.fromEntries(wanted.map((code) => [code, find(code)]));
    const facts = { id, title: manifest.title, ballots, audits, trustees, codes, questions };
    return printLines(asVisibleJson(facts));
  }
  const lines = [
    `election: ${id}`,
    ...wanted.map((code) => `code ${code}: ${find(code)}`),
    `title: ${asVisibleJson(manifest.title)}`,
    `ballots: ${ballots} of ${manifest.voters.length} voters`,
    `audits: ${audits}`,
    `decrypted by trustees: ${trustees.join(', ')}`,
  ];
  await writeText([`${lines.join('\n')}\n\n`, resultsCsv(manifest, results)], {});
}
