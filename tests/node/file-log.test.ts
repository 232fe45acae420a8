import { createHash } from 'node:crypto';
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { fileLog } from 'blindsum/node';
import { BallotBox, Election, verifyElection } from 'blindsum/voting';
import { expect, it, onTestFinished, vi } from 'vitest';
import { fails, flipped, ROOT, range, scratchFolder, start } from '../support/helpers.js';

const folder = scratchFolder();
const fixture = (name) => join(ROOT, 'tests/fixtures/v1', name);
let files = 0;
const newPath = () => join(folder, `${++files}.log`);
const bytesOf = (texts) => texts.map((text) => Buffer.from(text, 'latin1'));

async function textsIn(log) {
  const texts: string[] = [];
  for await (const entry of log.read()) texts.push(Buffer.from(entry).toString('latin1'));
  return texts;
}

/** Opens a log, appends to it, and gives all that it then holds. */
async function use(path, texts = [], options = {}) {
  const log = fileLog(path, options);
  try {
    if (texts.length > 0) await log.append(bytesOf(texts));
    return await textsIn(log);
  } finally {
    await log.close();
  }
}

/** The file as docs/formats/files.md gives it. */
function specified(texts) {
  let file = Buffer.from('blindsum ballot log 1\n');
  const number = (value, bytes) => Buffer.from(value.toString(16).padStart(2 * bytes, '0'), 'hex');
  for (const entry of bytesOf(texts)) {
    const hash = createHash('sha256').update(number(file.length, 8)).update(entry).digest();
    const head = [number(entry.length, 4), number(2 ** 32 - 1 - entry.length, 4)];
    file = Buffer.concat([file, ...head, entry, hash.subarray(0, 16), number(10, 1)]);
  }
  return file;
}

const TEXTS = ['one', '', 'zeros\0\0'];
const WHOLE = specified(TEXTS);

it('writes the documented bytes, in the order of the calls', async () => {
  const path = newPath();
  const log = fileLog(path);
  const appends = TEXTS.map((text) => log.append(bytesOf([text])));
  await Promise.all([...appends, log.close()]);
  expect(readFileSync(path)).toEqual(WHOLE);
  expect(existsSync(`${path}.lock`)).toBe(false);
  await fails(log.append([]), 'DISPOSED');
});

it('gives the frozen record from the frozen log', async () => {
  const path = newPath();
  copyFileSync(fixture('ballots.log'), path);
  const record = readFileSync(fixture('election.jsonl'), 'utf8');
  const [{ manifest }, { type: _, ...key }] = record.split('\n', 2).map((line) => JSON.parse(line));
  const log = fileLog(path);
  onTestFinished(() => log.close());
  const box = await BallotBox.open(await Election.fromJSON({ ...key, manifest }), log);
  let closed = '';
  for await (const line of box.record()) closed += line;
  const start = record.slice(0, record.indexOf('{"type":"share"'));
  const entries = (text) => text.match(/"bytes":"[^"]*"/g);
  expect(entries(closed)).toEqual(entries(start));
  expect((await verifyElection(closed + record.slice(start.length))).ballots).toBe(3);
});

it('drops an entry that is torn at any byte, with or without zeros after it', async () => {
  const path = newPath();
  const before = TEXTS.slice(0, 2);
  for (let size = specified(before).length; size < WHOLE.length; size++) {
    writeFileSync(path, Buffer.concat([WHOLE.subarray(0, size), Buffer.alloc((size % 2) * 7e4)]));
    expect(await use(path, ['x'])).toEqual([...before, 'x']);
    expect(readFileSync(path)).toEqual(specified([...before, 'x']));
  }
});

it('refuses a change to any byte, or a lost entry, and leaves the file alone', async () => {
  const path = newPath();
  const [first, second] = [1, 2].map((count) => specified(TEXTS.slice(0, count)).length);
  const changed = [
    ...range(WHOLE.length).map((place) => flipped(WHOLE, place, 0x40)),
    Buffer.concat([WHOLE.subarray(0, first), WHOLE.subarray(second)]),
    Buffer.from(WHOLE).fill(0, first, second),
    Buffer.alloc(100),
  ];
  for (const bytes of changed) {
    writeFileSync(path, bytes);
    await fails(use(path, ['x']), 'INVALID_RECORD');
    expect(readFileSync(path).equals(bytes)).toBe(true);
  }
  writeFileSync(path, flipped(WHOLE, second - 3));
  expect((await fails(use(path), 'INVALID_RECORD')).message).toContain(`at byte ${first}`);
  writeFileSync(path, 'blindsum ballot log 2\n');
  await fails(use(path), 'UNSUPPORTED_VERSION');
});

