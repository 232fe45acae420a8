import { createManifest } from 'blindsum/voting';
import { expect, it } from 'vitest';
import { NEW_QUESTION, questionOf } from '../../demo/page/election/draft.js';
import { credentials } from '../support/board.js';

const draft = (changes) => ({ ...NEW_QUESTION, title: ' Which? ', options: 'a\nb', ...changes });

it.each([
  [{ options: '\ufeffa\r\n\r\n  b\t c \r\n' }, { title: 'Which?', options: ['a', 'b c'] }],
  [{ type: 'approval' }, { min: 1, max: 2 }],
  [
    { type: 'approval', min: '', max: '9' },
    { min: 0, max: 2 },
  ],
  [
    { type: 'points', max: '5' },
    { max: 5, maxPoints: 5 },
  ],
  [
    { type: 'points', max: '9', maxPoints: '3' },
    { max: 6, maxPoints: 3 },
  ],
  [
    { type: 'ranked', writeIn: true },
    { max: 3, seats: 1, method: 'irv' },
  ],
  [{ type: 'ranked', method: 'stv' }, { seats: 2 }],
  [
    { type: 'write-in', options: '' },
    { options: [], min: 1 },
  ],
  [
    { type: 'budget', blank: true, min: 'hidden' },
    { max: 45, blank: false },
  ],
])('makes of %j a question that the library takes', async (changes, expected) => {
  const [voter, organiser, trustee] = (await credentials(3)).map((one) => one.publicCredential);
  const question = questionOf(draft(changes));
  const { questions } = await createManifest({
    ...{ title: 'A test', questions: [question], organiser, trustees: [trustee], threshold: 1 },
    voters: [{ credential: voter, budget: question.type === 'budget' ? 45 : undefined }],
  });
  expect(questions[0]).toMatchObject(expected);
});

it.each([
  [{ title: ' ' }, 'title', 'needs its text'],
  [{ options: 'Ann\n ann' }, 'options', 'lists “ann” twice'],
  [{ options: 'Ann, Bob, Cy' }, 'options', 'on a line of its own'],
  [{ type: 'approval', min: '3' }, 'min', 'at least 3, but an answer can hold only 2'],
  [{ type: 'points' }, 'max', 'whole number'],
  [{ type: 'points', max: '1,500' }, 'max', 'whole number'],
  [{ type: 'points', max: '5', maxPoints: '2.5' }, 'maxPoints', 'whole number'],
  [{ type: 'ranked', method: 'stv', seats: '3' }, 'seats', 'more seats than names'],
])('names the field at fault in %j', (changes, field, reason) => {
  expect(() => questionOf(draft(changes))).toThrow(
    expect.objectContaining({ field, message: expect.stringContaining(reason) }),
  );
});
