// Secret credentials in links, and a trustee's keys in this browser.
import { fromText, toText } from 'blindsum';
import { Credential, type TrusteeStore } from 'blindsum/board';
import { BROKEN_LINK } from './board.js';
import { codeOf } from './failure.js';
import { forget, keepFirst, recall } from './store.js';

/** A credential in base64url, whose characters mail programs take as part of a link. */
export const secretText = (credential: Credential): string =>
  toText(credential.toBytes()).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');

/** The inverse of `secretText`. */
export async function credentialFrom(secret = ''): Promise<Credential> {
  const text = secret.replaceAll('-', '+').replaceAll('_', '/');
  try {
    return await Credential.import(text.padEnd(4 * Math.ceil(text.length / 4), '='));
  } catch (error) {
    throw codeOf(error) === 'UNAVAILABLE' ? error : new Error(BROKEN_LINK);
  }
}

/** A new credential: its secret as a link holds it, and its public half for the terms. */
export async function newCredential(): Promise<{ secret: string; credential: string }> {
  const made = await Credential.generate();
  const texts = { secret: secretText(made), credential: toText(made.publicCredential) };
  made.dispose();
  return texts;
}

/** A trustee's store in IndexedDB. `folder` is the board's id. */
export function trusteeStore(folder: string): TrusteeStore {
  const nameOf = (entry: string): string => `trustee/${folder}/${entry}`;
  return {
    async get(entry) {
      const text = await recall<string>(nameOf(entry));
      return text === undefined ? undefined : fromText(text);
    },
    async add(entry, bytes) {
      await keepFirst(nameOf(entry), toText(bytes));
    },
    remove: (entry) => forget(nameOf(entry)),
  };
}
