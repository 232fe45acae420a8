// One ballot's answers in words: before it is cast, and after it is audited.
import {
  type Answer,
  isRanked,
  type Points,
  type PointsQuestion,
  type Question,
} from 'blindsum/voting';
import { type Content, element, isolated } from '../shared/dom.js';

function pointsInWords({ options, type, blank }: PointsQuestion, points: Points): Content {
  const isTicked = type === 'single' || type === 'approval';
  const marks = options.flatMap((option, at) =>
    points[at] ? element('div', {}, isolated(option), isTicked ? '' : `: ${points[at]}`) : [],
  );
  if (marks.length > 0) return element('div', {}, ...marks);
  return element('em', {}, blank ? 'Blank vote' : 'Nothing');
}

export async function answerList(
  questions: readonly Question[],
  answers: readonly Answer[],
): Promise<HTMLElement> {
  const list = element('dl', { className: 'answers' });
  for (const [at, question] of questions.entries()) {
    const answer = answers[at] as Answer;
    const words = isRanked(question)
      ? (await import('./ranking-field.js')).rankingInWords(question, answer as string[])
      : pointsInWords(question, answer as Points);
    list.append(element('dt', {}, isolated(question.title)), element('dd', {}, words));
  }
  return list;
}
