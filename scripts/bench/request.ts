// One job under one configuration, in a process or a page that runs nothing else.
import { capabilities, configure } from 'blindsum';
import { expectSame, type Figures, pace } from './timing.js';

export type Job = (subject: string) => Promise<Figures>;

export interface Request<Name extends string = string> {
  job: Name;
  subject: string;
  simd: boolean;
  threads: number;
  quick: boolean;
}

export async function serve<Name extends string>(
  jobs: Record<Name, Job>,
  { job, subject, simd, threads, quick }: Request<Name>,
): Promise<Figures> {
  pace.quick = quick;
  configure({ simd, threads });
  expectSame(JSON.stringify(await capabilities()), JSON.stringify({ simd, threads }));
  return jobs[job](subject);
}
