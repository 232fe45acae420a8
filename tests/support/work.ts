import { vi } from 'vitest';
import { Engine } from '../../dist/runtime/engine.js';
import { Job } from '../../dist/runtime/job.js';

/** How many chunks of each operation some work runs. It counts on the calling thread only. */
export async function chunksOf(work) {
  const chunks = {};
  const [{ run }, { step }] = [Engine.prototype, Job.prototype];
  let operation: string;
  const spies = [
    vi.spyOn(Engine.prototype, 'run').mockImplementation(function (call, part) {
      ({ operation } = call);
      return run.call(this, call, part);
    }),
    vi.spyOn(Job.prototype, 'step').mockImplementation(function () {
      chunks[operation] = (chunks[operation] ?? 0) + 1;
      return step.call(this);
    }),
  ];
  try {
    await work();
    return chunks;
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}