it('acknowledges nothing that did not reach the disk, and goes on afterwards', async () => {
  const path = newPath();
  const log = fileLog(path);
  await log.append(bytesOf(['one']));
  const handle = await open(path);
  await handle.close();
  const sync = vi.spyOn(Object.getPrototypeOf(handle), 'sync');
  onTestFinished(() => sync.mockRestore());
  sync.mockRejectedValueOnce(new Error('The disk is full'));
  await fails(log.append(bytesOf(['a long entry that is lost'])), 'UNAVAILABLE');
  expect(await textsIn(log)).toEqual(['one']);
  await log.append(bytesOf(['two']));
  await log.close();
  expect(readFileSync(path)).toEqual(specified(['one', 'two']));
});

it('notices a file that is changed or removed under it', async () => {
  for (const change of [(path) => appendFileSync(path, 'x'), rmSync]) {
    const path = newPath();
    const log = fileLog(path);
    await log.append([]);
    change(path);
    await fails(log.append(bytesOf(['one'])), 'UNAVAILABLE');
    await log.close();
  }
});

it('refuses bad arguments', async () => {
  await fails(() => fileLog(''), 'INVALID_ARGUMENT');
  await fails(() => fileLog(newPath(), { wait: 1 }), 'INVALID_ARGUMENT');
  await fails(fileLog(newPath()).append(['text']), 'INVALID_ARGUMENT');
  for (const path of [folder, join(folder, 'no/log')]) await fails(use(path), 'INVALID_ARGUMENT');
});

it('lets one user in at a time, under any name', async () => {
  const [path, link] = [newPath(), newPath()];
  const names = range(8).map(String);
  await Promise.all(names.map((name) => use(path, [name], { waitMs: 120_000 })));
  symlinkSync(path, link);
  const log = fileLog(path);
  expect((await textsIn(log)).sort()).toEqual(names);
  await fails(use(link, [], { waitMs: 0 }), 'UNAVAILABLE');
  expect((await fails(use(link, [], { waitMs: 1n }), 'UNAVAILABLE')).message).toMatch(/in use/);
  await fails(() => fileLog(link, { signal: 'stop' }), 'INVALID_ARGUMENT');
  await fails(use(path, [], { signal: AbortSignal.timeout(20) }), 'ABORTED');
  await log.close();
});

it("keeps another host's lock, and on Linux clears one whose process id was used again", async () => {
  const path = newPath();
  const log = fileLog(path);
  await log.append([]);
  const [host, pid, started, random] = readdirSync(`${path}.lock`)[0].split('-');
  await log.close();
  const leave = (...parts) => {
    mkdirSync(`${path}.lock`, { recursive: true });
    writeFileSync(join(`${path}.lock`, parts.join('-')), '');
  };
  if (started) leave(host, pid, `${started}0`, random);
  expect(await use(path, ['one'], { waitMs: 0 })).toEqual(['one']);
  leave('00000000', pid, started, random);
  expect((await fails(use(path, [], { waitMs: 0 }), 'UNAVAILABLE')).message).toMatch(/host/);
});

it('keeps all that a killed writer acknowledged, and takes over its lock', async () => {
  const path = newPath();
  const writer = `
    import { writeSync } from 'node:fs';
    import { fileLog } from './dist/node/file-log.js';
    const log = fileLog(process.argv[1]);
    for (let n = 0; ; n++) {
      await log.append([Buffer.from(String(n).padEnd(3000))]);
      writeSync(1, n + '\\n');
    }`;
  const { child, printed, ended } = start(process.execPath, [
    '--input-type=module',
    '-e',
    writer,
    path,
  ]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await printed(/^20$/m);
  const { message } = await fails(use(path, [], { waitMs: 0 }), 'UNAVAILABLE');
  expect(message).toContain(`process ${child.pid}`);
  child.kill('SIGKILL');
  const acknowledged = (await ended).stdout.trim().split('\n').length;
  const kept = (await use(path, [], { waitMs: 0 })).map(Number);
  expect(kept).toEqual(range(kept.length));
  expect([0, 1]).toContain(kept.length - acknowledged);
});
