// The targets among a run's tables, and how they stand.
import { type Cell, type Quantity, textOf, type Verdict } from './cells.js';
import type { SectionResult, Table, Target } from './results.js';

const isVerdict = (cell: Cell): cell is Verdict => typeof cell !== 'string' && 'met' in cell;
const isOfPeer = (cell: Cell): cell is Quantity => typeof cell !== 'string' && 'of' in cell;

function targetsOf({ title, headings, rows }: Table): Target[] {
  return rows.flatMap((cells) =>
    cells.flatMap((cell, column) => {
      if (!isVerdict(cell)) return [];
      const peer = cells.find(isOfPeer)?.of;
      const row = textOf(cells[0] ?? '') + (peer ? `, beside ${peer}` : '');
      const [measure, shown] = [headings[column - 1] ?? '', textOf(cells[column - 1] ?? '')];
      return { table: title, row, measure, shown, ...cell };
    }),
  );
}

export const listTargets = (sections: SectionResult[]): Target[] =>
  sections.flatMap(({ tables }) => tables.flatMap(targetsOf));

export function summarise(targets: Target[]): string {
  const tally = (label: string, some: Target[]): string[] => {
    const missed = some.filter(({ met }) => !met);
    const lines = missed.map(
      ({ table, row, measure, shown, text }) => `- ${table}: ${row}: ${measure} ${shown}, ${text}`,
    );
    return some.length
      ? [`${label}: ${some.length - missed.length} of ${some.length} met.`, ...lines]
      : [];
  };
  const lines = [
    ...tally(
      'Targets',
      targets.filter((target) => !target.stretch),
    ),
    ...tally(
      'Stretch targets',
      targets.filter((target) => target.stretch),
    ),
  ];
  return lines.join('\n') || 'These sections have no targets.';
}
