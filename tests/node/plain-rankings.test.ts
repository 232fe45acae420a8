// Tables of rankings as people save them.
import { expect, it, vi } from 'vitest';
import { readPlainRankings } from '../../dist/node/cli/election/plain-rankings.js';
import { fails } from '../support/helpers.js';

vi.spyOn(console, 'error').mockImplementation(() => {});
const read = (text, flags = {}) =>
  readPlainRankings(
    { name: 'ranks.csv', chunks: [Buffer.from(text)] },
    { ranked: 'irv', ...flags },
  );

it.each([
  ['1st,2nd\nBo,Ann\nAnn,\nAnn,\n'],
  ['\ufeffThe chair\r\n\r\nRank 1;Rank 2\r\nBo;Ann\r\n ANN \r\n;ann\r\n'],
  ['id,time,Second choice,First choice\n7,9:00,Ann,Bo\n8,9:01,,Ann\n9,9:02,,Ann\n'],
  ['Count,rank_1,rank_2\n1,Bo,Ann\n2,Ann,\n,,\n'],
  ['1st,2nd,Remarks\nBo,Ann,late\nAnn,,\nAnn,,\n'],
  ['1,2\nBo,Ann\nAnn,\nAnn,\n'],
  ['Erstwahl\tZweitwahl\nBo\tAnn\nAnn\t\nAnn\t\n'],
  ['Bo,Ann\nAnn,\nAnn,\n', { header: false }],
  ['votes,a,b\n1,Bo,Ann\n2,Ann,\n', { countColumn: 'votes' }],
  ['b,note,a\nAnn,x,Bo\n,y,Ann\n,z,Ann\n', { columns: ['a', 'b'] }],
])('reads %j', async (text, flags) => {
  expect(await read(text, flags)).toMatchObject({
    question: { options: ['Ann', 'Bo'], max: 2 },
    ballots: [['Bo', 'Ann'], ['Ann'], ['Ann']],
  });
});

it('takes a row of empty cells for a blank ballot', async () => {
  expect((await read('1st,2nd\nAnn,\n,\n\n')).ballots).toEqual([['Ann'], []]);
});

it.each([
  ['Bo,Ann\nAnn,\n', /may be ballots or a header/],
  ['1st,2nd\nAnn,\nBo,bo\n', /line 3: The ballot ranks an option twice/],
  ['1st,2nd\novervote,Ann\n', /line 2: A rank holds a mark/],
  ['1st,2nd\nAnn,Bo\n1st,2nd\n', /repeats the header/],
  ['1st,2nd\nAnn,Bo,Cy\n', /Cell 3 has no name/],
  ['1st,3rd\nAnn,Bo\n', /"3rd" does not fit among the ranks/],
  ['1st,2nd,3\nAnn,Bo,Cy\n', /"3" does not fit among the ranks/],
  ['weight,1st\n5,Ann\n', /--count-column/],
  ['count,1st\n,Ann\n', /A count is a whole number from 1/],
  ['Ann,Bo\n1,2\n2,1\n', /a column for each option/],
  ['1st,2nd\n', /no ballot that ranks anybody/],
])('refuses %j', async (text, words) => {
  expect((await fails(read(text), 'INVALID_ARGUMENT')).message).toMatch(words);
});

it('refuses a count past the most voters before it makes the ballots', () =>
  fails(read('count,1st\n99999999999,Ann\n'), 'LIMIT_EXCEEDED'));
