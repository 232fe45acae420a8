// A million mixed operations, with readings of memory on the way. Figures are in bytes.
import { Heap } from '../../../dist/runtime/heap.js';
import { collectGarbage } from '../garbage.js';
import { readings } from '../memory-readings.js';
import { type Figures, pace } from '../timing.js';

const heaps: WeakRef<Heap>[] = [];
const held = new WeakMap<Heap, { bytes: number }>();

/** A memory has room to spare, which would hide a small leak, so its blocks are counted too. */
function watch(heap: Heap): void {
  const { exports } = heap.instance;
  const { allocate, release } = exports;
  const blocks = new Set<number>();
  const total = { bytes: 0 };
  exports.allocate = (length) => {
    const pointer = allocate(length);
    blocks.add(pointer);
    total.bytes += length;
    return pointer;
  };
  exports.release = (pointer, length) => {
    if (blocks.delete(pointer)) total.bytes -= length;
    release(pointer, length);
  };
  held.set(heap, total);
  heaps.push(new WeakRef(heap));
}

async function reading(): Promise<Figures> {
  await collectGarbage();
  const sum = (size: (heap: Heap) => number): number =>
    heaps.flatMap((heap) => heap.deref() ?? []).reduce((total, heap) => total + size(heap), 0);
  const { heapUsed, rss } = process.memoryUsage();
  return {
    blocks: sum((heap) => held.get(heap)?.bytes ?? 0),
    wasm: sum((heap) => heap.instance.memory.buffer.byteLength),
    heap: heapUsed,
    rss,
  };
}

export async function millionOperations(): Promise<Figures> {
  const { allocate } = Heap.prototype;
  Heap.prototype.allocate = function (length) {
    if (!held.has(this)) watch(this);
    return allocate.call(this, length);
  };
  const { counts, fillCaches, runRound } = await import('../mixed-operations.js');
  if (!pace.quick) await fillCaches();
  const figures: Figures = {};
  let round = 0;
  for (const operations of readings()) {
    while (counts.operations < operations) await runRound(round++);
    for (const [name, bytes] of Object.entries(await reading()))
      figures[`${name}/${operations}`] = bytes;
  }
  return { ...figures, ...counts };
}
