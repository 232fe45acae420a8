// Runs a job in a process of its own.
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { JOBS } from './jobs/list.js';
import type { Request } from './request.js';
import { currentSection } from './results.js';
import type { Runtime } from './selection.js';
import { type Figures, pace } from './timing.js';

export type Figure = (name: string) => number;
/** Some figures exist only where a peer is installed, or a scheme has the operation. */
export type Answer = Figure & { has(name: string): boolean };
export type Builds = [simd: Answer, scalar: Answer];
export type Setup = Partial<Pick<Request, 'subject' | 'simd' | 'threads'>>;
export type Measure<Name extends string> = (job: Name, setup?: Setup) => Promise<Answer>;
type JobName = keyof typeof JOBS;

/** Measures by sending requests to a runtime, and keeps its answers for the run's results. */
export function measurer<Name extends string>(
  runtime: Runtime,
  send: (request: Request<Name>) => Promise<Figures>,
): Measure<Name> {
  return async (job, { subject = '', simd = true, threads = 1 } = {}) => {
    const request = { job, subject, simd, threads, quick: pace.quick };
    const start = performance.now();
    const figures = await send(request);
    const seconds = (performance.now() - start) / 1000;
    currentSection()?.jobs.push({ runtime, ...request, seconds, figures });
    const has = (name: string): boolean => name in figures;
    const figure = (name: string): number => {
      if (has(name)) return figures[name] as number;
      throw new Error(`${job} gave no figure for ${name}.`);
    };
    return Object.assign(figure, { has });
  };
}

export const measure = measurer<JobName>('node', async (request) => {
  const child = fileURLToPath(new URL('./child.ts', import.meta.url));
  const args = [...process.execArgv, child, JSON.stringify(request)];
  return JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
});

export async function onBothBuilds(job: JobName, scalarJob = job, subject = ''): Promise<Builds> {
  return [await measure(job, { subject }), await measure(scalarJob, { subject, simd: false })];
}
