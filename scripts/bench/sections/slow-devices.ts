// A voter's whole wait, from opening the page to a signed ballot, on a slowed processor.
import { duration } from '../cells.js';
import { hasChromium } from '../in-chromium.js';
import { printRow, printTable } from '../report.js';
import { median, sized } from '../timing.js';

const SLOWDOWNS = [1, 4, 10];
const VISITS = 5;

export async function slowDevices(): Promise<void> {
  if (!hasChromium('Slow devices')) return;
  const { withVoters } = await import('../voter.js');
  await withVoters(async (elect) => {
    printTable('From opening a page to a signed ballot', ['processor', 'median']);
    for (const rate of SLOWDOWNS) {
      const visit = await elect(10);
      const times: number[] = [];
      while (times.length < sized(VISITS, 1)) times.push((await visit(rate)).ms);
      printRow(rate === 1 ? 'as it is' : `${rate}× slower`, duration(median(times)));
    }
  });
}
