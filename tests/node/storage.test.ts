// One contract for every storage of boards, and what is special to each database.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { postgresStorage, sqliteStorage } from 'blindsum/node';
import fc from 'fast-check';
import Sqlite from 'libsql';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { memoryStorage } from '../../dist/board/storage.js';
import { checkWritable } from '../../dist/node/files.js';
import { PostgresServer } from '../../scripts/postgres.js';
import { fails, outputOf, range, scratchFolder } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';

const NO_KEYS = new Map();
const bytes = (...values) => Uint8Array.from(values);
const folder = scratchFolder();
let files = 0;
const newPath = () => join(folder, `${++files}.sqlite`);

const opened = [];
const closedLater = async (opening) => opened[opened.push(await opening) - 1];
afterEach(() => Promise.all(opened.splice(0).map((storage) => storage.close())));

async function entriesOf(log, from = 0, to = Number.MAX_SAFE_INTEGER) {
  const entries = [];
  for await (const entry of log.read(from, to)) entries.push(entry);
  return entries;
}

/** `newPlace` gives a function that opens one and the same new storage each time. */
function contract(newPlace) {
  const openNew = async () => closedLater((await newPlace())());

  test('it behaves as an array and a map do', async () => {
    const storage = await openNew();
    const text = fc.oneof(
      fc.constantFrom('', 'a', 'A', 'a ', 'null', 'NULL', '1', '1.0', '{"a":1}', '"\\', '{a,b}'),
      fc.string({ unit: 'grapheme', maxLength: 8 }),
    );
    const change = fc.record({
      offBy: fc.constantFrom(0, 0, 0, 1, -1),
      entries: fc.array(fc.uint8Array({ maxLength: 40 }), { maxLength: 5 }),
      facts: fc.array(fc.tuple(text, text), { maxLength: 5 }),
      asked: fc.array(text, { maxLength: 8 }),
    });
    let boards = 0;
    const property = fc.asyncProperty(fc.array(change, { maxLength: 6 }), async (changes) => {
      const log = storage.log(`board ${++boards}`);
      const [kept, index] = [[], new Map()];
      for (const { offBy, entries, facts, asked } of changes) {
        expect(await log.append(kept.length + offBy, entries, new Map(facts))).toBe(offBy === 0);
        if (offBy === 0) kept.push(...entries);
        if (offBy === 0) for (const [key, value] of facts) index.set(key, value);
        const keys = [...asked, ...facts.map(([key]) => key)];
        expect(await log.lookup(keys)).toEqual(keys.map((key) => index.get(key)));
      }
      expect(await entriesOf(log)).toEqual(kept);
    });
    await fc.assert(property, { numRuns: 30 });
  });

  test('it takes long batches and entries, and reads any range while it grows', async () => {
    const log = (await openNew()).log('a');
    const entries = range(500).map((at) => bytes(at >> 8, at & 255));
    const keys = range(5000).map((at) => `key ${at}`);
    await log.append(0, entries, new Map(keys.map((key) => [key, key.toUpperCase()])));
    expect(await log.lookup(keys)).toEqual(keys.map((key) => key.toUpperCase()));
    for (const [from, to] of [
      [0, 0],
      [0, 64],
      [63, 129],
      [499, 600],
      [500, 501],
      [9, 3],
    ])
      expect(await entriesOf(log, from, to)).toEqual(entries.slice(from, to));

    const long = Buffer.alloc(2 ** 21, 'long');
    let count = 0;
    for await (const _ of log.read(0, 500))
      if (++count === 100) expect(await log.append(500, [long], NO_KEYS)).toBe(true);
    expect(count).toBe(500);
    expect(long.equals((await entriesOf(log, 500))[0])).toBe(true);
  });

  test('of rival appends at one length, exactly one leaves its entries and its keys', async () => {
    const open = await newPlace();
    const logs = (await Promise.all(range(4).map(() => closedLater(open())))).map((storage) =>
      storage.log('a'),
    );
    for (const length of range(10)) {
      const won = await Promise.all(
        logs.map((log, rival) =>
          log.append(length, [bytes(rival)], new Map([['last', `${rival}`]])),
        ),
      );
      expect(won.filter(Boolean)).toHaveLength(1);
      expect(await entriesOf(logs[0], length)).toEqual([bytes(won.indexOf(true))]);
      expect(await logs[1].lookup(['last'])).toEqual([`${won.indexOf(true)}`]);
    }
  });

  test('the first key is kept, and each caller gets a copy', async () => {
    const open = await newPlace();
    (await (await closedLater(open())).keepKey(bytes(1, 2))).fill(0);
    expect(await (await closedLater(open())).keepKey(bytes(3))).toEqual(bytes(1, 2));
  });
}

/** `opening` is the source of an expression that opens the storage. */
async function expectProcessesToShare(storage, opening) {
  const source = `
    import { postgresStorage, sqliteStorage } from 'blindsum/node';
    const log = (await ${opening}).log('a');
    for (let done = 0; done < 40; ) {
      const length = Number((await log.lookup(['length']))[0] ?? 0);
      const entry = Uint8Array.of(Number(process.argv[1]), done);
      if (await log.append(length, [entry], new Map([['length', String(length + 1)]]))) done++;
    }`;
  const write = (writer) =>
    outputOf(process.execPath, ['--input-type=module', '--eval', source, `${writer}`]);
  await Promise.all(range(3).map(write));
  const entries = await entriesOf((await closedLater(storage())).log('a'));
  for (const writer of range(3))
    expect(entries.filter(([by]) => by === writer).map(([, done]) => done)).toEqual(range(40));
}

