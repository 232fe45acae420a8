// Changes that a dishonest server might make to a record.
import { fromText, toText } from 'blindsum';
import { RecordError, verifyElection } from 'blindsum/voting';
import type { Remote } from './server.js';
import type { Cheat } from './ui.js';

/**
 * The fields that the forgeries touch. Each line has only those of its type
 * (docs/formats/record.md).
 */
interface Line {
  type: string;
  bytes: string;
  manifest: { voters: [{ weight: number }] };
  questions: [{ totals: [number] }];
}

function first(lines: Line[], type: string): Line {
  return lines.find((line) => line.type === type) as Line;
}

export function forgeries(remote: Remote): Cheat[] {
  const forgery = (name: string, how: string, change: (lines: Line[]) => unknown): Cheat => ({
    name,
    how,
    async run() {
      const record = await remote.text('record');
      const lines: Line[] = record
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      change(lines);
      const forged = lines.map((line) => `${JSON.stringify(line)}\n`);
      try {
        await verifyElection(forged, { electionId: remote.election.id });
        return undefined;
      } catch (error) {
        if (error instanceof RecordError) return error.message;
        throw error;
      }
    },
  });
  return [
    forgery('Raise a total', 'Adds 1 to the first option in the result.', (lines) => {
      first(lines, 'result').questions[0].totals[0]++;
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
      first(lines, 'manifest').manifest.voters[0].weight++;
    }),
  ];
}
