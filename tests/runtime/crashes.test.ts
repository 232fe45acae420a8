// A crashed thread fails no call, changes no result and leaves no secret.
import threads from 'node:worker_threads';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { encryptWithOpening, prove, verify, verifyMany } from 'blindsum/proofs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { loadModule } from '../../dist/group/module.js';
import { Engine } from '../../dist/runtime/engine.js';
import { Job } from '../../dist/runtime/job.js';
import { Thread } from '../../dist/runtime/threads.js';
import { fails, range } from '../support/helpers.js';
import { smallKeys } from '../support/keys.js';
import { encode, nonceOf, SEED, times, toLittleEndian, withFixedSeed } from '../support/oracle.js';
import { fundedLedger } from '../support/payments.js';

const workers = new Set();
threads.Worker = class extends threads.Worker {
  constructor(...args) {
    super(...args);
    workers.add(this);
    this.on('exit', () => workers.delete(this));
  }
};
const { run } = Engine.prototype;
const { work } = Thread.prototype;
const { saveStart, restart } = Job.prototype;
afterEach(() => vi.restoreAllMocks());

const { publicKey, secretKey } = await generateKeys();
const { engine } = await loadModule('secp256k1');
const journalOf = (pieces = []) => ({
  pieces,
  read: () => [],
  append: (piece) => pieces.push(piece),
});
const KANGAROO = { bits: 32, method: 'kangaroo', buildSteps: 2 ** 21 };
const pointsOf = (values) => values.map((m) => encode(times(m)));

/** Sends every job to threads, however short it is. `watch` sees each call before it is staged. */
function runAllOnThreads(watch = (_engine, _call) => {}) {
  vi.spyOn(Engine.prototype, 'run').mockImplementation(async function (call, part) {
    await this.capabilities();
    watch(this, call);
    return run.call(this, call, { ...part, long: true });
  });
}

describe('threads that are killed in the middle of a chunk', () => {
  /** Kills all workers a few milliseconds into the first job of an operation. */
  async function killedDuring(operation, action) {
    let isArmed = true;
    runAllOnThreads((_, call) => {
      if (!isArmed || call.operation !== operation) return;
      isArmed = false;
      setTimeout(() => {
        for (const worker of workers)
          worker.once('exit', () => worker.emit('error', new Error('killed'))).terminate();
      }, 3);
    });
    const restarts = vi.spyOn(Job.prototype, 'restart');
    const result = await action();
    // A job may end before the kill. Its successor then finds the threads dead.
    expect(restarts).toHaveBeenCalled();
    vi.restoreAllMocks();
    return result;
  }

  it('change no ciphertext, leave no secret, and are replaced', async () => {
    const m = 0x0123_4567_89ab_cdefn;
    const encrypt = () => withFixedSeed(() => publicKey.encryptMany(range(9000).fill(m)));
    const expected = await encrypt();
    const got = await killedDuring('encrypt', encrypt);
    expect(Buffer.compare(Buffer.concat(got), Buffer.concat(expected))).toBe(0);
    // Of each secret, the second and third words.
    const mark = (bytes, at = 0) =>
      bytes.readUInt32LE(at + 4) * 2 ** 21 + (bytes.readUInt32LE(at + 8) >>> 11);
    const nonces = range(4096).map((item) => toLittleEndian(nonceOf(item)));
    const marks = new Set([SEED, ...nonces].map((bytes) => mark(Buffer.from(bytes))));
    const memory = Buffer.from(engine.heap.instance.memory.buffer, 0, 2 ** 24); // all that is in use
    let found = 0;
    for (let at = 0; at + 12 <= memory.length; at += 4) if (marks.has(mark(memory, at))) found++;
    expect(found).toBe(0);
    expect((await engine.capabilities()).threads).toBe(2);
  });

  it('leave each baby step in a table once', async () => {
    const table = await killedDuring('fill_vartime', () => DlogTable.create({ maxBytes: 5e6 }));
    const lines = new Uint16Array(table.toBytes().buffer, 64);
    expect(lines.filter((tag, at) => at % 32 < 14 && tag !== 0).length).toBe(table.entries);
    await fails(table.solve(encode(times(2 ** 33))), 'OUT_OF_RANGE'); // checks every entry
    table.dispose();
  });

  it("change no kangaroo's walk", async () => {
    const [clean, killed] = [journalOf(), journalOf()];
    (await DlogTable.create({ ...KANGAROO, journal: clean })).dispose();
    const build = () => DlogTable.create({ ...KANGAROO, journal: killed });
    (await killedDuring('trace_vartime', build)).dispose();
    expect(Buffer.compare(Buffer.concat(killed.pieces), Buffer.concat(clean.pieces))).toBe(0);
  });
});