describe('in memory', () =>
  contract(() => {
    const storage = memoryStorage();
    return () => storage;
  }));

describe('in SQLite', () => {
  contract(() => {
    const path = newPath();
    return () => sqliteStorage(path);
  });

  test('three processes make and share one file', () => {
    const path = newPath();
    return expectProcessesToShare(
      () => sqliteStorage(path),
      `sqliteStorage(${JSON.stringify(path)})`,
    );
  });

  test('the file and its journal are private, and once it is closed the file alone is whole', async () => {
    const [path, copy] = [join(folder, 'new folder/boards.sqlite'), newPath()];
    const storage = await sqliteStorage(path);
    await storage.log('a').append(0, [bytes(7)], NO_KEYS);
    for (const ending of ['', '-wal']) expect(statSync(path + ending).mode & 0o777).toBe(0o600);
    await storage.close();
    await fails(storage.log('a').lookup(['a']), 'DISPOSED');
    expect(readdirSync(dirname(path))).toEqual(['boards.sqlite']);
    writeFileSync(copy, readFileSync(path));
    expect(await entriesOf((await closedLater(sqliteStorage(copy))).log('a'))).toEqual([bytes(7)]);
    await fails(checkWritable(path, { overwrite: true }), 'INVALID_ARGUMENT');
  });

  test('an append that fails half way leaves nothing', async () => {
    const path = newPath();
    const log = (await closedLater(sqliteStorage(path))).log('a');
    const other = new Sqlite(path);
    other.exec("CREATE TRIGGER fault BEFORE INSERT ON facts BEGIN SELECT raise(FAIL, 'full'); END");
    await fails(log.append(0, [bytes(1)], new Map([['a', 'b']])), 'UNAVAILABLE');
    other.exec('DROP TRIGGER fault');
    expect(await log.append(0, [bytes(2)], NO_KEYS)).toBe(true);
    expect(await entriesOf(log)).toEqual([bytes(2)]);
  });

  test('any other file is refused, and left as it was', async () => {
    const [text, foreign, later] = range(3).map(newPath);
    writeFileSync(text, 'name,amount\n'.repeat(100));
    new Sqlite(foreign).exec('CREATE TABLE notes (text)');
    await (await sqliteStorage(later)).close();
    new Sqlite(later).exec('PRAGMA user_version = 2; PRAGMA wal_checkpoint(TRUNCATE)');
    for (const [path, code] of [
      [text, 'INVALID_ARGUMENT'],
      [foreign, 'INVALID_ARGUMENT'],
      [later, 'UNSUPPORTED_VERSION'],
    ]) {
      const before = readFileSync(path);
      expect((await fails(sqliteStorage(path), code)).message).toContain(path);
      expect(readFileSync(path).equals(before)).toBe(true);
    }
    for (const path of ['', folder, join(text, 'a'), undefined])
      await fails(sqliteStorage(path), 'INVALID_ARGUMENT');
  });
});

describeWith(['PostgreSQL'], 'in PostgreSQL', () => {
  let server: PostgresServer;
  beforeAll(async () => {
    server = await new PostgresServer().start();
  });
  afterAll(() => server.close());

  contract(async () => {
    const url = await server.newDatabase();
    return () => postgresStorage(url);
  });

  test('three processes make and share one set of tables', async () => {
    const url = await server.newDatabase();
    await expectProcessesToShare(() => postgresStorage(url), `postgresStorage('${url}')`);
  });

  test('it outlasts a crash of a database that is set not to wait for its disk', async () => {
    const url = await server.newDatabase();
    await PostgresServer.query(url, 'ALTER ROLE blindsum SET synchronous_commit = off');
    const log = (await closedLater(postgresStorage(url))).log('a');
    await log.append(0, [bytes(1)], NO_KEYS);
    await server.kill();
    await fails(log.append(1, [bytes(2)], NO_KEYS), 'UNAVAILABLE');
    await server.start();
    expect(await log.append(1, [bytes(3)], NO_KEYS)).toBe(true);
    expect(await entriesOf(log)).toEqual([bytes(1), bytes(3)]);
  });

  test('a later schema and a wrong address are refused, and no password is shown', async () => {
    const url = await server.newDatabase();
    await (await postgresStorage(url)).close();
    await PostgresServer.query(url, 'UPDATE blindsum_storage SET version = 2');
    await fails(postgresStorage(url), 'UNSUPPORTED_VERSION');
    await fails(postgresStorage('boards.sqlite'), 'INVALID_ARGUMENT');
    const wrong = url.replace('blindsum@/', 'blindsum:hunter2@/no_');
    const { message } = await fails(postgresStorage(wrong), 'UNAVAILABLE');
    expect(message).toMatch(/does not exist/);
    expect(message).not.toContain('hunter2');
  });
});
