// Reading what the roles of an election or an auction hand each other.

import { Credential } from '../../../board/credential.js';
import { readCode } from '../../../board/fields.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import { withKeyFile } from '../../key-file.js';
import { holdsSecretText } from '../../secrets.js';
import type { Source } from '../../text.js';

/** Room for the manifest of a million voters. */
const MAX_FILE_BYTES = 2 ** 28;

/** The chunks of a file that will be held in memory. It refuses a file that is too large for that. */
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
  throw new BlindsumError('KEY_MISMATCH', problem, 'Check the id, and where this came from.');
}

export const readCredential = (path: string): Promise<Credential> =>
  withKeyFile(path, Credential.import);

/** Refuses a text for the board that holds a secret, such as an invitation that was pasted into it. */
export function checkPublishable(text: string, name: string): string {
  if (!holdsSecretText(text)) return text;
  throw invalid(`${name} holds a secret, which the board would publish.`, 'Remove it.');
}
