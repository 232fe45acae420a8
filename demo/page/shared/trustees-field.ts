// The parts of a set-up form that every board has: its trustees, and when it closes.
import { endorsementsNeeded } from 'blindsum/board';
import { element } from './dom.js';
import { FieldError } from './failure.js';
import type { Person } from './people.js';
import { peopleField } from './people-field.js';
import { counted } from './words.js';

const MAX_TRUSTEES = 10;

export interface Trustees {
  people: Person[];
  threshold: number;
}

const hint = (text: string): HTMLElement => element('span', { className: 'hint' }, text);

/** Adds the fields `#trustees` and `#threshold` to `holder`. Gives a function that reads them. */
export function trusteesField(holder: HTMLElement, noun: string): () => Promise<Trustees> {
  const box = element('textarea', { id: 'trustees', rows: 4, required: true });
  const number = element('input', {
    id: 'threshold',
    type: 'number',
    required: true,
    min: '1',
    value: '2',
  });
  const advice =
    'One on each line, with an email address if you like. Four is a good number, and you can be one. Their names are public.';
  holder.append(
    element('label', {}, 'Trustees', hint(advice), box),
    element(
      'label',
      {},
      'How many it takes to decrypt',
      hint(`So many together could open any ${noun}. Fewer cannot.`),
      number,
    ),
  );
  const readPeople = peopleField(box, 'trustee', { maxPeople: MAX_TRUSTEES });
  return async () => {
    const [people, threshold] = [await readPeople(), number.valueAsNumber];
    if (threshold <= people.length) return { people, threshold };
    throw new FieldError(
      box,
      `It takes ${threshold} to decrypt, and the list has ${counted(people.length, 'trustee')}. Add more, or lower that number.`,
    );
  };
}

/** For the review: what this choice of trustees means, as sentences. */
export function consequencesOf(
  { people: { length }, threshold }: Trustees,
  noun: string,
): string[] {
  const needed = endorsementsNeeded(threshold, length);
  const mayLose = (gone: number): boolean =>
    length - gone >= endorsementsNeeded(threshold, length, gone);
  return [
    threshold === 1
      ? `Any one trustee could open every ${noun}, acting alone.`
      : `It takes ${threshold} trustees together to open a ${noun}.`,
    `Every trustee must join before anyone can send a ${noun}, and ${needed === length ? 'every one' : needed} must approve the list at the end.`,
    ...(mayLose(1)
      ? []
      : ['If one trustee loses both their browser and their backup, there can be no result.']),
  ];
}

/** Adds the field `#closes` to `holder`. Gives a function that reads it: null if it is empty. */
export function closingField(holder: HTMLElement, advice: string): () => Date | null {
  const input = element('input', { id: 'closes', type: 'datetime-local', max: '9999-01-01T00:00' });
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll('_', ' ');
  holder.append(
    element('label', {}, 'Closing time', hint(`${advice} Your time zone is ${zone}.`), input),
  );
  return () => {
    if (!input.value) return null;
    const time = new Date(input.value);
    if (time.getTime() > Date.now()) return time;
    throw new FieldError(input, 'That closing time has passed. Choose a later one.');
  };
}
