// The numbers in a table, in batches.
import { type BlindsumError, located } from '../../../runtime/errors.js';
import { Faults } from '../../csv/faults.js';
import { nameOf } from '../../csv/header.js';
import { quoted, quotedList } from '../../csv/messages.js';
import type { Select } from '../../csv/read.js';
import type { Source } from '../../text.js';
import type { Group } from '../groups.js';
import { BATCH_CELLS, type Batch } from '../sheet.js';
import { notify } from '../terminal.js';
import { namesIn, pickColumns } from './columns.js';
import { type AnsweredRow, type PlainFlags, PlainRows } from './plain-rows.js';
import { checkTable, type TableFlags } from './table.js';

/** The flags of a command that has `--decimals`. */
export interface AmountFlags extends TableFlags {
  decimals: number;
}

export interface Amounts extends Batch<bigint> {
  /** Roughly how many bytes of the file lie before its end. */
  end: number;
}

/** Ends the search for the choices that were not listed, and says what it found. */
function settleChoices(name: string, { questions }: PlainRows, faults: Faults): void {
  for (const question of questions.filter(({ isListed }) => !isListed)) {
    try {
      question.settle();
      notify(`${name}: ${question}`);
    } catch (error) {
      faults.add(located(error, `${name}, column ${quoted(question.name)}`) as BlindsumError);
    }
  }
  faults.throwIfAny();
}

/**
 * Reads the columns that the flags pick. It yields at least one batch, which may be empty, and none
 * after a fault. It throws all the faults at the end of the file.
 */
export async function* readAmounts(
  source: Source,
  flags: PlainFlags,
  batchCells = BATCH_CELLS,
): AsyncGenerator<Amounts> {
  const { name } = source;
  const faults = new Faults({ name, byLine: flags.byLine });
  let plain!: PlainRows;
  const select: Select = (header, sample) => {
    const picked = pickColumns(header, sample, flags);
    const ids = picked.ids.map((place) => nameOf(header.names, place));
    if (ids.length > 0)
      notify(`${name}: Left out ${quotedList(ids)}. Only --columns takes ids and the like.`);
    plain = new PlainRows(header, picked, flags, faults);
    return plain.selection;
  };
  let isSound = true;
  async function* answeredRows(): AsyncGenerator<AnsweredRow> {
    // Rows wait for the end of the file if they may add a choice, and so a column to the box.
    const waiting: AnsweredRow[] = [];
    for await (const checked of checkTable(
      source,
      select,
      { ...flags, columns: namesIn(flags) },
      faults,
    )) {
      const row = plain.read(checked[0]);
      isSound = checked[1];
      if (plain.questions.every(({ isListed }) => isListed)) yield row;
      else if (isSound) waiting.push(row);
    }
    settleChoices(name, plain, faults);
    yield* waiting;
  }

  let [cells, rows, groups]: [bigint[], number[], Group[]] = [[], [], []];
  let last: AnsweredRow | undefined;
  const batch = (): Amounts => {
    const layout = plain.layout(last?.units ?? []);
    const end = last?.end ?? 0;
    return { ...layout, source: name, cells, rows, groups: layout.by && groups, end };
  };
  let isFirst = true;
  for await (last of answeredRows()) {
    plain.append(cells, last);
    rows.push(last.number);
    groups.push({ names: last.group });
    if (cells.length < batchCells) continue;
    if (isSound && faults.isEmpty) yield batch();
    [cells, rows, groups, isFirst] = [[], [], [], false];
  }
  faults.throwIfAny();
  if (isFirst || rows.length > 0) yield batch();
}
