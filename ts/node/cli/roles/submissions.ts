// What a ballot box and a bid box share: a folder with a log of submissions, and the intake of files.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BlindsumError, type ErrorCode, invalid, located } from '../../../runtime/errors.js';
import { type FileLog, fileLog } from '../../file-log.js';
import { writeAtomically } from '../../files.js';
import { LOG_HEADER } from '../../log-format.js';
import { safeCsv } from '../csv/output.js';
import { writeText } from '../output.js';
import { openSources, sizeOf } from '../streams.js';
import { printError, signal } from '../terminal.js';
import { type ObjectInFile, type ObjectKind, objectsIn } from './objects.js';
import { fillNewFolder } from './outputs.js';

const WAIT_MS = 60_000;
/** How many submissions share a batch of proofs and a write to the disk. */
const GROUP = 256;

/** The folder of a ballot box or a bid box: the file of its election or auction, and its log. */
export class SubmissionFolder {
  readonly #command: string;
  readonly #subjectName: string;
  readonly #logName: string;

  constructor(command: string, subjectName: string, logName: string) {
    this.#command = command;
    this.#subjectName = subjectName;
    this.#logName = logName;
  }

  /** Makes an empty box, which stays only if `finish` succeeds. */
  make(folder: string, subject: string, finish = async () => {}, mode = 0o777): Promise<void> {
    return fillNewFolder(folder, mode, async () => {
      await writeAtomically(join(folder, this.#subjectName), [`${subject}\n`], {});
      await writeAtomically(join(folder, this.#logName), [LOG_HEADER], {});
      await finish();
    });
  }

  async use<Subject>(
    folder: string,
    read: (path: string) => Promise<Subject>,
    work: (subject: Subject, log: FileLog) => Promise<void>,
  ): Promise<void> {
    const path = join(folder, this.#logName);
    // A fresh log in the place of a lost one would forget what the box has taken.
    if (!existsSync(path)) {
      const hint = `Check --box, or make one with "blindsum ${this.#command} open --box".`;
      throw invalid(`There is no ${path}.`, hint);
    }
    if (sizeOf(path) === 0) {
      const problem = `${path} is empty, which no box's log ever is.`;
      throw new BlindsumError('INVALID_RECORD', problem, 'Restore it from a copy.');
    }
    const subject = await read(join(folder, this.#subjectName));
    const log = fileLog(path, { waitMs: WAIT_MS, signal });
    try {
      await log.append([]); // so that a busy or damaged file is reported as such
      await work(subject, log);
    } finally {
      await log.close();
    }
  }
}

interface Intake {
  kinds: ObjectKind[];
  /** The header of the receipts, whose first column is the file. */
  header: string[];
  /** The code with which the command fails if any submission is refused. */
  code: ErrorCode;
  /** How many to submit at once. Default: GROUP. */
  group?: number | undefined;
  /** Submits one object, and gives the other columns of its receipt. */
  submit(submission: ObjectInFile): Promise<(string | number)[]>;
}

/** Prints a receipt or an error for each submission in the files. A bad one stops no other. */
export async function submitAll(paths: string[], intake: Intake): Promise<void> {
  const size = intake.group ?? GROUP;
  let [taken, refused] = [0, 0];
  const refuse = (error: unknown): void => {
    if (!(error instanceof BlindsumError) || signal.aborted) throw error;
    printError(error);
    refused++;
  };
  // One write for each group, so that a reader who leaves early stops no submission.
  const submitGroup = async (group: ObjectInFile[]): Promise<void> => {
    const rows: (string | number)[][] = [];
    const outcomes = await Promise.allSettled(group.map(intake.submit));
    let outage: unknown;
    for (const [index, outcome] of outcomes.entries()) {
      const { place } = group[index] as ObjectInFile;
      if (outcome.status === 'fulfilled') rows.push([place, ...outcome.value]);
      else if (outcome.reason?.code === 'UNAVAILABLE') outage ??= located(outcome.reason, place);
      else refuse(located(outcome.reason, place));
    }
    taken += rows.length;
    await writeText([safeCsv(rows)], {});
    // A disk or workers that have failed are no fault of a submission, and would fail the rest too.
    if (outage) throw outage;
  };

  await writeText([safeCsv([intake.header])], {});
  let waiting: ObjectInFile[] = [];
  for (const source of openSources(paths)) {
    await objectsIn(source, intake.kinds).then((objects) => {
      waiting = waiting.concat(objects);
    }, refuse);
    while (waiting.length >= size) await submitGroup(waiting.splice(0, size));
  }
  await submitGroup(waiting);
  if (refused > 0)
    throw new BlindsumError(intake.code, `The box took ${taken}, and refused ${refused}.`);
}
