// The ballot paper: a group of controls for each question.
import { type Answer, isRanked, type PointsQuestion, type Question } from 'blindsum/voting';
import { element, isolated, setText } from '../shared/dom.js';
import { FieldError } from '../shared/failure.js';
import { ruleOf } from './rules.js';

interface Field {
  part: HTMLElement;
  /** It throws a `FieldError` if the answer breaks the question's rule. */
  read(): Answer;
}

const KINDS = {
  single: { type: 'radio' },
  approval: { type: 'checkbox' },
  points: { inputMode: 'numeric', placeholder: '0', autocomplete: 'off' },
  budget: { inputMode: 'numeric', placeholder: '0', autocomplete: 'off' },
} as const;

function pointsIn({ type, checked, value }: HTMLInputElement): number {
  if (type !== 'text') return Number(checked);
  return /^\s*\d*\s*$/.test(value) ? Number(value) : Number.NaN;
}

function pointsField(question: PointsQuestion, name: string, budget: number): Field {
  const { type, title, options, min, maxPoints, blank } = question;
  const max = type === 'budget' ? budget : question.max;
  const isTyped = type === 'points' || type === 'budget';
  const newInput = (): HTMLInputElement => element('input', { name, ...KINDS[type] });
  const inputs = options.map(newInput);
  const labels = inputs.map((input, at) => {
    const text = isolated(options[at] as string);
    return isTyped
      ? element('label', { className: 'points' }, text, input)
      : element('label', { className: 'choice' }, input, text);
  });
  // With radio buttons a blank vote must be one of them, since a choice cannot be taken back.
  const blankInput = blank && type === 'single' ? newInput() : undefined;
  if (blankInput)
    labels.push(
      element('label', { className: 'choice' }, blankInput, element('em', {}, 'Blank vote')),
    );

  const orBlank = blank && !blankInput ? ' Leave it empty for a blank vote.' : '';
  const rule = ruleOf(question, budget) + orBlank;
  const running = element('p', { className: 'hint', role: 'status' });
  const part = element(
    'fieldset',
    {},
    element('legend', { dir: 'auto' }, title),
    element('p', { className: 'hint', id: `${name}-rule` }, rule),
    ...labels,
    running,
  );
  part.setAttribute('aria-describedby', `${name}-rule`);
  const sum = (): number => inputs.reduce((total, input) => total + (pointsIn(input) || 0), 0);
  if (type !== 'single')
    part.oninput = () => {
      setText(running, `You have used ${sum()} of ${max}.`);
      running.classList.toggle('bad', sum() > max);
    };

  function read(): number[] {
    const fault = (input: HTMLInputElement | undefined, problem: string): FieldError =>
      new FieldError(input ?? part, `“${title}”: ${problem}`);
    const odd = inputs.find((input) => !(pointsIn(input) <= maxPoints));
    if (odd) throw fault(odd, `Give a whole number from 0 to ${Math.min(maxPoints, max)} here.`);
    const given = sum();
    const isBlank = blank && given === 0 && (blankInput?.checked ?? true);
    if (isBlank || (given >= min && given <= max)) return inputs.map(pointsIn);
    throw fault(inputs[0], `${rule}${given > 0 ? ` You have given ${given}.` : ''}`);
  }
  return { part, read };
}

/** Draws an empty paper, and gives the function that reads its answers. */
export async function drawPaper(
  paper: Element,
  questions: readonly Question[],
  budget: number,
): Promise<() => Answer[]> {
  const fields = await Promise.all(
    questions.map(async (question, at): Promise<Field> => {
      const name = `question-${at + 1}`;
      if (!isRanked(question)) return pointsField(question, name, budget);
      return (await import('./ranking-field.js')).rankingField(question, name);
    }),
  );
  paper.replaceChildren(...fields.map(({ part }) => part));
  return () => fields.map((field) => field.read());
}
