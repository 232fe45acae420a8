// Reading a record from a file or a board, and saying what it holds.
import { RecordError, type RecordSource } from '../../../board/record/line-reader.js';
import type { Turnout, VerifiedList } from '../../../board/record/verify.js';
import type { Member } from '../../../board/roll.js';
import { BlindsumError, invalid, located } from '../../../runtime/errors.js';
import { readChunks, writeAtomically } from '../../files.js';
import type { OutputOptions } from '../options.js';
import { sourceOf } from '../streams.js';
import { type ProgressOptions, signal, withProgress } from '../terminal.js';
import { isBoard, type NamedBoard, type NetworkOptions, withBoard } from './board.js';
import { asVisibleJson } from './text.js';

export interface NamedRecord {
  name: string;
  chunks: RecordSource;
}

/** Runs a check of a record under a progress bar. A fault gains the record's name. */
export function checkRecordFile<T>(
  { name, chunks }: NamedRecord,
  check: (record: RecordSource, watch: ProgressOptions) => Promise<T>,
): Promise<T> {
  return withProgress('Checking', (watch) => check(chunks, watch)).catch((error) =>
    Promise.reject(error instanceof RecordError ? located(error, name) : error),
  );
}

/** What a board claims, to be compared with what its record proves. */
export interface Claims {
  id: string;
  result: unknown;
}

export function checkClaims(claims: Claims | undefined, proved: Claims): void {
  if (
    !claims ||
    JSON.stringify([claims.id, claims.result]) === JSON.stringify([proved.id, proved.result])
  )
    return;
  const problem =
    claims.id === proved.id
      ? 'The board states another result than its own record proves.'
      : "The board gave another board's record.";
  throw new BlindsumError('INVALID_RECORD', problem, 'Do not trust it, and tell the trustees.');
}

async function claimsOf({ link }: NamedBoard): Promise<Claims> {
  const { stage, result } = await link.state({ signal });
  if (stage === 'finished') return { id: link.id, result };
  const problem = stage === 'cancelled' ? 'It was cancelled.' : 'There is no result yet.';
  throw new BlindsumError('WRONG_STATE', problem, '"status" tells more.');
}

/**
 * Gives `use` the record in a file, or that of a finished board with what that board claims. A
 * board's record is first saved to `out`, so that a false one is kept as evidence.
 */
export async function withRecord<T>(
  argument: string | undefined,
  options: NetworkOptions & OutputOptions,
  use: (record: NamedRecord, claims?: Claims) => Promise<T>,
): Promise<T> {
  const { out, force } = options;
  if (!(await isBoard(argument))) {
    if (out === undefined) return use(sourceOf(argument));
    throw invalid('--out saves the record of a board, and this one is in a file already.');
  }
  return withBoard(argument as string, options, async (board) => {
    const claims = await claimsOf(board);
    const chunks = board.link.record({ signal });
    if (out === undefined) return use({ name: board.name, chunks }, claims);
    await writeAtomically(out, chunks, { overwrite: force });
    return use({ name: out, chunks: readChunks(out) }, claims);
  });
}

/** A line for each thing that is unusual about a closed list. */
export function describeTurnout(
  turnout: Turnout & Partial<VerifiedList>,
  members: readonly Member[] | null,
): string[] {
  const { replaced, voided, replacedMembers, objections, statements = [] } = turnout;
  const memberAt = (number: number): string => {
    const name = members?.[number]?.name;
    return `roll ${number + 1}${name === undefined ? '' : ` (${asVisibleJson(name)})`}`;
  };
  return [
    ...(replaced > 0 ? [`replaced by later ones: ${replaced}`] : []),
    ...(voided > 0 ? [`void, for a proof that fails: ${voided}`] : []),
    ...replacedMembers.map((number) => `credential replaced by the organiser: ${memberAt(number)}`),
    ...objections.map(
      ({ number, credential, text }) =>
        `complaint of ${number === null ? credential : memberAt(number)}: ${asVisibleJson(text)}`,
    ),
    ...statements.map(
      ({ trustee, gone }) => `trustee ${trustee} stated as gone: ${gone.join(', ')}`,
    ),
  ];
}
