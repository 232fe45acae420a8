// The set-up form's contents as they were typed, and the questions that they describe.
import type { QuestionInput, RankedMethod } from 'blindsum/voting';

export interface QuestionDraft
  extends Record<'title' | 'options' | 'min' | 'max' | 'maxPoints' | 'seats', string> {
  type: QuestionInput['type'];
  method: RankedMethod;
  writeIn: boolean;
  blank: boolean;
}

type Typed =
  'title' | 'description' | 'voters' | 'least' | 'trustees' | 'threshold' | 'closes' | 'wait';

export interface Draft extends Record<Typed, string> {
  questions: QuestionDraft[];
  replace: boolean;
  showsNames: boolean;
  onlyBudgets: boolean;
}

export const NEW_QUESTION: QuestionDraft = {
  type: 'single',
  title: '',
  options: '',
  min: '1',
  max: '',
  maxPoints: '',
  method: 'irv',
  seats: '2',
  writeIn: false,
  blank: false,
};

export const NEW_DRAFT: Draft = {
  title: '',
  description: '',
  questions: [NEW_QUESTION],
  voters: '',
  least: '3',
  trustees: '',
  threshold: '2',
  closes: '',
  wait: '3600',
  replace: false,
  showsNames: true,
  onlyBudgets: false,
};

export const MAX_QUESTIONS = 100;
const MAX_OPTIONS = { added: 1000, ranked: 250 };
const MAX_OPTION_LENGTH = 2000;
const MAX_POINTS = 1_000_000;

/** A fault in one field of a question. Its message follows "Question 2". */
export class DraftError extends Error {
  readonly field: keyof QuestionDraft;

  constructor(field: keyof QuestionDraft, message: string) {
    super(message);
    this.field = field;
  }
}

/** A number in plain digits, and NaN for anything else: "1,500" and "2.5" are never guessed at. */
export const wholeNumber = (text: string): number =>
  /^\d{1,15}$/.test(text.trim()) ? Number(text) : Number.NaN;

const isRankedType = (type: string): boolean => type === 'ranked' || type === 'write-in';

function optionsOf({ type, options: text }: QuestionDraft): string[] {
  const fault = (message: string): DraftError => new DraftError('options', message);
  const options = text.split('\n').flatMap((line) => line.replace(/\s+/g, ' ').trim() || []);
  const most = isRankedType(type) ? MAX_OPTIONS.ranked : MAX_OPTIONS.added;
  if (options.length > most) throw fault(`may have ${most} options at most.`);
  if (options.some(({ length }) => length > MAX_OPTION_LENGTH))
    throw fault(`has an option of over ${MAX_OPTION_LENGTH} characters. Shorten it.`);
  const keys = options.map((option) => option.normalize('NFKC').toLowerCase());
  const twice = options[keys.findIndex((key, at) => keys.indexOf(key) !== at)];
  if (twice) throw fault(`lists “${twice}” twice. Give each option its own name.`);
  return options;
}

/** The library checks all this too, but names fields as a program would. */
export function questionOf(draft: QuestionDraft): QuestionInput {
  const { type, method, writeIn, blank } = draft;
  const title = draft.title.trim();
  if (!title) throw new DraftError('title', 'needs its text.');
  const options = optionsOf(draft);
  if (type === 'write-in') return { type, title, options, blank, min: 1 };
  if (options.length < (type === 'single' && !blank ? 2 : 1))
    throw new DraftError('options', 'needs more options. Put each on a line of its own.');
  if (type === 'single') return { type, title, options, blank };
  if (type === 'budget') return { type, title, options };

  const limit = (field: 'min' | 'max' | 'maxPoints' | 'seats', least: number, usual: number) => {
    const value = draft[field].trim() === '' ? usual : wholeNumber(draft[field]);
    if (value >= least && value <= MAX_POINTS) return value;
    throw new DraftError(field, `needs a whole number here, from ${least} to ${MAX_POINTS}.`);
  };
  const names = options.length + Number(type === 'ranked' && writeIn);
  const asked = limit('max', 1, type === 'points' ? Number.NaN : names);
  const maxPoints = type === 'points' ? Math.min(limit('maxPoints', 1, asked), asked) : 1;
  const [min, max] = [limit('min', 0, 0), Math.min(asked, names * maxPoints)];
  if (min > max)
    throw new DraftError('min', `asks for at least ${min}, but an answer can hold only ${max}.`);
  if (type !== 'ranked') return { type, title, options, blank, min, max, maxPoints };
  const seats = method === 'stv' ? limit('seats', 1, Number.NaN) : 1;
  if (seats > names) throw new DraftError('seats', 'has more seats than names.');
  return { type, title, options, blank, min, max, method, seats, writeIn };
}
