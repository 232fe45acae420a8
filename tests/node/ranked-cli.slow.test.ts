import { expect, it } from 'vitest';
import { commandLine } from '../support/election-cli.js';
import { holdRankedElection } from '../support/ranked-election.js';

const { read, write, run, refuses } = commandLine('election');
const BALLOTS = 'count,1st,2nd\n4,Ann,\n3,Bo,Ann\n2,Cy,Bo\n1,,\n';

it('rehearses rankings to a record that verifies, and gives them back', async () => {
  const rounds = 'round,option,votes\n1,Ann,4\n1,Bo,3\n1,Cy,2\n2,Bo,5\n2,Ann,4\n';
  expect(await run('rehearse --ranked irv --trustees 2/4 --out record', BALLOTS)).toBe(rounds);
  expect(await run('verify record --rankings back.csv')).toContain(
    `Elected: "Bo". Ballots: 9 valid, 1 blank, 0 spoiled.\n\n${rounds}`,
  );
  expect(read('back.csv')).toBe(BALLOTS);
  await refuses('verify record --rankings back.csv', /exists already/);
});

it.concurrent.each([
  ['stv --seats 2', '1,Ann,4\n1,Bo,3\n1,Cy,2\n2,Bo,5\n2,Ann,4\n'],
  ['schulze', '1,Bo,3\n1,Cy,2\n2,Bo,5\n2,Ann,4\n'],
])('rehearses --ranked %s', async (method, rounds) => {
  expect(await run(`rehearse --ranked ${method}`, BALLOTS)).toBe(`round,option,votes\n${rounds}`);
});

it.concurrent.each([
  ['--ranked borda', /irv, stv, schulze/],
  ['--ranked irv --seats 2', /--seats must be 1/],
  ['--ranked stv --seats 4', /--seats.*3/],
  ['--seats 2', /Add --ranked/],
])('refuses %s', (flags, pattern) => refuses(`rehearse ${flags}`, pattern, BALLOTS));

it('prints every kind of question, and saves a write-in as text', async () => {
  write('mixed', (await holdRankedElection()).record);
  await refuses('verify mixed --rankings mottos.csv', /numbered 1, 3, 4, 5.*--question/s);
  await refuses('verify mixed --rankings mottos.csv --question 2', /--question/);
  const printed = await run('verify mixed --rankings mottos.csv --question 5');
  expect(printed).toContain('question,option,total\nRaise the fee?,yes,4\nRaise the fee?,no,3\n\n');
  expect(printed).toContain('question 3: "Committee"\nElected: "Di", "Ed".');
  expect(printed).toContain("1,Onward,3\n1,'=1+1,1\n");
  expect(read('mottos.csv').split('\n')).toContain("1,'=1+1");
});
