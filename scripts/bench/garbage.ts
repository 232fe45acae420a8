import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const collect: () => void = runInNewContext('gc');

export async function collectGarbage(): Promise<void> {
  // Finalizers run, and threads end, between collections.
  for (let turn = 0; turn < 3; turn++) {
    await sleep(100);
    collect();
  }
}
