// The form in which an election is drafted.
import type { QuestionInput } from 'blindsum/voting';
import { byId } from '../shared/dom.js';
import { FieldError } from '../shared/failure.js';
import {
  type Draft,
  DraftError,
  MAX_QUESTIONS,
  NEW_DRAFT,
  NEW_QUESTION,
  type QuestionDraft,
  questionOf,
} from './draft.js';

type Fields = [name: string, input: HTMLInputElement][];

const list = byId('questions');
const ownFields = (): Fields =>
  Object.keys(NEW_DRAFT)
    .filter((name) => name !== 'questions')
    .map((name) => [name, byId(name === 'title' ? 'name' : name)]);

const fieldsOf = (question: Element): Fields =>
  Array.from(question.querySelectorAll<HTMLInputElement>('[data-field]'), (input) => [
    input.dataset.field as string,
    input,
  ]);

const propertyOf = ({ type }: HTMLInputElement): string =>
  type === 'checkbox' ? 'checked' : 'value';

function fill(fields: Fields, values: object): void {
  for (const [name, input] of fields)
    Reflect.set(input, propertyOf(input), Reflect.get(values, name));
}

const valuesOf = <Values>(fields: Fields): Values =>
  Object.fromEntries(
    fields.map(([name, input]) => [name, Reflect.get(input, propertyOf(input))]),
  ) as Values;

/** Numbers the questions, and shows only the fields that each one's type has. */
function tidy(): void {
  const types = [...list.children].map((question, index) => {
    const { type, method } = valuesOf<QuestionDraft>(fieldsOf(question));
    question.querySelector('legend')?.replaceChildren(`Question ${index + 1}`);
    const remove = question.querySelector('button') as HTMLButtonElement;
    remove.ariaLabel = `Remove question ${index + 1}`;
    (remove.parentElement as HTMLElement).hidden = list.children.length === 1;
    const kinds: string[] = type === 'ranked' ? [type, method] : [type];
    for (const label of question.querySelectorAll<HTMLElement>('[data-types]'))
      label.hidden = !label.dataset.types?.split(' ').some((kind) => kinds.includes(kind));
    const max = question.querySelector('[data-field=max]') as HTMLInputElement;
    max.placeholder = type === 'points' ? 'Points in all' : 'No limit';
    return type;
  });
  byId('add').hidden = types.length >= MAX_QUESTIONS;
  byId('budgeting').hidden = !types.includes('budget') || new Set(types).size === 1;
}

function changed(): void {
  list.dispatchEvent(new Event('input', { bubbles: true }));
}

function addQuestion(draft: Partial<QuestionDraft>): Element {
  list.append(byId<HTMLTemplateElement>('question').content.cloneNode(true));
  const question = list.lastElementChild as Element;
  fill(fieldsOf(question), { ...NEW_QUESTION, ...draft });
  question.querySelector('button')?.addEventListener('click', () => {
    question.remove();
    changed();
    byId('add').focus();
  });
  return question;
}

/** A field that a stored draft lacks takes its default. */
export function showDraft(stored: Partial<Draft> = {}): void {
  const draft = { ...NEW_DRAFT, ...stored };
  fill(ownFields(), draft);
  list.replaceChildren();
  for (const question of draft.questions) addQuestion(question);
  changed();
}

export function readDraft(): Draft {
  const questions = Array.from(list.children, (one) => valuesOf<QuestionDraft>(fieldsOf(one)));
  return { ...valuesOf<Draft>(ownFields()), questions };
}

/** It throws a `FieldError` for the first fault. */
export function readQuestions(): QuestionInput[] {
  return Array.from(list.children, (question, index) => {
    try {
      return questionOf(valuesOf(fieldsOf(question)));
    } catch (error) {
      if (!(error instanceof DraftError)) throw error;
      const input = question.querySelector(`[data-field=${error.field}]`) as HTMLElement;
      throw new FieldError(input, `Question ${index + 1} ${error.message}`);
    }
  });
}

list.addEventListener('input', tidy);
byId('add').onclick = () => {
  addQuestion({}).querySelector('input')?.focus();
  changed();
};
