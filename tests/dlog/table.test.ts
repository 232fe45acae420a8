import { DlogTable } from 'blindsum/dlog';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fails, flipped, inFreshNode, range } from '../support/helpers.js';
import { encode, joined, times } from '../support/oracle.js';

const table = await DlogTable.create({ bits: 30, maxBytes: 2.5e6 });
const bytes = table.toBytes();
const point = encode(times(-1e9));

describe('a plan', () => {
  it('keeps within maxBytes, at no more than 5.5 bytes an entry', () => {
    fc.assert(
      fc.property(
        fc.integer({ min: 20, max: 44 }),
        fc.integer({ min: 6000, max: 5e9 }),
        (bits, maxBytes) => {
          const { byteLength, entries } = DlogTable.plan({ bits, maxBytes });
          expect(byteLength).toBeLessThanOrEqual(maxBytes);
          expect(byteLength / entries).toBeLessThanOrEqual(5.5);
        },
      ),
    );
  });

  it('is what gets built', () => {
    const plan = DlogTable.plan({ bits: 30, maxBytes: 2.5e6 });
    expect(plan).toMatchObject({ ...table });
    expect([bytes.length, plan.maxSteps]).toEqual([plan.byteLength, 2148]);
  });

  it('has the documented default sizes', () => {
    expect([16, 32, 40, 48].map((bits) => DlogTable.plan({ bits }).byteLength)).toEqual([
      1344, 10_485_824, 167_772_224, 720e6,
    ]);
  });

  it('refuses nonsense, and a search that would take hours', async () => {
    for (const options of [
      { bits: 0 },
      { bits: 1.5 },
      { bits: '32' },
      { maxBytes: 10 },
      { group: 'p256' },
      { method: 'rho' },
      { size: 1 },
    ]) {
      await fails(DlogTable.create(options), 'INVALID_ARGUMENT');
    }
    await fails(DlogTable.create({ bits: 64 }), 'LIMIT_EXCEEDED');
    const { message } = await fails(
      DlogTable.create({ bits: 56, maxBytes: 1e6 }),
      'LIMIT_EXCEEDED',
    );
    expect(
      DlogTable.plan({
        bits: 56,
        method: 'bsgs',
        maxBytes: Number(/at least (\d+)/.exec(message)[1]),
      }).bits,
    ).toBe(56);
  });
});

describe('bytes', () => {
  it('come back whole, at any offset or in any pieces', async () => {
    const shifted = joined([Uint8Array.of(0), bytes]).subarray(1);
    const cuts = [0, 1, 1, 63, 65, 70_000, bytes.length];
    const copies = [
      await DlogTable.fromBytes(shifted),
      await DlogTable.fromChunks(cuts.slice(1).map((end, i) => bytes.subarray(cuts[i], end))),
      await DlogTable.fromChunks(table.toChunks()),
      await DlogTable.fromChunks(new Response(bytes).body),
    ];
    for (const copy of copies) {
      expect(await copy.solve(point)).toBe(-1_000_000_000n);
      expect(Buffer.compare(copy.toBytes(), bytes)).toBe(0);
      copy.dispose();
    }
  });

  it('are refused when damaged anywhere', async () => {
    for (const place of [...range(64), 64, 300_000, -1]) {
      await fails(
        DlogTable.fromBytes(flipped(bytes, place)),
        [2, 5].includes(place) ? 'UNSUPPORTED_VERSION' : 'INVALID_TABLE',
      );
    }
    for (const length of [0, 13, 63, 64, bytes.length - 1])
      await fails(DlogTable.fromBytes(bytes.subarray(0, length)), 'INVALID_TABLE');
    await fails(DlogTable.fromBytes(joined([bytes, Uint8Array.of(0)])), 'INVALID_TABLE');
    await fails(DlogTable.fromBytes('table'), 'INVALID_TABLE');
    await fails(DlogTable.fromChunks(5), 'INVALID_ARGUMENT');
  });
});

describe('dispose', () => {
  it('ends a running search and every later call', async () => {
    const doomed = await DlogTable.create({ bits: 44, maxBytes: 1e5 });
    await fails(
      doomed.solve(encode(times(2n ** 50n)), { onProgress: () => doomed[Symbol.dispose]() }),
      'DISPOSED',
    );
    doomed.dispose();
    for (const call of [
      () => doomed.solve(point),
      () => doomed.toBytes(),
      () => [...doomed.toChunks()],
    ])
      await fails(call, 'DISPOSED');
  });

  it.each([
    ['dispose', 'table.dispose();'],
    ['dropping the table', ''],
  ])('lets go of the memory: %s', async (_, letGo) => {
    const freed = await inFreshNode(
      `
      import { setTimeout } from 'node:timers/promises';
      import { configure } from 'blindsum';
      import { DlogTable } from 'blindsum/dlog';
      configure({ threads: 2 });
      let memory;
      WebAssembly.Memory = class extends WebAssembly.Memory {
        constructor(limits) { super(limits); memory = new WeakRef(this); }
      };
      await (async () => { const table = await DlogTable.create({ bits: 32 }); ${letGo} })();
      const threads = () => process.report.getReport().workers.length;
      for (let i = 0; i < 200 && (memory.deref() || threads() > 0); i++) { await setTimeout(50); gc(); }
      console.log(memory.deref() === undefined && threads() === 0);`,
      ['--expose-gc'],
    );
    expect(freed).toBe(true);
  });
});
