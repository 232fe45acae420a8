// A small election with every kind of ranked question, a replaced ballot and a spoiled ranking.
import { send } from 'blindsum/board';
import { openOnBoard } from './board.js';

export const RANKED_QUESTIONS = [
  {
    type: 'ranked',
    title: 'Chair',
    options: ['Ann', 'Bo', 'Cy'],
    max: 3,
    writeIn: true,
    maxBytes: 40,
  },
  { type: 'single', title: 'Raise the fee?', options: ['yes', 'no'] },
  {
    type: 'ranked',
    title: 'Committee',
    options: ['Di', 'Ed', 'Flo', 'Gus'],
    method: 'stv',
    seats: 2,
  },
  { type: 'ranked', title: 'Venue', options: ['Hall', 'Park', 'Pub'], method: 'schulze' },
  { type: 'write-in', title: 'Motto', maxBytes: 29 },
];

const BALLOTS = [
  [['Ann', 'Bo'], [1, 0], ['Di', 'Ed'], ['Pub', 'Park'], ['Onward']],
  [['Ann'], [1, 0], ['Di', 'Ed'], ['Pub', 'Park'], ['Onward']],
  [['Zoë', 'Cy'], [1, 0], ['Di', 'Ed', 'Gus'], ['Pub', 'Park'], ['ONWARD']],
  [['Zoë'], [1, 0], ['Di', 'Flo'], ['Park', 'Hall'], ['=1+1']],
  [['Cy', 'ZOË'], [0, 1], ['Di', 'Gus', 'Ed'], ['Park', 'Hall'], []],
  [[], [0, 1], ['Ed'], ['Hall', 'Pub', 'Park'], []],
  [['Bo', 'Bo'], [0, 1], ['Flo'], ['Hall', 'Pub', 'Park'], []],
];

export async function holdRankedElection() {
  const settings = { questions: RANKED_QUESTIONS, voters: BALLOTS.length, replace: true };
  const parties = await openOnBoard(settings);
  const { board, ballot, vote, finish } = parties;
  await vote(0, BALLOTS[3]);
  for (const [voter, answers] of BALLOTS.entries())
    await send(board, await ballot(voter, answers, { unchecked: true }));
  return { ...parties, record: await finish() };
}
