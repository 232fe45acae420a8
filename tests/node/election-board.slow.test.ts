// The commands that reach a board: on a server, with a process for each person.
import { cpSync, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { toText } from 'blindsum';
import { closeBoard, send } from 'blindsum/board';
import { describe, expect, it, onTestFinished } from 'vitest';
import { electionOn, listen, startBoards } from '../support/board-server.js';
import { commandLine } from '../support/election-cli.js';
import { CLI, outputOf, range } from '../support/helpers.js';

const { cwd, read, write, run, refuses, start } = commandLine('election');
const exists = (name) => existsSync(join(cwd, name));
const inspected = async (name) =>
  JSON.parse(await outputOf(process.execPath, [CLI, 'inspect', name, '--json'], { cwd }));
const TOKEN = { BLINDSUM_TOKEN: 'a-token-of-some-length' };
const PASSPHRASE = 'a passphrase of some length';
const TITLE = 'The\u001b[2J yard';
const questions = [{ type: 'single', title: 'Gate', options: ['=red', 'green'] }];

async function succeeds(...args) {
  const { status, stdout, stderr } = await start(...args).ended;
  expect(status, stderr).toBe(0);
  return { stdout, stderr };
}

/** Starts `serve`, and gives the address that it prints. */
async function serve(storage) {
  const { child, ended, printed } = start(`serve ${storage} --port 0`, undefined, TOKEN);
  onTestFinished(() => void child.kill());
  const [, url] = await printed(/^Listening on (.*)\n/);
  const stop = async () => {
    child.kill('SIGTERM');
    expect(await ended).toMatchObject({ status: 0 });
  };
  return { url, stop };
}

it('holds an election by links, with one trustee restored and one gone', async () => {
  const server = await serve('boards.sqlite');
  await Promise.all([
    run('credentials --secrets keys -o roll', 'name\nNorth\nSouth\nWest\nEast\n'),
    ...['chair', 'ash', 'elm', 'oak', 'spare'].map((name) => run(`credential -o ${name}`)),
  ]);
  const description = {
    ...{ title: TITLE, description: '2030', questions, threshold: 2, complaintSeconds: 0 },
    minBallots: 2,
    trusteeNames: ['Ash', 'Elm', 'Oak'],
  };
  const parties =
    '--voters roll --publish-names --organiser chair.pub --trustees ash.pub elm.pub oak.pub';
  await run(`manifest ${parties} --box ${server.url} -o m`, JSON.stringify(description));
  await refuses(`publish m --box ${server.url}`, /UNAUTHORIZED.*Set BLINDSUM_TOKEN/);
  write('url', (await succeeds(`publish m --box ${server.url}`, undefined, TOKEN)).stdout);
  await run('invite keys ash.key elm.key oak.key --box url -o links');
  expect(statSync(join(cwd, 'links')).mode & 0o777).toBe(0o600);
  for (const row of read('links').trim().split('\n').slice(1)) {
    const [, role, name, link] = row.split(',');
    expect(link).toContain(`${server.url}/${role === 'voter' ? 'ballot' : 'trustee'}.html#`);
    write(name, link);
  }

  // Nothing is signed without an answer and a backup.
  await Promise.all([
    refuses('trustee Ash --state ash', /did not approve/, 'stop\n'),
    refuses('trustee Elm --state elm', /Nothing was signed/, 'yes\n'),
    refuses('trustee Oak --state oak', /needs 12 characters/, 'deal\nshort\n'),
    refuses('trustee North --state voter', /invitation is not for this election/),
  ]);
  expect(JSON.parse(await run('status url --json')).trustees).toEqual(Array(3).fill('invited'));
  const dealt = await Promise.all([
    succeeds(
      'trustee - --state ash --until-open --backup ash.backup',
      `${read('Ash')}\ndeal\n${PASSPHRASE}\n`,
    ),
    succeeds(
      'trustee url --state elm --until-open --invitation elm.key',
      `DEAL\r\n${PASSPHRASE}\r\n`,
    ),
    succeeds(`trustee ${read('Oak')} --state oak --until-open -y`, '', {
      BLINDSUM_PASSPHRASE: PASSPHRASE,
    }),
  ]);
  const [, id] = /^election: (\w+)/.exec(await run('show url'));
  for (const { stdout, stderr } of dealt) {
    expect(stdout).toBe(`fingerprint: ${id}\nstage: open\n`);
    expect(stderr).toContain('title: "The\\u001b[2J yard"\ndescription: "2030"\n');
    expect(stderr).toMatch(/"=red".*roll 4: "East".*Any 2 of Ash, Elm and Oak could open/s);
  }
  expect(readdirSync(cwd).filter((name) => name.endsWith('.backup')).length).toBe(3);

  const lost = (await run('status url --roll')).match(/^West,1,,(.*)$/m)[1];
  await run(`replace ${lost} spare.pub --box url --credential chair.key`);
  write('red', '["=RED"]');
  const [{ stdout: code, stderr: notes }] = await Promise.all([
    succeeds(`vote red --box North --election-id ${id} -o north.json`, 'cast\n'),
    run('vote - --cast --box South -o south.json', '["green"]'),
    run('vote red --cast --box url --credential spare.key -o west.json'),
    refuses('vote red --cast --box West -o stolen.json', /has replaced this credential/),
    run('vote red --box East -o audit', 'audit\n').then((audited) =>
      run(`check-audit audit -e url --code ${audited.trim()}`),
    ),
  ]);
  expect(notes).toContain('could open your ballot');
  await Promise.all([
    refuses('vote red --cast --box North -o twice.json', new RegExp(`already.*${code.trim()}`)),
    refuses('verify url', /no result yet/),
    refuses('retire url --state elm', /may need this key/),
    refuses('close --box North', /Only the credential of the election's organiser/),
    refuses(`cancel --box url --credential chair.key --reason ${read('East')}`, /holds a secret/),
    run(`find ${code.trim()} --box url -o again.json`),
  ]);
  expect(await inspected('again.json')).toMatchObject({ kind: 'receipt', signed: true });
  expect(await run('close --box url --credential chair.key')).toBe('');
  await run(['complain', '--box', 'East', '--reason', 'I was\u202e late']);

  await refuses('trustee Ash --state new', /taken up already/);
  await refuses('restore ash.backup --state new', /passphrase is wrong/, 'another passphrase\n');
  await run('restore ash.backup --state new', `${PASSPHRASE}\n`);
  await refuses('trustee url --state elm --yes', /--yes does not cover/, '');
  const [restored] = await Promise.all([
    succeeds('trustee url --state new --gone oak --receipt north.json', 'endorse\n'),
    succeeds('trustee url --state elm --gone 3', 'endorse\n'),
  ]);
  const turnout = [
    'credential replaced by the organiser: roll 3 ("West")',
    'complaint of roll 4 ("East"): "I was\\u202e late"',
  ].join('\n');
  expect(restored.stderr).toContain(`${turnout}\nnote: This key is from a backup.`);
  expect(await run(`verify url --election-id ${id} --receipt north.json -o record`)).toContain(
    `ballots: 3 of 4 voters\ndecrypted by trustees: 1, 2\n${turnout}\ntrustee 1 stated as gone: 3\n` +
      "trustee 2 stated as gone: 3\n\nquestion,option,total\nGate,'=red,2\nGate,green,1\n",
  );

  await Promise.all([run('retire url --state elm'), run('retire record --state new')]);
  await server.stop();
  for (const state of ['elm', 'new'])
    expect(readdirSync(join(cwd, state)).join()).not.toContain('-identity');
  await refuses('identity --state oak -f -o ash.backup', /holds a trustee backup/);
  expect(await inspected('record')).toMatchObject({ kind: 'election record', id, voters: 4 });
  expect(await inspected('boards.sqlite')).toMatchObject({ kind: 'database of boards' });
});

it('shows a box that dropped a ballot, and then no trustee decrypts', async () => {
  write('two', 'name\na\nb\n');
  await Promise.all([
    run('credential -o boss'),
    run('identity --state t -o id'),
    run('credentials two --secrets k -o two.csv'),
  ]);
  const description = { title: 'T', questions, threshold: 1, minBallots: 1, complaintSeconds: 0 };
  const fixing = 'manifest --voters two.csv --organiser boss.pub --trustees id --box box';
  await run('publish --box box', await run(fixing, JSON.stringify(description)));
  await run('trustee box --state t --until-open', `deal\n${PASSPHRASE}\n`);
  cpSync(join(cwd, 'box'), join(cwd, 'forked'), { recursive: true });
  await run('vote - --cast --box box --credential k/1-a.key -o a.json', '["green"]');

  const { url, stop } = await serve('forked');
  await run(`vote - --cast --box ${url} --credential k/2-b.key -o b.json`, '["green"]');
  await run(`close --box ${url} --credential boss.key`);
  await refuses(`find a.json --box ${url}`, /does not bear the receipt out/);
  write('forged.json', read('b.json').replace('"position":0', '"position":1'));
  await refuses(`trustee ${url} --state t --receipt forged.json`, /forged.json: .*proves nothing/);
  await refuses(`trustee ${url} --state t -y --receipt a.json`, /does not bear it out/);
  await refuses(`trustee ${url} --state t -y`, /does not bear it out/);
  await run(`complain --box ${url} --receipt a.json`);
  await run(`cancel --box ${url} --credential boss.key --reason Dropped`);
  expect(await run(`status ${url}`)).toMatch(/stage: cancelled.*fault: .*cancelled: "Dropped"\n$/s);
  await stop();
});

describe('before a server that misbehaves', () => {
  /** An open election, and its address on a server whose answers `change` may replace. */
  async function behind(change) {
    const { host, server } = await startBoards();
    const held = await electionOn(host);
    const { url, stop } = await listen(async (request) =>
      change(request, await server.fetch(request)),
    );
    onTestFinished(stop);
    return { ...held, url: `${url}/v1/boards/${held.link.id}` };
  }

  it('a voter keeps a ballot whose receipt never came, and it counts once', async () => {
    let voting: ReturnType<typeof start>;
    const { url, link, voters } = await behind((request, response) => {
      if (request.method !== 'POST' || voting.child.killed) return response;
      voting.child.kill('SIGINT');
      return new Promise(() => {});
    });
    write('lone.key', toText(voters[0].toBytes()));
    const line = `vote - --cast --box ${url} --credential lone.key -o lone.json`;
    voting = start(line, '["b"]');
    const { stdout: code, stderr } = await voting.ended;
    expect(stderr).toMatch(/may or may not have arrived. Send lone.json.unsent again/);
    await refuses(line, /lone.json.unsent/, '["c"]');
    expect(await run(`cast --box ${url} lone.json.unsent --receipts kept`)).toContain(code.trim());
    expect([exists(`kept/${code.trim()}.json`), (await link.state()).count]).toEqual([true, 1]);
  });

  it('a verifier is told of a false result, and a trustee keeps its key', async () => {
    const { url, link, ballot, finish, organiser } = await behind(async (request, response) =>
      request.url.endsWith('/state')
        ? Response.json({ ...(await response.json()), stage: 'finished', result: [] })
        : response,
    );
    for (const voter of range(2)) await send(link, await ballot(voter));
    await closeBoard(link, organiser);
    await run('identity --state holder');
    await refuses(`retire ${url} --state holder`, /cut short, or not finished/);
    await finish();
    expect((await refuses(`verify ${url}`, /states another result/)).stdout).toBe('');
  });
});
