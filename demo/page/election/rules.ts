// A question's rule, and who could open a ballot, in the words that every page uses.
import type { Manifest, Question } from 'blindsum/voting';
import { counted } from '../shared/words.js';

const METHODS = {
  irv: 'instant runoff',
  stv: 'single transferable vote',
  schulze: "Schulze's method",
  plurality: 'most votes',
};

export const SAMPLE_TRUSTEES = [1, 2, 3, 4].map((number) => `Sample trustee ${number}`);

export const isRehearsal = ({ trusteeNames }: Pick<Manifest, 'trusteeNames'>): boolean =>
  trusteeNames.join() === SAMPLE_TRUSTEES.join();

/** What everyone must be told of an election whose trustees are not separate people. */
export function pretenceOf(terms: Pick<Manifest, 'version' | 'trusteeNames'>): string {
  const danger = "The organiser's browser plays all the trustees, so it could open any ballot.";
  if (isRehearsal(terms)) return `This is a rehearsal, with sample voters. ${danger}`;
  return terms.version === 1 ? `This election is from an earlier release. ${danger}` : '';
}

/** `budget` is that of the voter who reads it. */
export function ruleOf(question: Question, budget?: number): string {
  const { min, max } = question;
  const span = min === max ? 'exactly' : min === 0 ? 'up to' : `from ${min} to`;
  switch (question.type) {
    case 'single':
      return 'Choose one.';
    case 'approval':
      return `Choose ${span} ${max}.`;
    case 'points': {
      const cap = question.maxPoints < max ? `, at most ${question.maxPoints} for one option` : '';
      return `Share out ${span} ${counted(max, 'point')}${cap}.`;
    }
    case 'budget':
      return `Share out ${budget ? `your ${counted(budget, 'vote')}` : 'the votes that you hold'}, or fewer, as you like.`;
    case 'write-in':
      return 'Give one name, which may be your own choice. Answers are published without names.';
    case 'ranked': {
      const own = question.writeIn ? ', one of which may be your own' : '';
      const count = `${counted(question.seats, 'winner')}, by ${METHODS[question.method]}`;
      return `Rank ${span} ${counted(max, 'name')}${own}. ${count}. Rankings are published without names.`;
    }
  }
}
