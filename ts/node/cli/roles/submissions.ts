// The intake of files of ballots or bids.
import { BlindsumError, type ErrorCode, located } from '../../../runtime/errors.js';
import { safeCsv } from '../csv/output.js';
import { writeText } from '../output.js';
import { openSources } from '../streams.js';
import { printError, signal } from '../terminal.js';
import { type ObjectInFile, type ObjectKind, objectsIn } from './objects.js';

/** How many submissions share a batch of proofs and a write to the disk. */
const GROUP = 256;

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
