import type { Answers } from 'blindsum/survey';
import { onPress, onSubmit } from '../shared/actions.js';
import { byId, element, showView } from '../shared/dom.js';
import { FieldError } from '../shared/failure.js';
import { startPage } from '../shared/page.js';
import { type PaySurvey, QUESTIONNAIRE } from './questions.js';

const { fields } = QUESTIONNAIRE;

/** Fills in the form's options, and gives the way to read it. */
function startForm(): () => Answers<PaySurvey> {
  const [team, fair] = [byId<HTMLSelectElement>('team'), byId<HTMLSelectElement>('fair')];
  team.append(...fields.team.options.map((name) => new Option(name)));
  fair.append(
    new Option('Rather not say', ''),
    ...fields.fair.options.map((name) => new Option(name)),
  );
  const salary = byId<HTMLInputElement>('salary');
  Object.assign(salary, { min: fields.salary.min, max: fields.salary.max });
  const boxes = fields.wishes.options.map((value) => element('input', { type: 'checkbox', value }));
  byId('wishes').append(
    ...boxes.map((box) => element('label', { className: 'choice' }, box, box.value)),
  );
  return () => {
    const ticked = boxes.filter(({ checked }) => checked);
    const surplus = ticked[fields.wishes.max];
    if (surplus) throw new FieldError(surplus, 'Choose two wishes at most.');
    const wishes = ticked.map(({ value }) => value);
    return { team: team.value, salary: salary.valueAsNumber, fair: fair.value || null, wishes };
  };
}

startPage(() => {
  const readAnswers = startForm();
  onSubmit(byId('answers'), async () => {
    const answers = readAnswers();
    const { rehearse } = await import('./rehearsal.js');
    byId('results').hidden = byId('proof').hidden = true;
    showView('running');
    await rehearse(answers).catch((error) => {
      showView('answering');
      throw error;
    });
  });
  onPress(byId('again'), () => showView('answering'));
});
