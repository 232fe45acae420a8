import { atMost, duration, megabytes, ratio, type Show } from '../cells.js';
import { type Figure, measure } from '../measure.js';
import { printRow, printSkipped, printTable } from '../report.js';
import { sized } from '../timing.js';

/** Against second price by the first release's two parties, which proved nothing. */
const [SETTLING, VERIFYING] = [1.5, 0.75];
/** For ten times the bids. */
const LINEAR = 11;

const hold = (bids: number, units: number): Promise<Figure> =>
  measure('auction', { subject: `${bids} ${units}` });

async function besideRelease(bids: number, secondPrice: Figure): Promise<void> {
  const title = 'An auction beside the first release';
  if (!process.env.BLINDSUM_RELEASE)
    return printSkipped(title, 'BLINDSUM_RELEASE does not name a built checkout of eb1c21e');
  const release = (await measure('releaseAuction', { subject: String(bids) }))('settle');
  // The zero tests are longest when half of the bids win.
  const units = Math.ceil(bids / 2) - 1;
  const cases = [
    ['second price', secondPrice],
    [`${units} units`, await hold(bids, units)],
  ] as const;
  printTable(title, ['job', 'time', 'first release', 'ratio', 'target']);
  for (const [name, figure] of cases)
    for (const [label, job, target] of [
      ['settling', 'settle', SETTLING],
      ['`verifyAuction`', 'verify', VERIFYING],
    ] as const) {
      const share = figure(job) / release;
      printRow(
        `${label}, ${name}`,
        duration(figure(job)),
        duration(release),
        ratio(share),
        atMost(share, target),
      );
    }
}

export async function auctions(): Promise<void> {
  const bids = sized(1000, 10);
  const [few, many] = [await hold(Math.max(bids / 10, 2), 1), await hold(bids, 1)];
  printTable('An auction', ['job', '100 bids', '1000 bids', 'ratio', 'target']);
  const row = (label: string, name: string, show: Show, target?: number): void => {
    const growth = many(name) / few(name);
    printRow(
      label,
      show(few(name)),
      show(many(name)),
      ratio(growth),
      target ? atMost(growth, target) : '',
    );
  };
  row('settling', 'settle', duration, LINEAR);
  row('from the close to the result', 'whole', duration, LINEAR);
  row('`verifyAuction`', 'verify', duration, LINEAR);
  row('the record', 'record', megabytes);
  row('`sealBid`, per bid', 'seal', duration);
  row('`submit` in a batch, per bid', 'check', duration);
  await besideRelease(bids, many);
}
