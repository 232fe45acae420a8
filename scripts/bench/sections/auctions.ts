import { atMost, count, duration, megabytes, ratio, type Show } from '../cells.js';
import { measure } from '../measure.js';
import { printRow, printTable } from '../report.js';

/** From 100 bids to 1,000. */
const [LINEAR, LOGARITHMIC] = [11, 1.5];

export async function auctions(): Promise<void> {
  const figure = await measure('auctions');
  printTable('An auction', ['job', '100 bids', '1000 bids', 'ratio', 'target']);
  const row = (label: string, name: string, show: Show, target?: number): void => {
    const [few, many] = [figure(`few ${name}`), figure(`many ${name}`)];
    printRow(
      label,
      show(few),
      show(many),
      ratio(many / few),
      target ? atMost(many / few, target) : '',
    );
  };
  row('settling', 'settle', duration, LINEAR);
  row('its processor time', 'processor', duration);
  row('comparisons', 'comparisons', count, LINEAR);
  row('rounds', 'rounds', count, LOGARITHMIC);
  row('traffic, both ways', 'traffic', megabytes);
  row('`sealBid`, per bid', 'seal', duration);
  row('`submit` in a batch, per bid', 'check', duration);
}
