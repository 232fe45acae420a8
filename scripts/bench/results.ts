// What a run found, as its JSON file has it.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { dirname } from 'node:path';
import { ROOT } from '../run.js';
import type { Cell, Verdict } from './cells.js';
import type { Plot } from './papers/plots.js';
import type { Request } from './request.js';
import type { Figures } from './timing.js';

export const FORMAT = 'blindsum-bench/1';

export interface Table {
  title: string;
  headings: string[];
  rows: Cell[][];
}

export interface Target extends Verdict {
  table: string;
  row: string;
  /** The heading of the figure that is judged, which stands just before its verdict. */
  measure: string;
  /** That figure, as the table shows it. */
  shown: string;
}

export interface SectionResult {
  name: string;
  status: 'running' | 'done' | 'failed';
  seconds?: number;
  error?: string;
  skipped: string[];
  tables: Table[];
  plots?: Plot[];
  /** All that each job gave, shown or not. */
  jobs: (Request & { runtime: string; seconds: number; figures: Figures })[];
}

export interface Machine {
  processor: string;
  cores: number;
  memoryBytes: number;
  platform: string;
  node: string;
  chromium?: string;
  commit?: string;
}

export interface Results {
  format: typeof FORMAT;
  started: string;
  machine: Machine;
  quick: boolean;
  /** Whether schemes or operations were left out, so that tables lack rows or columns. */
  narrowed: boolean;
  sections: SectionResult[];
  targets: Target[];
}

let underWay: Results | undefined;

export const currentResults = (): Results | undefined => underWay;
export const currentSection = (): SectionResult | undefined => underWay?.sections.at(-1);

function describeMachine(): Machine {
  const git = spawnSync('git', ['describe', '--always', '--dirty'], { cwd: ROOT });
  return {
    processor: cpus()[0]?.model ?? 'an unknown processor',
    cores: availableParallelism(),
    memoryBytes: totalmem(),
    platform: `${process.platform} ${process.arch}`,
    node: process.versions.node,
    ...(git.status === 0 && { commit: String(git.stdout).trim() }),
  };
}

export function startResults(kind: Pick<Results, 'quick' | 'narrowed'>): Results {
  const started = new Date().toISOString();
  const machine = describeMachine();
  underWay = { format: FORMAT, started, machine, ...kind, sections: [], targets: [] };
  return underWay;
}

export function saveResults(results: Results, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(results, undefined, 1)}\n`);
}

export function readResults(path: string): Results {
  try {
    const results: Results = JSON.parse(readFileSync(path, 'utf8'));
    if (results?.format === FORMAT) return results;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new Error(`${path} is not the JSON of a benchmark run.`);
}
