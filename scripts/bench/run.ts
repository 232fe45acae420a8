// Runs sections one after another, whatever becomes of each, and saves the results as they come.
import { type Results, type SectionResult, saveResults } from './results.js';
import { listTargets, summarise } from './targets.js';

type Work = readonly [name: string, run: () => Promise<void>];

/** Whether every section came to its end. A missed target is no failure. */
export async function runSections(work: Work[], results: Results, path: string): Promise<boolean> {
  const { processor, cores, node } = results.machine;
  saveResults(results, path);
  console.log(`${processor}, ${cores} cores, Node ${node}. The results go to ${path}.`);
  if (results.quick)
    console.log('A quick run cuts sizes and samples, so its figures mean nothing.');

  for (const [name, run] of work) {
    const section: SectionResult = { name, status: 'running', skipped: [], tables: [], jobs: [] };
    results.sections.push(section);
    const start = performance.now();
    try {
      await run();
      section.status = 'done';
    } catch (error) {
      section.status = 'failed';
      section.error = String(error);
      console.error(`\nThe section ${name} failed.`, error);
    }
    section.seconds = (performance.now() - start) / 1000;
    results.targets = listTargets(results.sections);
    saveResults(results, path);
  }

  const spans = results.sections.map(({ name, seconds }) => `${name} ${seconds?.toFixed(0)} s`);
  const failed = results.sections.filter(({ status }) => status === 'failed');
  console.log(`\n### Summary\n\n${spans.join(', ')}.\n\n${summarise(results.targets)}`);
  for (const note of results.sections.flatMap(({ skipped }) => skipped)) console.log(note);
  for (const { name } of failed) console.log(`The section ${name} failed.`);
  return failed.length === 0;
}
