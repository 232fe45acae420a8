import { byId } from '../shared/dom.js';
import { startPage } from '../shared/page.js';
import { counted } from '../shared/words.js';
import { startAdvice } from './advice.js';
import { desk, lab } from './lab.js';
import { startRace } from './race.js';
import { startTrial, tryAdvice } from './trial.js';

async function describeBrowser(): Promise<string> {
  const { simd, threads } = await lab.run('capabilities', undefined);
  const why = crossOriginIsolated ? '' : ' More threads need a page with cross-origin isolation.';
  return `This browser runs WebAssembly ${simd ? 'with' : 'without'} SIMD, on ${counted(threads, 'thread')}.${why}`;
}

startPage(async () => {
  const schemes = await desk.run('schemes', undefined);
  startTrial(schemes);
  startAdvice(tryAdvice);
  startRace(schemes);
  for (const id of ['run', 'measure']) byId<HTMLButtonElement>(id).disabled = false;
  byId('capabilities').textContent = await describeBrowser();
});
