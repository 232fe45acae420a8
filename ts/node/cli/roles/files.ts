// Reading what the roles of an election or an auction hand each other.

import { readCode } from '../../../board/fields.js';
import { located } from '../../../core/failures.js';
import { BlindsumError } from '../../../runtime/errors.js';
import { Credential } from '../../../voting/index.js';
import { withKeyFile } from '../../key-file.js';
import { openSources, type Source } from '../streams.js';

/** Room for the manifest of a million voters. */
const MAX_FILE_BYTES = 2 ** 28;

/** Runs `read`, whose failure is a fault of that place. */
export async function at<T>(place: string, read: () => Promise<T> | T): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw located(error, place);
  }
}

export function sourceOf(path: string | undefined): Source {
  return openSources(path === undefined ? [] : [path], () => {})[0] as Source;
}

export async function* bounded({ name, chunks }: Source): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES)
      throw new BlindsumError('LIMIT_EXCEEDED', `${name} is over 256 MiB.`, 'Check the file.');
    yield chunk;
  }
}

export function checkId(
  of: 'manifest' | 'election' | 'auction',
  id: string,
  wanted: string | undefined,
): void {
  if (wanted === undefined || readCode(wanted, `--${of}-id`) === id) return;
  const problem = `This is another ${of} than --${of}-id names: its id is ${id}.`;
  throw new BlindsumError('KEY_MISMATCH', problem, 'Ask the organiser for the file.');
}

export const readCredential = (path: string): Promise<Credential> =>
  withKeyFile(path, Credential.import);
