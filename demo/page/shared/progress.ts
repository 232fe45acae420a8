// How far a board has come, and who has done which step.
import type { BoardState, Terms, TrusteeState } from 'blindsum/board';
import { element } from './dom.js';
import { type Standing, standingList, stepList } from './steps.js';
import { verdict } from './verdict.js';
import { counted, moment } from './words.js';

export interface BoardWords {
  /** "election" or "auction". */
  event: string;
  /** "ballot" or "bid". */
  entry: string;
  /** "Voting" or "Bidding". */
  activity: string;
}

const STEP_OF_STAGE = { roll: 0, key: 0, open: 1, stopped: 2, closed: 2, finished: 4 };

function standingOf(
  trustee: TrusteeState,
  { stage, run }: BoardState,
  number: number,
): Omit<Standing, 'name'> {
  if (stage === 'roll' || stage === 'key') {
    if (trustee.hasConfirmed) return { state: 'Has made their part', tone: 'good' };
    return trustee.hasJoined
      ? { state: 'Has joined, and must keep their page open' }
      : { state: 'Has not joined', tone: 'warn' };
  }
  if (stage !== 'closed' && stage !== 'finished') return { state: 'Holds their key', tone: 'good' };
  if (trustee.hasReleased) return { state: 'Has decrypted', tone: 'good' };
  if (stage === 'closed' && run?.acting.includes(number))
    return { state: 'Is at work', tone: 'good' };
  if (trustee.endorsement) return { state: 'Has approved the list', tone: 'good' };
  return stage === 'closed'
    ? { state: 'Has not approved', tone: 'warn' }
    : { state: 'Was not needed' };
}

/** How far each trustee is, in their order. */
export function trusteeStandings({ trusteeNames }: Terms, state: BoardState): Standing[] {
  return state.trustees.map((trustee, at) => {
    const name = trusteeNames[at] ?? `Trustee ${at + 1}`;
    const hasCheated = state.faults.some((fault) => fault.trustee === at + 1);
    return hasCheated
      ? { name, state: 'Was caught cheating', tone: 'bad' }
      : { name, ...standingOf(trustee, state, at + 1) };
  });
}

function openingDetail(terms: Terms, { count, closedAt }: BoardState, entry: string): string {
  const of = terms.roll ? ` from ${terms.roll.size.toLocaleString('en')} invited` : '';
  const end = closedAt
    ? ` Closed ${moment(closedAt)}.`
    : terms.closesAt
      ? ` Closes ${moment(terms.closesAt)}.`
      : '';
  return `${counted(count, entry)}${of}.${end}`;
}

/** The four steps of a board, with the trustees under the one that waits for them. */
export function progressOf(terms: Terms, state: BoardState, words: BoardWords): HTMLElement {
  const { stage, cancellation, faults } = state;
  if (stage === 'cancelled')
    return verdict(
      'warn',
      `This ${words.event} was cancelled`,
      cancellation ?? '',
      `No ${words.entry} was opened.`,
    );
  const current = STEP_OF_STAGE[stage];
  const trustees = standingList(trusteeStandings(terms, state));
  const steps = [
    { title: 'The trustees make the key', detail: current === 0 ? trustees : undefined },
    {
      title: words.activity,
      detail: current > 0 ? openingDetail(terms, state, words.entry) : undefined,
    },
    {
      title: 'The trustees approve the list, and open the result',
      detail: current === 2 ? trustees : undefined,
    },
    { title: 'Anyone can verify the result' },
  ];
  const warnings = faults.map(({ reason }) => element('p', { className: 'note bad' }, reason));
  return element('div', {}, stepList(steps, current), ...warnings);
}
