// The links that people are sent. The same one opens a page in a browser and works here:
//
//   SERVER/v1/boards/ID            the board itself
//   SERVER/PAGE.html#ID            a page about it
//   SERVER/PAGE.html#ID.SECRET     an invitation, with a secret credential in base64url
import { statSync } from 'node:fs';
import { readCode } from '../../../board/fields.js';
import { BOARDS_PATH } from '../../../client/protocol.js';
import { textOfFile } from '../../../core/key-source.js';
import { invalid } from '../../../runtime/errors.js';
import { readStart } from '../../files.js';

const MAX_LINK_BYTES = 2 ** 13;

export interface Link {
  /** The board's own address, which holds no secret. */
  url: string;
  secret: Uint8Array | undefined;
}

/** Mail programs put a link between angle brackets, and may break it into lines. */
const unwrapped = (text: string): string => text.replace(/\s/g, '').replace(/^<(.*)>$/, '$1');

export const isUrl = (text: string): boolean => /^https?:\/\//i.test(unwrapped(text));

/** No message repeats the link. */
export function parseLink(text: string): Link {
  const link = isUrl(text) ? URL.parse(unwrapped(text)) : null;
  if (!link) throw invalid('This is not a link.', 'Copy it whole, from its "https://" on.');
  const [id, secret] = link.hash.slice(1).split('.');
  if (!id) return { url: link.href.replace(/(\/record)?\/?#?$/, ''), secret: undefined };
  return {
    url: new URL(`.${BOARDS_PATH}/${readCode(id, "A link's id")}`, link).href,
    secret: secret ? Buffer.from(secret, 'base64url') : undefined,
  };
}

/** The invitation to a page, on the server of the board at `url`. */
export function linkTo(page: string, url: string, secret: Uint8Array): string {
  const fragment = `${url.split('/').at(-1)}.${Buffer.from(secret).toString('base64url')}`;
  return new URL(`../../${page}#${fragment}`, url).href;
}

function statOf(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path);
  } catch {
    return undefined; // whoever reads it will say why
  }
}

export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() === true;

/** The link that an argument is, or that the file of that name holds. A pipe is left unread. */
export async function linkIn(argument: string): Promise<string | undefined> {
  if (isUrl(argument)) return argument;
  if (!statOf(argument)?.isFile()) return undefined;
  const text = textOfFile(await readStart(argument, MAX_LINK_BYTES));
  return isUrl(text) ? text : undefined;
}
