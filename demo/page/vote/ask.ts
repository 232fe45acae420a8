// The form that starts a quick vote.
import { onSubmit } from '../shared/actions.js';
import { byId, showView } from '../shared/dom.js';
import { FieldError } from '../shared/failure.js';
import { goTo, linkTo, ownLinks } from '../shared/links.js';
import { allHosted } from './hosted.js';

const MAX_ANSWERS = 20;
const MAX_ANSWER_LENGTH = 200;

function readAnswers(box: HTMLTextAreaElement): string[] {
  const answers = box.value.split('\n').flatMap((line) => line.trim() || []);
  if (answers.length < 2 || answers.length > MAX_ANSWERS)
    throw new FieldError(box, `Give from 2 to ${MAX_ANSWERS} answers, one on each line.`);
  if (answers.some(({ length }) => length > MAX_ANSWER_LENGTH))
    throw new FieldError(box, `Keep each answer to ${MAX_ANSWER_LENGTH} characters.`);
  const keys = answers.map((answer) => answer.normalize().toLowerCase());
  const twice = answers.find((_, at) => keys.indexOf(keys[at] as string) !== at);
  if (twice) throw new FieldError(box, `“${twice}” is there twice. Remove one.`);
  return answers;
}

export async function showForm(): Promise<void> {
  onSubmit(byId('ask'), async () => {
    const question = byId<HTMLInputElement>('question');
    if (!question.value.trim()) throw new FieldError(question, 'Write the question.');
    const answers = readAnswers(byId('answers'));
    const { startVote } = await import('./host.js');
    await goTo(linkTo('vote.html', await startVote(question.value.trim(), answers)));
  });
  const hosted = await allHosted();
  byId('votes').append(...ownLinks(hosted, (id) => linkTo('vote.html', id)));
  byId('earlier').hidden = hosted.size === 0;
  showView('asking');
}
