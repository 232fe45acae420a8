// Measures the schemes one after another.
import { byId } from '../shared/dom.js';
import { plainly } from '../shared/failure.js';
import { chartOf } from './chart.js';
import { exclusively, offerLevels, textOf } from './controls.js';
import { lab } from './lab.js';
import { type Row, tableOf } from './table.js';
import { isSlowToKey, settingOf, type Variant, variantsOf } from './variants.js';

const labelOf = ({ scheme, name }: Variant): string => (name ? `${scheme}, ${name}` : scheme);

function entrants(schemes: string[]): Variant[] {
  const count = textOf('cover') === 'variants' ? undefined : 1;
  return schemes
    .flatMap((scheme) => variantsOf(scheme).slice(0, count))
    .sort((a, b) => Number(isSlowToKey(a.scheme)) - Number(isSlowToKey(b.scheme)));
}

async function measure(variant: Variant, place: string, stop: AbortSignal): Promise<Row> {
  const [label, seconds] = [labelOf(variant), Number(textOf('patience'))];
  const signal = AbortSignal.any([stop, AbortSignal.timeout(1000 * seconds)]);
  const onStep = (step: string): void => {
    byId('race-status').textContent = `${place}: ${label}, ${step}…`;
  };
  try {
    const setting = settingOf(variant, Number(textOf('race-security')));
    return { label, figures: await lab.run('measure', setting, { signal, onStep }) };
  } catch (error) {
    return { label, note: signal.aborted ? `Not done in ${seconds} s.` : plainly(error) };
  }
}

async function race(variants: Variant[], stop: AbortSignal): Promise<void> {
  const level = `${textOf('race-security')}-bit security`;
  const rows: Row[] = [];
  byId('figures').hidden = true;
  for (const variant of variants) {
    const row = await measure(variant, `${rows.length + 1} of ${variants.length}`, stop);
    if (stop.aborted) break;
    rows.push(row);
    byId('chart').replaceChildren(...chartOf(rows));
    byId('table').replaceChildren(tableOf(rows, `In this browser, at ${level}`));
    byId('figures').hidden = false;
  }
  const measured = rows.filter(({ figures }) => figures).length;
  byId('race-status').textContent =
    `${stop.aborted ? 'Stopped' : 'Done'}: measured ${measured} of ${variants.length} at ${level}.`;
}

export function startRace(schemes: string[]): void {
  offerLevels('race-security');
  byId('race').onsubmit = (event) => {
    event.preventDefault();
    exclusively('stop', (stop) => race(entrants(schemes), stop));
  };
}
