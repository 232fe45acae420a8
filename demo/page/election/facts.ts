// An election's terms, as the organiser reviews them and as a trustee signs them.
import type { Manifest } from 'blindsum/voting';
import { element, isolated } from '../shared/dom.js';
import type { Fact } from '../shared/terms.js';
import { counted } from '../shared/words.js';
import { ruleOf } from './rules.js';

export function electionFacts(terms: Omit<Manifest, 'voters'>): Fact[] {
  const questions = terms.questions.map(
    (question, at): Fact => [
      `Question ${at + 1}`,
      element(
        'div',
        {},
        element('strong', {}, isolated(question.title)),
        element('ul', {}, ...question.options.map((name) => element('li', {}, isolated(name)))),
        element(
          'p',
          { className: 'hint' },
          ruleOf(question),
          question.blank ? ' A blank vote is allowed.' : '',
        ),
      ),
    ],
  );
  return [
    ...questions,
    ['Voting again', terms.replace ? 'Allowed. The last ballot counts.' : 'Not allowed.'],
    ['Fewest ballots', `Nothing is opened with fewer than ${counted(terms.minBallots, 'ballot')}.`],
  ];
}
