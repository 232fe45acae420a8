// The folder of a ballot box that the first release wrote, moved to a board.
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileLog, sqliteStorage } from 'blindsum/node';
import { Election, moveElection } from 'blindsum/voting';
import { describe, expect, it } from 'vitest';
import { commandLine, frozenRecord, frozenSecrets } from '../support/election-cli.js';
import { FIXTURES } from '../support/fixtures.js';
import { flipped } from '../support/helpers.js';

const { cwd, read, write, run, refuses } = commandLine('election');
const at = (...names) => join(cwd, ...names);
const FROZEN = join(FIXTURES, 'election');
const frozenLog = readFileSync(join(FROZEN, 'box/ballots.log'));
cpSync(FROZEN, cwd, { recursive: true });

function copy(name) {
  cpSync(join(FROZEN, 'box'), at(name), { recursive: true });
  return name;
}

const countIn = async (box) => JSON.parse(await run(`status ${box} --json`)).count;

describe.concurrent('a box of version 1', () => {
  it('moves once under several commands, and is finished by a trustee who follows it', async () => {
    await Promise.all([run('cast -b box ballot'), countIn('box'), run('cast -b box ballot')]);
    expect(readFileSync(at('box/ballots.moved.log'))).toEqual(frozenLog);
    expect(existsSync(at('box/ballots.log'))).toBe(false);
    await run('close -b box --credential organiser.key');
    expect(await run('trustee box --state trustee', 'endorse\n')).toContain('stage: finished\n');
    const { id } = JSON.parse(read('box/election.json'));
    expect(await run(`verify box --election-id ${id}`)).toMatch(/Gate,red,1\nGate,green,2\n$/);
    await refuses('retire box --state trustee', /served all its elections.*delete the folder/);
  });

  it('keeps its audits and its replaced ballots', async () => {
    const [{ manifest }, { id, deals, confirmations }, ...rest] = frozenRecord
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    copy('audited');
    rmSync(at('audited/ballots.log'));
    write('audited/election.json', JSON.stringify({ id, manifest, deals, confirmations }));
    const log = fileLog(at('audited/ballots.log'));
    await log.append(frozenSecrets.log.map((text) => Buffer.from(text, 'base64')));
    await log.close();
    const codesIn = (lines) => lines.flatMap(({ code }) => code ?? []);
    const closed = (await run('close -b audited'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(codesIn(closed)).toEqual(expect.arrayContaining(codesIn(rest)));
    expect(closed.at(-1).bytes).toBe(rest.find(({ type }) => type === 'close').bytes);
    const { code } = rest.find(({ type }) => type === 'audit');
    expect(await run(`find -b audited ${code}`)).toBe('audited\n');
  });

  it('goes on after a crash before its ballots were copied', async () => {
    const election = await Election.fromJSON(JSON.parse(read(`${copy('early')}/election.json`)));
    const storage = await sqliteStorage(at('early/board.sqlite'));
    await moveElection(election, [], storage).finally(() => storage.close());
    expect(await countIn('early')).toBe(1);
  });

  it('goes on after a crash before or after its log was renamed, and then refuses that log', async () => {
    await countIn(copy('late'));
    rmSync(at('late/box.json'));
    renameSync(at('late/ballots.moved.log'), at('late/ballots.log'));
    await run('cast -b late ballot');
    rmSync(at('late/box.json'));
    expect(await countIn('late')).toBe(2);
    cpSync(at('late/ballots.moved.log'), at('late/ballots.log'));
    await refuses('status late', /was put back/);
  });

  it.each([
    ['damaged', flipped(frozenLog, 100), /is damaged/],
    ['emptied', '', /is empty/],
  ])('is left as it is if its log is %s', async (name, bytes, pattern) => {
    writeFileSync(at(copy(name), 'ballots.log'), bytes);
    await refuses(`status ${name}`, pattern);
    expect(readdirSync(at(name))).toEqual(['ballots.log', 'election.json']);
    expect(readFileSync(at(name, 'ballots.log'))).toEqual(Buffer.from(bytes));
  });
});
