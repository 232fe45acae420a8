// The secret that callers and their workers share. No message repeats it.
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { subject, wrongType } from '../../runtime/arguments.js';
import { describeCause, invalid, phrase } from '../../runtime/errors.js';
import { writeAtomically } from '../files.js';

const VARIABLE = 'BLINDSUM_WORKER_KEY';
const FILE_NAME = '.blindsum-worker-key';
/** The key must be long, since whoever reads Redis can test guesses offline. */
const MIN_LENGTH = 32;

export function asWorkerKey(value: unknown, name: string): string {
  if (typeof value !== 'string') throw wrongType(name, 'a string', value);
  const key = value.trim();
  if (key.length >= MIN_LENGTH) return key;
  const problem = phrase`${subject(name)} must have at least ${MIN_LENGTH} characters.`;
  throw invalid(problem, 'Make one with "openssl rand -hex 32".');
}

/** This user's own key, which is made on first use. Of two processes that make it, one wins. */
async function storedKey(): Promise<string> {
  const path = join(homedir(), FILE_NAME);
  const read = (): Promise<string> => readFile(path, 'utf8');
  const make = (): Promise<void> =>
    writeAtomically(path, [`${randomBytes(32).toString('hex')}\n`], { secret: true });
  const text = await read()
    .catch(() => make().then(read, (cause) => read().catch(() => Promise.reject(cause))))
    .catch((cause) => {
      const problem = `${VARIABLE} is not set, and no key could be kept in its place: ${describeCause(cause)}.`;
      const hint = `Set ${VARIABLE} to the same secret on every machine.`;
      throw invalid(problem, { hint, cause });
    });
  return asWorkerKey(text, `The key in ${path}`);
}

/** The worker key from the option, or else the environment, or else the user's home folder. */
export async function workerKeyOf(given: unknown): Promise<string> {
  if (given !== undefined) return asWorkerKey(given, 'workerKey');
  const set = process.env[VARIABLE];
  return set === undefined ? storedKey() : asWorkerKey(set, VARIABLE);
}
