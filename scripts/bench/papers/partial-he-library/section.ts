import { time } from '../../cells.js';
import { type Figure, measure } from '../../measure.js';
import { addPlot, printRow, printTable } from '../../report.js';
import { beside } from '../cells.js';
import type { Outcome, Pair } from '../plots.js';
import {
  KEY_BITS,
  OPERATIONS,
  type Operation,
  PROTOCOLS,
  type Protocol,
  SCHEMES,
  type SchemeName,
  type Table,
} from './data.js';

/** Why a scheme lacks one row, or all of them. */
type Gaps<Row extends string> = Partial<Record<SchemeName, string | Partial<Record<Row, string>>>>;

const MISSING_OPERATIONS: Gaps<Operation> = {
  DGK: { 'sign and verify': 'forgeable' },
  GM: { scale: '', 'sign and verify': '' },
};

const MISSING_PROTOCOLS: Gaps<Protocol> = {
  Paillier: { 'protocol 1': 'as DGK', 'protocol 3': 'as DGK' },
  DGK: {
    'divide, approximately': 'no room to mask',
    divide: 'no room to mask',
    'protocol 2': 'no room to mask',
  },
  ElGamal: 'not offered',
};

/** Gives the cells for 2048-bit keys. */
async function compare<Row extends string>(
  title: string,
  job: 'partialHeOperations' | 'partialHeProtocols',
  schemes: readonly SchemeName[],
  { count, seconds }: Table<Row>,
  gaps: Gaps<Row>,
): Promise<Pair[]> {
  printTable(title, ['key bits', 'job', ...schemes]);
  const pairs: Pair[] = [];
  for (const bits of KEY_BITS) {
    const columns: (Figure | string)[] = [];
    for (const name of schemes) {
      const gap = gaps[name] ?? (name === 'ElGamal' && bits < 2048 ? 'no such group' : {});
      columns.push(
        typeof gap === 'string'
          ? gap
          : await measure(job, { subject: JSON.stringify({ name, bits }) }),
      );
    }
    for (const [row, printed] of Object.entries(seconds[bits]) as [Row, number[]][]) {
      const cells = schemes.map((name, i) => {
        const [column = '', gap, total] = [columns[i], gaps[name], printed[i]];
        const ours: Outcome =
          typeof column === 'string'
            ? column
            : ((typeof gap === 'object' ? gap[row] : undefined) ?? column(row));
        const paper = total === 0 ? `under ${time(1000 / count)}` : total && (1000 * total) / count;
        if (bits === 2048 && paper) pairs.push({ label: `${name}: ${row}`, ours, paper });
        return beside(ours, paper);
      });
      printRow(String(bits), row, ...cells);
    }
  }
  return pairs;
}

export async function partialHeLibrary(): Promise<void> {
  const operations = await compare(
    "Quijano and Akkaya's Tables I and III: operations",
    'partialHeOperations',
    SCHEMES,
    OPERATIONS,
    MISSING_OPERATIONS,
  );
  const protocols = await compare(
    "Quijano and Akkaya's Tables II and IV: protocols",
    'partialHeProtocols',
    SCHEMES.slice(0, 3),
    PROTOCOLS,
    MISSING_PROTOCOLS,
  );
  addPlot('partial-he-library', {
    title: 'Operations and protocols under 2048-bit keys',
    pairs: [...operations, ...protocols],
  });
}