describe('threads that trap on every job', () => {
  const trap = () =>
    vi.spyOn(Thread.prototype, 'work').mockImplementation(function () {
      return work.call(this, { pointer: 0xffff_ff00 });
    });

  it('leave it to the calling thread, with progress that never falls', async () => {
    runAllOnThreads();
    const turns = trap();
    const heard = [];
    const onProgress = (fraction) => heard.push(fraction);
    const ciphertexts = await publicKey.encryptMany(range(4000), { onProgress });
    expect(turns).toHaveBeenCalled();
    vi.restoreAllMocks();
    expect(await secretKey.decrypt(await publicKey.sum(ciphertexts))).toBe((4000n * 3999n) / 2n);
    expect(heard).toEqual(heard.toSorted((a, b) => a - b));
    expect(heard.at(-1)).toBe(1);
  });

  it('do not keep a call from being aborted', async () => {
    const controller = new AbortController();
    runAllOnThreads();
    trap();
    vi.spyOn(Job.prototype, 'restart').mockImplementation(function () {
      controller.abort();
      restart.call(this);
    });
    await fails(publicKey.encryptMany(range(4000), { signal: controller.signal }), 'ABORTED');
  });
});

it('restarts every kind of job from the very bytes that it started from', async () => {
  // struct job has the pointer and the length of its output and of each input from word 14 on.
  const buffersOf = (job, heap) =>
    range(7).map((place) => {
      const [pointer, length] = heap.words().subarray(job.pointer / 4 + 14 + 2 * place);
      return Buffer.from(heap.view(pointer, length));
    });
  const [starts, restarted, changed] = [new Map(), new Set(), new Set()];
  let staging = {};
  runAllOnThreads(({ heap }, { operation }) => {
    staging = { heap, operation };
  });
  vi.spyOn(Job.prototype, 'saveStart').mockImplementation(function () {
    starts.set(this, { ...staging, buffers: buffersOf(this, staging.heap) });
    saveStart.call(this);
  });
  // The worst moment for a crash is when the job has changed all that it will.
  vi.spyOn(Thread.prototype, 'work').mockImplementation(async function (job) {
    return (await work.call(this, job)) && !starts.has(job);
  });
  vi.spyOn(Job.prototype, 'restart').mockImplementation(function () {
    restart.call(this);
    const { heap, operation, buffers } = starts.get(this);
    starts.delete(this);
    restarted.add(operation);
    for (const [place, bytes] of buffersOf(this, heap).entries()) {
      const name = place === 0 ? 'output' : `input ${place - 1}`;
      if (!bytes.equals(buffers[place])) changed.add(`${operation} ${name}`);
    }
  });

  for (const scheme of ['elgamal', 'paillier', 'dgk', 'bcp', 'cl', 'bgn']) {
    const keys = await smallKeys(scheme, scheme === 'cl' ? { q: 2 ** 31 - 1 } : {});
    await keys.publicKey.prepare?.();
    const terms = await keys.publicKey.encryptMany([3, 4, 5]);
    const totals = [await keys.publicKey.sum(terms), await keys.publicKey.dot(terms, [1, -2, 3])];
    expect(await keys.secretKey.decryptMany(totals), scheme).toEqual([12n, 10n]);
  }

  const { ciphertext, opening } = await encryptWithOpening(publicKey, 7);
  const statement = { type: 'range', publicKey, ciphertext, min: 0, max: 9, context: 'a' };
  const proof = await prove(statement, opening);
  await verifyMany(range(60).fill({ statement, proof }));
  await fails(verify({ ...statement, context: 'b' }, proof), 'INVALID_PROOF');

  const { ledger, pay, payer } = await fundedLedger('secp256k1', 1000);
  await ledger.apply(await pay(250));
  expect(await payer.secretKey.decrypt(ledger.account(payer.publicKey).available)).toBe(750n);

  for (const options of [KANGAROO, { bits: 32, maxBytes: 1e5, shards: 2 }]) {
    const table = await DlogTable.create(options);
    expect(await table.solveMany(pointsOf([-4e9, 77]))).toEqual([-4_000_000_000n, 77n]);
    table.dispose();
  }

  expect([...restarted]).toEqual(
    expect.arrayContaining(['sieve_vartime', 'commit', 'argument_fold_points', 'hunt_vartime']),
  );
  // These are only written, and in the same way again.
  expect([...changed].sort()).toEqual([
    'evaluate output', // the combs of a key, which several jobs build in one block
    'prepare_kangaroo input 2',
    'search_vartime input 4',
    'trace_vartime input 2',
  ]);
});
