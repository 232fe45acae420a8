// A box for a list of people, which says as it is filled how the list is being read.
import { element, setContent } from './dom.js';
import { FieldError } from './failure.js';
import type { Answers, Doubt, PeopleOptions, Person, Reading } from './people.js';
import { complain } from './status.js';
import { counted } from './words.js';

const SHOWN_PROBLEMS = 5;
const PAUSE_MS = 400;

/**
 * Watches `box`, and asks under it about whatever is ambiguous. Gives a function that resolves to the
 * people, or throws a `FieldError` while the list has a problem or an open question.
 */
export function peopleField(
  box: HTMLTextAreaElement,
  noun: string,
  options: PeopleOptions = {},
): () => Promise<Person[]> {
  const answers: Answers = {};
  const questions = element('div', {});
  const summary = element('div', { id: `${box.id}-reading`, className: 'hint', role: 'status' });
  (box.closest('label') ?? box).after(questions, summary);
  const described = [box.getAttribute('aria-describedby') ?? '', summary.id];
  box.setAttribute('aria-describedby', described.join(' ').trim());

  function questionOf({ topic, question, choices }: Doubt): HTMLElement {
    const labels = choices.map(([value, label]) => {
      const checked = answers[topic] === value;
      const radio = element('input', { type: 'radio', name: `${box.id}-${topic}`, value, checked });
      radio.onchange = () => {
        Object.assign(answers, { [topic]: value });
        read().catch(complain);
      };
      return element('label', { className: 'choice' }, radio, label);
    });
    const legend = element('legend', {}, question);
    return element('fieldset', { className: 'note warn' }, legend, ...labels);
  }

  function summaryOf({ people, problems, notes, doubts }: Reading): HTMLElement[] {
    const votes = people.reduce((sum, { weight }) => sum + weight, 0);
    const weighted = votes > people.length ? `, with ${counted(votes, 'vote')} in all` : '';
    const isSettled = problems.length === 0 && doubts.every(({ topic }) => answers[topic]);
    const count =
      isSettled && people.length > 0 ? [`${counted(people.length, noun)}${weighted}.`] : [];
    const shown = problems.slice(0, SHOWN_PROBLEMS);
    if (problems.length > shown.length) shown.push(`And ${problems.length - shown.length} more.`);
    return [
      ...shown.map((problem) => element('p', { className: 'bad' }, problem)),
      ...[...count, ...notes].map((note) => element('p', {}, note)),
    ];
  }

  async function read(): Promise<Reading> {
    const { readPeople } = await import('./people.js');
    const reading = readPeople(box.value, options, answers);
    // An answer was about the list as it stood, and does not carry over to another one.
    for (const topic of Object.keys(answers) as (keyof Answers)[])
      if (!reading.doubts.some((doubt) => doubt.topic === topic)) delete answers[topic];
    setContent(questions, ...reading.doubts.map(questionOf));
    setContent(summary, ...summaryOf(reading));
    return reading;
  }

  let timer: ReturnType<typeof setTimeout>;
  box.addEventListener('input', () => {
    clearTimeout(timer);
    timer = setTimeout(() => read().catch(complain), PAUSE_MS);
  });

  return async () => {
    clearTimeout(timer);
    const { people, problems, doubts } = await read();
    const open = doubts.find(({ topic }) => !answers[topic]);
    const radio = open && questions.querySelector<HTMLElement>(`[name$="-${open.topic}"]`);
    if (open) throw new FieldError(radio ?? box, open.question);
    if (problems[0]) throw new FieldError(box, problems[0]);
    return people;
  };
}
