import {
  Credential,
  closeBoard,
  RecordError,
  replaceCredential,
  send,
  verifyRecord,
} from 'blindsum/board';
import { BoardSurvey, createSurveyTerms, sealReport, verifySurvey } from 'blindsum/survey';
import { expect, it } from 'vitest';
import { withSignature } from '../../dist/board/notice.js';
import { codeOf } from '../../dist/survey/board/rules.js';
import { openAuction } from '../support/auction.js';
import { startBoards } from '../support/board-server.js';
import { fails } from '../support/helpers.js';
import { parse } from '../support/noble/changes.js';
import { forgeReport, openSurvey, specOf } from '../support/survey.js';

const PAY = { type: 'integer', min: 0, max: 1000 };
const BY_TEAM = {
  fields: {
    team: { type: 'choice', options: ['a', 'b', 'c'] },
    pay: PAY,
    bonus: { ...PAY, optional: true },
  },
  groupBy: 'team',
  minCount: 2,
};
const STAFF = [
  { team: 'a', pay: 10, bonus: 777 },
  { team: 'a', pay: 30 },
  { team: 'b', pay: 888, bonus: 999 },
];
const textOfLines = (lines) => lines.map((line) => JSON.stringify(line)).join('\n');

it('holds a survey on a server, opens no small group, and verifies', async () => {
  const { host } = await startBoards();
  const { board, survey, answer, finish } = await openSurvey(4, BY_TEAM, { host });
  expect(survey.disclosures.join(' ')).toMatch(/none of fewer than 2 answers.*size of every group/);
  const receipts = [];
  for (const [at, answers] of STAFF.entries()) receipts.push(await answer(at, answers));
  await fails(answer(0, STAFF[1]), 'DUPLICATE_REPORT');
  const record = await finish();

  const verified = await verifySurvey(record, { id: survey.id, receipts });
  expect(verified.results).toMatchObject({
    ...{ count: 3, team: [2, 1, 0], pay: { count: 2, sum: '40' }, bonus: null },
    groups: { a: { pay: { mean: 20 }, bonus: null }, b: { count: 1, pay: null, bonus: null } },
  });
  expect(verified.survey.terms.respondents).toHaveLength(4);
  expect((await board.state()).result).toEqual(verified.results);
  expect((await verifyRecord(record)).result).toEqual(verified.results);

  // The sizes; who gave a bonus in a and c; the pay in a; and the empty group's zeros.
  const lines = parse(record);
  const last = lines.at(-1);
  expect(last.totals).toEqual([2, 1, 0, 1, 0, 40, 0, 0]);
  const forgeries = [
    lines.with(-1, { ...last, totals: last.totals.with(5, 41) }),
    lines.with(-1, { ...last, totals: [...last.totals, 888] }),
    lines.with(-1, { ...last, result: { ...last.result, team: [1, 2, 0] } }),
    lines.with(0, { ...lines[0], terms: { ...lines[0].terms, minCount: 1 } }),
    lines.toSpliced(-2, 1),
    lines.toSpliced(
      lines.findIndex(({ type }) => type === 'report'),
      1,
    ),
  ];
  for (const forged of forgeries)
    await expect(verifySurvey(textOfLines(forged))).rejects.toBeInstanceOf(RecordError);
});

it('opens no small group that the organiser has filled through replaced credentials', async () => {
  const { board, organiser, survey, respondents, answer, finish } = await openSurvey(5, BY_TEAM);
  const credential = await Credential.generate();
  await replaceCredential(board, organiser, {
    lost: respondents[4].publicCredential,
    credential: credential.publicCredential,
  });
  await send(board, await sealReport(survey, credential, { team: 'b', pay: 0 }));
  for (const [at, answers] of [...STAFF, STAFF[0]].entries()) await answer(at, answers);
  const record = await finish();
  expect((await verifySurvey(record)).results).toMatchObject({
    pay: { count: 3, sum: '50' },
    groups: { a: { count: 3, bonus: null }, b: { count: 2, pay: null } },
  });
  expect(parse(record).at(-1).totals).not.toContain(888);
});

it('opens what everyone answered, though one credential was replaced', async () => {
  const settings = { fields: { pay: { ...PAY, optional: true } }, minCount: 3 };
  const { board, organiser, respondents, answer, finish } = await openSurvey(3, settings);
  const lost = respondents[0].publicCredential;
  respondents[0] = await Credential.generate();
  await replaceCredential(board, organiser, { lost, credential: respondents[0].publicCredential });
  for (const at of [0, 1, 2]) await answer(at, { pay: 7 });
  expect((await verifySurvey(await finish())).results.pay).toMatchObject({ sum: '21' });
});

it("refuses a false report, a copy of another's, and a stranger's", async () => {
  const { board, survey, respondents } = await openSurvey(2, { fields: { pay: PAY }, minCount: 2 });
  const [first, second] = respondents;
  const signed = (report) => withSignature(report, codeOf(specOf(survey), report), second);
  const point = Credential.pointOf(second);
  await fails(
    send(board, await signed(await forgeReport(survey, point, [1001n]))),
    'INVALID_PROOF',
  );

  const original = await sealReport(survey, first, { pay: 5 });
  const copy = original.slice(0, (await forgeReport(survey, point, [5n])).length);
  await fails(send(board, await signed(copy)), 'INVALID_MESSAGE');
  copy.set(point, 15);
  await fails(send(board, await signed(copy)), 'INVALID_PROOF');
  const stranger = await Credential.generate();
  await fails(send(board, await sealReport(survey, stranger, { pay: 5 })), 'UNAUTHORIZED');

  for (const _ of ['sent', 'sent again']) expect((await send(board, original)).position).toBe(0);
  await send(board, await signed(await forgeReport(survey, point, [1000n])));
  expect((await board.state()).count).toBe(2);
});

it('takes anyone, and does not close on fewer than five reports', async () => {
  const settings = { fields: { pay: PAY }, respondents: 'anyone' };
  const { board, organiser, answer, finish } = await openSurvey(5, settings);
  for (const at of [0, 1, 2, 3]) await answer(at, { pay: at });
  await fails(closeBoard(board, organiser), 'WRONG_STATE');
  await answer(4, { pay: 4 });
  expect((await verifySurvey(await finish([2, 3, 4]))).results).toEqual({
    count: 5,
    pay: { count: 5, sum: '10', mean: 2 },
  });
});

it('refuses terms that could not be carried out, and the board of an auction', async () => {
  const { board, terms } = await openAuction();
  await fails(BoardSurvey.fetch(board), 'INVALID_ARGUMENT');
  const { organiser, trustees, threshold } = terms;
  const input = { title: 'Pay', fields: { pay: PAY }, organiser, trustees, threshold };
  const make = (more) => createSurveyTerms({ ...input, respondents: 'anyone', ...more });
  expect((await make({})).minCount).toBe(5);
  await fails(make({ respondents: undefined }), 'INVALID_ARGUMENT');
  await fails(
    make({ respondents: [(await Credential.generate()).publicCredential] }),
    'INVALID_ARGUMENT',
  );
  await fails(
    make({ fields: { v: { type: 'vector', length: 15_001, clip: 1 } } }),
    'LIMIT_EXCEEDED',
  );
});
