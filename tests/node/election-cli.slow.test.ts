import { existsSync, mkdtempSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { toText } from 'blindsum';
import { folderStore } from 'blindsum/node';
import { createManifest, ElectionTrustee, manifestId } from 'blindsum/voting';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { setupOf } from '../../dist/board/opening.js';
import { Activity } from '../../dist/runtime/activity.js';
import { Committee } from '../../dist/threshold/committee.js';
import { IDENTITY } from '../../dist/threshold/identity.js';
import { checkManifest } from '../../dist/voting/manifest.js';
import { openElection, sharesOf } from '../support/election.js';
import { commandLine, frozenRecord, frozenSecrets } from '../support/election-cli.js';
import { CLI, flipped, outputOf, range, start } from '../support/helpers.js';

const { cwd, read, write, run, refuses } = commandLine('election');
const byFile = commandLine('election');
const modeOf = (name) => statSync(join(cwd, name)).mode & 0o777;
const exists = (name) => existsSync(join(cwd, name));
const inspected = async (name) =>
  JSON.parse(await outputOf(process.execPath, [CLI, 'inspect', name, '--json'], { cwd }));
const lines = frozenRecord.trim().split('\n');
const OTHER = 'ab'.repeat(32);
const questions = [{ type: 'single', title: 'Gate', options: ['red', 'green'], blank: true }];

describe.concurrent('rehearse', () => {
  it('has defaults, keeps names inert, and overwrites only when told to', async () => {
    const csv = 'Poll\n=a;b\u001b[2J\n1;1\n0;1\n';
    write('trial', 'old');
    await refuses('rehearse --out trial', /exists already/, csv);
    expect(await run('rehearse - --trustees 1/3 --out trial -f', csv)).toBe("'=a,b [2J\n1,2\n");
    expect(await run('verify trial')).toContain("Rehearsal,'=a,1\nRehearsal,b [2J,2\n");
    expect(await run('rehearse', 'yes\n1\n')).toBe('yes\n1\n');
  });

  it('leaves no file when it is interrupted', async () => {
    const folder = mkdtempSync(join(cwd, 'interrupted-'));
    const { child, ended } = start(process.execPath, [CLI, 'election', 'rehearse', '--out', 'r'], {
      cwd: folder,
      env: { ...process.env, TMPDIR: folder },
      input: `a,b,c,d\n${'1,0,1,0\n'.repeat(2000)}`,
    });
    const files = () => readdirSync(folder, { recursive: true }).join();
    await vi.waitFor(() => expect(files()).toContain('board.sqlite'), 120_000);
    child.kill('SIGINT');
    expect([(await ended).stdout, files()]).toEqual(['', '']);
  });

  it.each([
    ['--trustees 3/2', /like 2\/3/],
    ['--trustees 2/101', /at most 100/],
    ['--min -1', /whole number/],
    ['--max 0', /--max must be at least 1/],
    ['--out -', /file's name/],
    ['--out no/record', /no such file or folder/],
  ])('refuses %s', async (flags, pattern) => {
    expect((await refuses(`rehearse ${flags}`, pattern, 'a,b\n1,0\n')).stdout).toBe('');
  });
});

describe.concurrent('verify', () => {
  const { id } = JSON.parse(lines[1]);
  const { code } = JSON.parse(lines.find((line) => line.includes('"ballot"')));

  it('prints the id, the codes and the result of the frozen record', async () => {
    const printed = await run(
      `verify --election-id ${id} --code ${code.toUpperCase()}`,
      frozenRecord,
    );
    expect(printed).toContain(`election: ${id}\ncode ${code}: counted\n`);
    expect(printed).toContain('Colour,red,1\nColour,green,2\nColour,,40\nTrees,ash,1\n');
  });

  it.each([
    ['another id', `verify --election-id ${OTHER}`, frozenRecord, /Line 2 .*another election/],
    ['an absent code', `verify --code ${OTHER} --code ${code}`, frozenRecord, /no ballot with/],
    ['a changed title', 'verify', frozenRecord.replace('Colour', 'Color'), /Line 1 /],
    ['a lost ballot', 'verify', lines.toSpliced(2, 1).join('\n'), /\(close\)/],
    ['a copied ballot', 'verify', lines.toSpliced(2, 0, lines[2]).join('\n'), /Line 4 /],
    ['a cut record', 'verify', lines.slice(0, -1).join('\n'), /cut short/],
    ['an escape', 'verify', frozenRecord.replace('"nonce"', '"\\u001b[2J"'), /" \[2J"/],
    ['no file', 'verify absent', '', /Could not read absent/],
  ])('fails for %s', async (_, line, record, pattern) => {
    expect((await refuses(line, pattern, record)).stdout).toBe('');
  });
});

it('tallies the frozen record again, however its closed part was saved', async () => {
  const shares = lines.map((line) => JSON.parse(line)).filter(({ type }) => type === 'share');
  write('shares', shares.map(({ bytes }) => bytes.replace(/.{64}/g, '$&\r\n')).join('\n'));
  const closed = `\ufeff${lines.slice(0, -1 - shares.length).join('\r\n')}`;
  const printed = await run('tally - shares --out again', Buffer.from(closed, 'utf16le'));
  expect(printed).toContain('shed,292\n');
  expect(read('again').trim().split('\n').slice(0, -1)).toEqual(lines.slice(0, -1));
  expect(await run('verify again')).toContain(printed);
  expect(await inspected('again')).toMatchObject({ kind: 'election record', threshold: 2 });
  write('share', shares[0].bytes);
  await refuses('tally again share --out few', /It takes 2 trustees/);
  expect(exists('few')).toBe(false);
});

describe.concurrent('credentials', () => {
  it('are private, and never overwritten or repeated', async () => {
    await run('credential --out me');
    const secret = read('me.key');
    expect(modeOf('me.key')).toBe(0o600);
    expect(await inspected('me.key')).toMatchObject({ kind: 'secret credential' });
    await refuses('credential --out me', /never overwritten/);
    await refuses('identity --state unused --out me.key --force', /holds a secret credential/);
    for (const line of ['show me.key', `show ${secret.trim()}`, 'verify me.key'])
      expect((await refuses(line, /^blindsum: /)).stderr).not.toContain(secret.slice(20, 40));
    expect(read('me.key')).toBe(secret);
  });

  it('are made for a list, and listed in a manifest', async () => {
    const roll = await run('credentials --secrets many', 'name;weight\n../Zoë;2\n=北;3\n');
    expect(roll).toMatch(
      /^name,weight,file,credential\n\.\.\/Zoë,2,1-zoe.key,sV0BBw.*\n'=北,3,2-北.key,/,
    );
    expect(['many', 'many/1-zoe.key', 'many/2-北.key'].map(modeOf)).toEqual([0o700, 0o600, 0o600]);
    await refuses('credentials --secrets many', /never overwritten/, 'name\nnorth\n');
    await refuses('credentials --secrets twice', /row 3: .*row 2/, 'name\nnorth\nNorth\n');
    expect([readdirSync(join(cwd, 'many')).length, exists('twice')]).toEqual([2, false]);

    const { organiser, trustees } = JSON.parse(lines[0]).manifest;
    write('organiser', organiser);
    write('secret', frozenSecrets.organiser);
    write('trustees', trustees.join('\n'));
    write('roll', roll);
    write('doubled', `${roll}${roll.split('\n')[1]}\n`);
    const fields = { title: 'T', threshold: 2, questions };
    const description = JSON.stringify({ ...fields, weightsMayShowVotes: true }, null, 1);
    const line = 'manifest --trustees trustees --voters roll --organiser organiser';
    const { voters } = JSON.parse(await run(line, description));
    expect(voters.map(({ weight, name }) => name ?? weight)).toEqual([2, 3]);
    const named = JSON.parse(await run(`${line} --publish-names`, description));
    expect(named.voters.map(({ name }) => name)).toEqual(['../Zoë', '=北']);
    await refuses(`${line} --box undone`, /set weightsMayShowVotes/, JSON.stringify(fields));
    expect(exists('undone')).toBe(false);
    await refuses(line, /has passed/, JSON.stringify({ ...fields, closesAt: '2001-01-01T00:00Z' }));
    await refuses(`${line} --trustees trustees`, /--trustees, number 4 is already/, description);
    await refuses(`${line} --voters doubled`, /doubled, row 4: .* row 2/, description);
    await refuses(`${line} --organiser secret`, /secret: .*a secret credential/, description);
    await refuses(line, /input, line 3: This is not JSON/, description.replace('"T",', '"T"'));
    const typed = `// A draft\n${description.replace('2,', '"2", "replace": "true",')}`;
    expect(JSON.parse(await run(line, typed))).toMatchObject({ threshold: 2, replace: true });
    await refuses(line, /would publish/, description.replace('"T"', `"${frozenSecrets.voter}"`));
    await refuses(line, /no option "treshold"/, description.replace('thresh', 'tresh'));
  });
});

it('names a trustee who deals a wrong share, with a complaint that anyone can judge', async () => {
  const stores = ['t1', 't2'].map((name) => folderStore(join(cwd, name)));
  const trustees = await Promise.all(stores.map((store) => ElectionTrustee.open(store)));
  const { organiser } = JSON.parse(lines[0]).manifest;
  const input = {
    ...{ title: 'T', questions, voters: [organiser], organiser, threshold: 2 },
    trustees: trustees.map(({ identity }) => identity),
  };
  const manifest = await createManifest(input);
  write('manifest', JSON.stringify(manifest));
  const id = await manifestId(manifest);
  expect(await run('show manifest')).toContain(`manifest: ${id}\n`);
  expect(await inspected('manifest')).toMatchObject({ kind: 'manifest', id });
  await refuses('deal --state t3 -m manifest', /no trustee in t3/);
  await refuses(`deal --state t2 -m manifest --manifest-id ${OTHER}`, /another manifest/);
  expect([exists('t3'), readdirSync(join(cwd, 't2')).join()]).toEqual([
    false,
    expect.not.stringContaining('board'),
  ]);
  await run(`deal --state t2 -m manifest --manifest-id ${id} --out deal2`);
  write('second', JSON.stringify(await createManifest(input)));
  await refuses('deal --state t2 -m second', /each key serves one.*election identity" again/);
  const secret = readdirSync(join(cwd, 't1')).find((name) => name.endsWith('-identity'));

  // A deal ends with the share of the last trustee.
  const committee = await Committee.of(await setupOf(await checkManifest(manifest), []), 1);
  const wrong = await Activity.run({}, async (activity) => {
    const [{ body }] = await committee.read([await trustees[0].deal(manifest)], 'deal', activity);
    const keys = await IDENTITY.readSecret(await stores[0].get(secret), activity);
    return committee.write(keys, 'deal', flipped(body, -1), activity);
  });
  write('deal1', toText(wrong));
  await refuses('confirm --state t2 -m manifest deal1 deal2 --out ok', /Trustee 1 .*in complaint/);
  expect(exists('ok')).toBe(false);
  expect(await run('judge -m manifest deal2 complaint deal1')).toMatch(/^Trustee 1 cheated/);
});

describe('a box', () => {
  let parties: Awaited<ReturnType<typeof openElection>>;
  beforeAll(async () => {
    parties = await openElection({ questions, voters: 4, replace: true });
    const { manifest, deals, confirmations } = parties.election.toJSON();
    write('m', JSON.stringify(manifest));
    write('messages', [...confirmations, ...deals].join('\n'));
    write('voter.key', parties.voters[0].toBytes());
    write('organiser.key', parties.organiser.toBytes());
    write('red', '["red"]');
    await run('open -m m messages --box box --out e');
  });
  const encrypt = 'encrypt -e e --credential voter.key --out b';

  it('gets no ballot from a voter who did not choose, or who breaks a rule', async () => {
    await Promise.all([
      refuses(`${encrypt} red`, /Nothing was written/, 'yes\n'),
      refuses(`${encrypt} - --cast`, /breaks the rule/, '[["red", "green"]]'),
      refuses(`${encrypt} red --cast --election-id ${OTHER}`, /another election/),
      refuses(`${encrypt} red --cast -e box --credential organiser.key`, /not on this election's/),
    ]);
    expect(exists('b')).toBe(false);
    await run(`${encrypt} red`, 'AUDIT\r\n');
    expect(modeOf('b')).toBe(0o600);
    await refuses(`check-audit b -e e --code ${OTHER}`, /another ballot/);
    await refuses('cast -b box b', /stays on the voter's devices.*check-audit/);
  });

  it('is not opened from an edited election, or with an emptied database', async () => {
    write('edited', read('e').replace('Gate', 'Gates'));
    await refuses('show edited', /not as its trustees signed it/);
    await run('open -m m messages --box emptied');
    write('emptied/board.sqlite', '');
    await refuses(`find -b emptied ${OTHER}`, /INVALID_RECORD: .* is empty/);
    expect(read('emptied/board.sqlite')).toBe('');
  });

  it('takes good ballots from several processes at once, and refuses the rest', async () => {
    for (const voter of range(3)) write(`b${voter}`, await parties.ballot(voter, [[1, 0]]));
    write('over', await parties.ballot(3, [[1, 1]], { unchecked: true }));
    write('later', await parties.ballot(0, [[0, 1]]));
    await run('encrypt red --cast -e e --credential voter.key --out stale');
    const receipts = await Promise.all(range(3).map((voter) => run(`cast -b box b${voter}`)));
    const [code] = /[0-9a-f]{64}/.exec(receipts[0]);
    const { stdout, stderr } = await refuses(
      'cast -b box over red stale b1 later',
      /took 2, and refused 3/,
    );
    expect(stdout).toMatch(
      new RegExp(`^file,status,code,replaces\nb1,cast,\\w{64},\nlater,cast,\\w{64},${code}\n$`),
    );
    expect(stderr).toMatch(/red: .*\n.*INVALID_PROOF: over: .*\n.*stale: .* with --sequence 1/);
    expect(await run(`find -b box ${code}`)).toBe('replaced\n');
    await Promise.all([
      refuses(`find -b box ${OTHER}`, /no ballot with this code/),
      refuses('cast -b bax b0', /Check --box/),
      refuses(
        'publish --box box',
        /never overwritten/,
        JSON.stringify(JSON.parse(lines[0]).manifest),
      ),
      run('open -m m messages --box box'),
      refuses('close -b box --credential voter.key', /UNAUTHORIZED/),
    ]);

    const closed = await run('close -b box --credential organiser.key');
    await refuses('cast -b box', /closed/, await parties.ballot(3, [[0, 0]]));
    const shares = await sharesOf(parties.election, parties.trustees, closed);
    write('all', shares.map(toText).join('\n'));
    expect(await run('tally - all --out record', closed)).toBe(
      'question,option,total\nGate,red,2\nGate,green,1\nGate,,0\n',
    );
    await refuses(`verify record --code ${code}`, /a later ballot of the same voter replaced/);
    expect(readdirSync(cwd).filter((name) => /^blindsum-|\.tmp$/.test(name))).toEqual([]);
  });
});

it('takes budgets, a backup and a statement that a trustee is gone, with files', async () => {
  const { cwd, read, write, run, refuses } = byFile;
  const stores = ['a', 'b', 'c'].map((name) => folderStore(join(cwd, name)));
  const trustees = await Promise.all(stores.map((store) => ElectionTrustee.open(store)));
  write('ids', trustees.map(({ identity }) => toText(identity)).join('\n'));
  write('chair.key', frozenSecrets.organiser);
  write('chair.pub', JSON.parse(lines[0]).manifest.organiser);
  await run('credentials --secrets keys --budget-column votes -o roll', 'name,votes\nn,45\ns,7\n');
  const description = {
    ...{ title: 'T', threshold: 2, weightsMayShowVotes: true, complaintSeconds: 0 },
    questions: [{ type: 'budget', title: 'Merge', options: ['for', 'against'] }],
  };
  const fixing = 'manifest --voters roll --organiser chair.pub --trustees ids --box box -o m';
  await run(fixing, JSON.stringify(description));
  const manifest = JSON.parse(read('m'));
  await run('deal --state a -m m --backup a.backup -o deal', 'a long passphrase\n');
  const deals = await Promise.all(trustees.map((one) => one.deal(manifest)));
  const confirmations = await Promise.all(trustees.map((one) => one.confirm(manifest, deals)));
  write('messages', [...deals, ...confirmations].map(toText).join('\n'));
  await refuses('open -m m messages --box other', /not the box whose key/);
  await run('open -m m messages --box box -o e');
  expect(JSON.parse(read('e')).manifest.voters).toEqual([]);

  const encrypt = 'encrypt - --cast --credential';
  await refuses(`${encrypt} keys/1-n.key -e e -o n`, /Pass yours as --budget/, '[[30, 15]]');
  await run(`${encrypt} keys/1-n.key -e e --budget 45 -o n`, '[[30, 15]]');
  await run(`${encrypt} keys/2-s.key -e e --budget 45 -o greedy`, '[[0, 45]]');
  await run(`${encrypt} keys/2-s.key -e box -o s`, '[{"against": 7}]');
  await refuses('cast -b box greedy n s --receipts receipts', /took 2, and refused 1/);
  const [receipt] = readdirSync(join(cwd, 'receipts'));
  await run('close -b box --credential chair.key -o closed');

  await run('restore a.backup --state again', 'a long passphrase\n');
  await run(`endorse --state again closed --receipt receipts/${receipt} -o yes1`);
  await run('endorse --state b closed -o yes2');
  await refuses('decrypt --state b -e e yes1 yes2', /endorsements of 3 trustees.* with --gone\./);
  for (const state of ['again', 'b'])
    await run(`decrypt --state ${state} -e e yes1 yes2 --gone 3 -o ${state}.share`);
  await run('tally closed again.share b.share -o record');
  expect(await run(`verify record --receipt receipts/${receipt}`)).toMatch(
    /trustee 2 stated as gone: 3\n\nquestion,option,total\nMerge,for,30\nMerge,against,22\n$/,
  );
});
