// The result of a ranked or write-in question: who won, and a chart that steps through the rounds.
import type { RankedResult, Round } from 'blindsum/voting';
import { type Content, element, isolated } from '../shared/dom.js';
import { counted } from '../shared/words.js';
import './ranked.css';

const TIE_BREAKS = {
  'earlier round': ' An earlier round broke the tie.',
  order: ' The order of the options broke the tie.',
};

const figure = (votes: number): string => votes.toLocaleString('en', { maximumFractionDigits: 2 });

/** A write-in may be spelt to look like an option. */
const writeInMark = (): HTMLElement => element('small', { className: 'quiet' }, ' write-in');

function namesOf(names: readonly string[]): Content[] {
  const joint = (at: number): string => (at === 0 ? '' : at < names.length - 1 ? ', ' : ' and ');
  return names.flatMap((name, at) => [joint(at), element('strong', {}, isolated(name))]);
}

function methodOf({ method, quota = 0 }: RankedResult): string {
  return {
    irv: 'Instant runoff: the last drops out, until one has a majority of the ballots that are left.',
    stv: `Single transferable vote: ${counted(quota, 'vote')} win a seat, and so does being left when the others have dropped out.`,
    schulze:
      "Schulze's method compares every pair. Each round sets the winner against one rival. Where defeats run in a circle, the weakest is set aside.",
    plurality: 'The most votes win.',
  }[method];
}

function eventsOf({ elected, eliminated, surplus, tieBreak }: Round): Content[] {
  const sentence = (names: string[], rest: string): Content[] =>
    names.length > 0 ? [...namesOf(names), rest] : [];
  return [
    ...sentence(elected, elected.length > 1 ? ' are elected. ' : ' is elected. '),
    ...sentence(surplus ? [surplus] : [], ' has votes to spare, which go to their next choices.'),
    ...sentence(
      eliminated ? [eliminated] : [],
      ' drops out. Those ballots go to their next choices.',
    ),
    tieBreak ? TIE_BREAKS[tieBreak] : '',
  ];
}

/** A bar in two parts, the votes held before and those just gained, with a mark at `goal`. */
function bar(held: number, gained: number, goal: number | undefined, scale: number): HTMLElement {
  const part = (className: string, votes: number): HTMLElement => {
    const made = element('span', { className });
    made.style.width = `${(100 * votes) / scale}%`;
    return made;
  };
  const parts = [part('held', held), part('gained', gained)];
  if (goal !== undefined) parts.push(part('goal', goal));
  return element('span', { className: 'bar', ariaHidden: 'true' }, ...parts);
}

/** The votes that it takes to be elected in a round, where the method has such a number. */
function goalOf({ method, quota, valid }: RankedResult, { exhausted }: Round): number | undefined {
  return method === 'irv' ? Math.floor((valid - exhausted) / 2) + 1 : quota;
}

/** The rows of one round, in an order and on a scale that are the same in every round. */
function rowsOf(result: RankedResult): (index: number) => HTMLElement[] {
  const { method, candidates, rounds, winners, totals } = result;
  const peaks = candidates.map((_, at) => Math.max(...rounds.map(({ votes }) => votes[at] ?? 0)));
  const scale = Math.max(1, ...peaks, ...rounds.map((round) => goalOf(result, round) ?? 0));
  const standing = (at: number): number =>
    (peaks[at] as number) + (winners.includes(candidates[at] as string) ? scale : 0);
  const order = [...candidates.keys()].sort((a, b) => standing(b) - standing(a));

  return (index) => {
    const round = rounds[index] as Round;
    const elected = rounds.slice(0, index + 1).flatMap((earlier) => earlier.elected);
    return order.flatMap((at) => {
      const [name, votes] = [candidates[at] as string, round.votes[at]];
      if (typeof votes !== 'number') return [];
      const before = method === 'schulze' ? votes : (rounds[index - 1]?.votes[at] ?? votes);
      const gained = Math.max(0, votes - before);
      const tone = elected.includes(name) ? 'good' : name === round.eliminated ? 'bad' : '';
      return element(
        'li',
        { className: `tally ${tone}` },
        element('span', {}, isolated(name), at < totals.length ? '' : writeInMark()),
        bar(votes - gained, gained, goalOf(result, round), scale),
        element(
          'span',
          { className: 'votes' },
          element('strong', {}, figure(votes)),
          element('small', { className: 'quiet' }, gained > 0 ? ` +${figure(gained)}` : ''),
        ),
      );
    });
  };
}

function footnoteOf(result: RankedResult, round: Round): string {
  const goal = goalOf(result, round);
  const idle = result.method === 'schulze' ? 'Ballots that rank neither' : 'Votes for nobody left';
  return [
    goal !== undefined && `The line marks ${counted(goal, 'vote')}.`,
    round.exhausted > 0 && `${idle}: ${figure(round.exhausted)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** It opens on the last round. Its controls stand above the bars, whose number changes. */
function stepper(result: RankedResult): HTMLElement[] {
  const { rounds } = result;
  const [rowsIn, last] = [rowsOf(result), String(rounds.length)];
  const slider = element('input', { type: 'range', min: '1', max: last, ariaLabel: 'Round' });
  const caption = element('p', { role: 'status' });
  const bars = element('ul', { className: 'bars' });
  const footnote = element('p', { className: 'hint' });
  const show = (number: number): void => {
    slider.valueAsNumber = number;
    const index = slider.valueAsNumber - 1;
    const round = rounds[index] as Round;
    const place = rounds.length > 1 ? `Round ${slider.value} of ${last}. ` : '';
    caption.replaceChildren(place, ...(place || round.tieBreak ? eventsOf(round) : []));
    bars.replaceChildren(...rowsIn(index));
    footnote.textContent = footnoteOf(result, round);
  };
  const step = (sign: string, ariaLabel: string, by: number): HTMLElement => {
    const onclick = (): void => show(slider.valueAsNumber + by);
    return element('button', { type: 'button', className: 'small', ariaLabel, onclick }, sign);
  };
  slider.oninput = () => show(slider.valueAsNumber);
  show(rounds.length);
  const controls = element(
    'div',
    { className: 'stepper', hidden: rounds.length === 1 },
    step('←', 'Previous round', -1),
    slider,
    step('→', 'Next round', 1),
  );
  return [controls, caption, bars, footnote];
}

/** Build it once for a result: it keeps the round that its reader has stepped to. */
export function roundsChart(title: string, result: RankedResult): HTMLElement {
  const { winners, valid, blank, spoiled } = result;
  const ballots = `${counted(valid, 'valid ballot')}, ${figure(blank)} blank, ${figure(spoiled)} spoiled.`;
  return element(
    'div',
    { className: 'rounds' },
    element('h3', { dir: 'auto' }, title),
    winners.length > 0
      ? element('p', {}, winners.length > 1 ? 'Winners: ' : 'Winner: ', ...namesOf(winners))
      : element('p', {}, 'No ballot names anybody, so there is no winner.'),
    element('p', { className: 'hint' }, ballots, winners.length > 0 ? ` ${methodOf(result)}` : ''),
    ...(winners.length > 0 ? stepper(result) : []),
  );
}
