import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

/** The top of the checkout. */
export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Runs a program from the top of the checkout, and rejects unless it succeeds. */
export function run(program: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  return new Promise((resolve, reject) => {
    spawn(program, args, { cwd: ROOT, stdio: 'inherit', ...options })
      .on('error', reject)
      .on('exit', (code, signal) =>
        code === 0 ? resolve() : reject(new Error(`${program} ended with ${signal ?? code}`)),
      );
  });
}

/** The first program on `PATH` that has one of the names. */
export function onPath(names: string[]): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
}

/** Resolves once a program has printed a line, and goes on reading its output. */
export function printedBy(
  child: ChildProcess,
  pattern: RegExp,
  output: 'stdout' | 'stderr' = 'stdout',
): Promise<void> {
  return new Promise((resolve, reject) => {
    createInterface(child[output] as NodeJS.ReadableStream).on('line', (line) => {
      if (pattern.test(line)) resolve();
    });
    child.on('error', reject).on('exit', () => reject(new Error(`${child.spawnfile} ended.`)));
  });
}

export async function killed(child: ChildProcess): Promise<void> {
  if (child.kill('SIGKILL')) await once(child, 'exit');
}
