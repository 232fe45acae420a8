// Changes that a dishonest server might make to a record, for a rehearsal.
import { fromText, toText } from 'blindsum';
import { RecordError, verifyElection } from 'blindsum/voting';
import { type Cheat, cheatList } from './attempts.js';

/** The fields that the forgeries touch. Each line has only those of its type. */
interface Line {
  type: string;
  bytes: string;
  members: [{ weight: number }];
  totals: [number];
  result: [{ totals: [number] }];
}

const first = (lines: Line[], type: string): Line =>
  lines.find((line) => line.type === type) as Line;

export function forgeries(board: { id: string; url: string }): HTMLElement {
  const forgery = (name: string, how: string, change: (lines: Line[]) => unknown): Cheat => ({
    name,
    how,
    async run() {
      const response = await fetch(`${board.url}/record`);
      if (!response.ok) throw new Error('The server did not give the record. Try again.');
      const texts = (await response.text()).trim().split('\n');
      const lines: Line[] = texts.map((text) => JSON.parse(text));
      change(lines);
      const forged = lines.map((line) => `${JSON.stringify(line)}\n`);
      try {
        await verifyElection(forged, { electionId: board.id });
        return undefined;
      } catch (error) {
        if (error instanceof RecordError) return `That record is not valid. ${error.problem}`;
        throw error;
      }
    },
  });
  return cheatList([
    forgery('Raise a total', 'Adds 1 to the first option in the result.', (lines) => {
      first(lines, 'result').totals[0]++;
      first(lines, 'result').result[0].totals[0]++;
    }),
    forgery('Drop a ballot', 'Leaves the first ballot out.', (lines) =>
      lines.splice(lines.indexOf(first(lines, 'ballot')), 1),
    ),
    forgery('Alter a ballot', 'Flips one bit in the middle of the first ballot.', (lines) => {
      const ballot = first(lines, 'ballot');
      const bytes = fromText(ballot.bytes);
      (bytes[bytes.length >> 1] as number) ^= 1;
      ballot.bytes = toText(bytes);
    }),
    forgery('Change a weight', 'Gives the first voter more weight after the vote.', (lines) => {
      first(lines, 'roll').members[0].weight++;
    }),
  ]);
}
