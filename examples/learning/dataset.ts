// Shares a table's columns out between the parties, and its rows between training and testing.
import { createHash } from 'node:crypto';
import { BlindsumError } from 'blindsum';
import {
  type CsvHeader,
  type CsvOptions,
  type CsvRow,
  type CsvSelection,
  readCsv,
  type Source,
} from 'blindsum/node';
import { at, upTo } from './lists.js';
import type { GuestHoldings, Holdings } from './parties.js';
import type { Columns } from './session.js';

export interface Dataset {
  guest: GuestHoldings;
  host: Holdings;
  /** The labels of the unseen rows, which neither party gets. */
  truth: ArrayLike<number>;
}

/** Columns go by name or by number. */
export interface Layout
  extends Pick<
    CsvOptions,
    'encoding' | 'separator' | 'decimalMark' | 'header' | 'headerRow' | 'firstRow'
  > {
  /** The column of the label. Default: the last one. */
  label?: string | undefined;
  /** The host's columns. Default: the second half of the features. */
  host?: string[] | undefined;
  ignore?: string[] | undefined;
}

const MIN_ROWS = 10;

const refuse = (reason: string): BlindsumError => new BlindsumError('INVALID_ARGUMENT', reason);

/** The places of the label, and of each party's features. */
function shareOut(
  header: CsvHeader,
  layout: Layout,
): { label: number; guest: number[]; host: number[] } {
  const find = (name: string): number => header.find(name);
  const last = header.names.findLastIndex(Boolean);
  const label = layout.label === undefined ? last : find(layout.label);
  const others = new Set([label, ...(layout.ignore ?? []).map(find)]);
  const features = upTo(last + 1).filter((place) => !others.has(place));
  const host = new Set(layout.host?.map(find) ?? features.slice(Math.ceil(features.length / 2)));
  const guest = features.filter((place) => !host.has(place));
  if ([...host].some((place) => others.has(place)))
    throw refuse('--host names the label or an ignored column. Name only features.');
  if (guest.length === 0 || host.size === 0)
    throw refuse('Each party needs one feature or more. Check --host and --ignore.');
  return { label, guest, host: [...host] };
}

/** The two values of the label, in any letter case, as 0 and 1 in their sorted order. */
function labelsOf(rows: CsvRow[]): number[] {
  const values = new Set<string>();
  const labels = rows.map(({ number, texts }) => {
    const label = at(texts, 0).normalize('NFC').toLowerCase();
    if (values.add(label).size <= 2) return label;
    throw refuse(
      `Row ${number} has a third label. Name a column of two values with --label; if the header holds numbers, pass --header-row.`,
    );
  });
  const [, positive] = [...values].sort();
  if (positive === undefined) throw refuse('The file needs two labels. Check --label.');
  return labels.map((label) => Number(label === positive));
}

export async function readDataset(file: string | Source, layout: Layout = {}): Promise<Dataset> {
  const { encoding, separator, decimalMark, headerRow, firstRow } = layout;
  let guestColumns = 0;
  const select = (header: CsvHeader): CsvSelection => {
    const { label, guest, host } = shareOut(header, layout);
    guestColumns = guest.length;
    return { texts: [label], floats: [...guest, ...host] };
  };
  const options: CsvOptions = {
    encoding,
    separator,
    decimalMark,
    header: layout.header === false ? false : 'optional',
    headerRow,
    firstRow,
    blankAsZero: false,
    onSkip: (row) => console.error(`Row ${row} is read as a part of the header.`),
  };
  const rows: CsvRow[] = [];
  for await (const row of readCsv(file, select, options)) rows.push(row);

  const labels = labelsOf(rows);
  if (labels.length < MIN_ROWS) throw refuse(`The file needs ${MIN_ROWS} rows of data or more.`);
  const columns = at(rows, 0).floats.map((_, column) =>
    rows.map(({ floats }) => at(floats, column)),
  );
  return holdOut(columns.slice(0, guestColumns), columns.slice(guestColumns), labels);
}

/** Holds out a fifth of the rows, and mixes them all the same way in every run. */
function holdOut(guest: Columns, host: Columns, labels: ArrayLike<number>): Dataset {
  // Files are often sorted by label, and batches are runs of rows. The order is no secret.
  const hashes = upTo(labels.length).map((row) =>
    createHash('sha256').update(String(row)).digest().readUIntBE(0, 6),
  );
  const order = upTo(labels.length).sort((a, b) => at(hashes, a) - at(hashes, b));
  const unseen = order.splice(0, Math.floor(order.length / 5));
  const pick = (column: ArrayLike<number>, rows: number[]): number[] =>
    rows.map((row) => at(column, row));
  const cut = (columns: Columns): Holdings => ({
    training: columns.map((column) => pick(column, order)),
    unseen: columns.map((column) => pick(column, unseen)),
  });
  return {
    guest: { ...cut(guest), labels: pick(labels, order) },
    host: cut(host),
    truth: pick(labels, unseen),
  };
}
