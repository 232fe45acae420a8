import { capabilities } from 'blindsum';
import { generateKeys } from 'blindsum/elgamal';
import { expect, it } from 'vitest';
import { loadModule } from '../../dist/group/module.js';
import { Activity } from '../../dist/runtime/activity.js';
import { execute, fails, flipped, inFreshNode, range } from '../support/helpers.js';

const { publicKey, secretKey } = await generateKeys();
const { engine } = await loadModule('secp256k1');
const memoryBytes = () => engine.heap.instance.memory.buffer.byteLength;
await capabilities();

it('stays flat over many calls, failed ones too', async () => {
  const good = publicKey.encrypt(1);
  const round = async () => {
    for (const _ of range(3000)) {
      publicKey.add(good, good);
      for (const bad of [flipped(good, -1), flipped(good, 7)])
        expect(() => publicKey.negate(bad)).toThrow();
    }
    await fails(
      publicKey.sum([...range(3000).fill(good), flipped(good, -1)]),
      'INVALID_CIPHERTEXT',
      3000,
    );
    await secretKey.decrypt(await publicKey.sum(await publicKey.encryptMany(range(3000))));
  };
  await round();
  const before = memoryBytes();
  for (const _ of range(5)) await round();
  expect(memoryBytes()).toBe(before);
});

it('may grow while threads are at work', async () => {
  const before = memoryBytes();
  const held = [];
  const timer = setInterval(() => held.length < 500 && held.push(engine.heap.allocate(200_000)), 1);
  const sums = await Promise.all(
    range(60).map(async (i) => {
      await new Promise((go) => setTimeout(go, 10 * i));
      return publicKey.sum(await publicKey.encryptMany(range(500)));
    }),
  );
  clearInterval(timer);
  for (const block of held) block.release();
  expect(memoryBytes()).toBeGreaterThan(before + 5e6);
  expect(await secretKey.decryptMany(sums)).toEqual(range(60).fill(124_750n));
});

it('reports running out, and works afterwards', async () => {
  const call = { operation: 'sha256', output: 300e6, read: () => {} };
  await fails(() => engine.call(call), 'OUT_OF_MEMORY');
  await fails(
    Activity.run({}, (activity) => engine.run(call, { activity })),
    'OUT_OF_MEMORY',
  );
  expect(await secretKey.decrypt(publicKey.encrypt(5))).toBe(5n);
});

it.each([
  ['threaded', ''],
  ['plain', 'delete globalThis.SharedArrayBuffer;'],
])('works at addresses past 2 GiB in the %s build', async (_, before) => {
  // Untouched memory is not resident, so this takes only the table's own megabytes.
  const { address, value } = await inFreshNode(`
    ${before}
    const { configure } = await import('blindsum');
    const { DlogTable } = await import('blindsum/dlog');
    const { generateKeys } = await import('blindsum/elgamal');
    const { Heap } = await import('./dist/runtime/heap.js');
    configure({ threads: 2 });
    const { publicKey, secretKey } = await generateKeys();
    WebAssembly.Memory = class extends WebAssembly.Memory {
      constructor(limits) { super({ ...limits, maximum: 65536 }); }
    };
    let address;
    const { reserve } = Heap.prototype;
    Heap.prototype.reserve = function (length) {
      reserve.call(this, 2 ** 31);
      const block = reserve.call(this, length);
      address = block.pointer;
      return block;
    };
    const table = await DlogTable.fromBytes((await DlogTable.create({ bits: 38, maxBytes: 4e6 })).toBytes());
    const value = Number(await secretKey.decrypt(publicKey.encrypt(-2e11), { table }));
    console.log(JSON.stringify({ address, value }));`);
  expect(address).toBeGreaterThan(2 ** 31);
  expect(value).toBe(-2e11);
});

it.runIf(process.platform === 'linux')(
  'names a limit on the address space, and a fix that works',
  async () => {
    const program = `
    import { generateKeys } from 'blindsum/elgamal';
    const { publicKey, secretKey } = await generateKeys();
    const outcome = await secretKey.decrypt(publicKey.encrypt(5)).catch((error) => error);
    console.log(outcome.code ?? '', outcome.message ?? outcome);`;
    const script = 'ulimit -v 16000000 && exec "$0" --input-type=module -e "$1"';
    const limited = async (NODE_OPTIONS) =>
      (
        await execute('sh', ['-c', script, process.execPath, program], { env: { NODE_OPTIONS } })
      ).stdout.trim();

    const told = await limited('');
    // Some versions of Node take the advice by themselves.
    expect(told).toMatch(
      /^5n$|^OUT_OF_MEMORY .*address space.*ulimit -v.*--disable-wasm-trap-handler/,
    );
    expect(told).not.toMatch(/smaller/);
    expect(await limited('--disable-wasm-trap-handler')).toBe('5n');
  },
);
