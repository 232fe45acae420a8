// Files of messages, in base64 or as bytes.

import { joined } from '../../../core/bytes.js';
import { invalid } from '../../../core/failures.js';
import { hasMagic, type Kind, readHeader } from '../../../core/header.js';
import { textOfFile } from '../../../core/key-source.js';
import { decodeText, toText } from '../../../core/text.js';
import { inspect } from '../../../inspect.js';
import { withArticle } from '../../../runtime/phrase.js';
import type { OutputOptions } from '../options.js';
import { writeText } from '../output.js';
import { openSources, type Source } from '../streams.js';
import { at, bounded } from './files.js';

/** A kind of object, or a type of trustee message. */
export type Sort = Kind | NonNullable<ReturnType<typeof inspect>['message']>;

export interface Message {
  /** Its file, and which of that file's it is if there are several. */
  place: string;
  sort: Sort;
  bytes: Uint8Array;
}

function openMessage(place: string, given: Uint8Array | string, sorts: Sort[]): Message {
  const bytes =
    typeof given === 'string'
      ? decodeText(given.replace(/\s/g, ''), 'This', 'INVALID_MESSAGE')
      : given;
  const sort = hasMagic(bytes) ? (inspect(bytes).message ?? readHeader(bytes).kind) : undefined;
  if (sort && sorts.includes(sort)) return { place, sort, bytes };
  bytes.fill(0); // it may be a secret, named by mistake
  const problem = `Expected ${sorts.map(withArticle).join(' or ')}, but this is ${sort ? withArticle(sort) : 'empty or something else'}.`;
  throw invalid(problem, 'Check the file.');
}

/** The messages in a file, which may be several joined with `cat`, or wrapped by a mail program. */
export async function messagesIn(source: Source, sorts: Sort[]): Promise<Message[]> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of bounded(source)) chunks.push(new Uint8Array(chunk));
  const file = joined(chunks);
  const parts = hasMagic(file)
    ? [file]
    : textOfFile(file)
        .trim()
        .split(/[\r\n][ \t\ufeff]*(?=sV0B)/);
  const messages: Message[] = [];
  for (const [index, part] of parts.entries()) {
    const place = parts.length > 1 ? `${source.name}, message ${index + 1}` : source.name;
    messages.push(await at(place, () => openMessage(place, part, sorts)));
  }
  return messages;
}

/** The bytes of the files' messages, in a list for each of the sorts. */
export async function readMessages<const Sorts extends Sort[]>(
  paths: string[],
  ...sorts: Sorts
): Promise<{ [At in keyof Sorts]: Uint8Array[] }> {
  const files: Message[][] = [];
  for (const source of openSources(paths, () => {})) files.push(await messagesIn(source, sorts));
  return sorts.map((wanted) =>
    files.flat().flatMap(({ sort, bytes }) => (sort === wanted ? [bytes] : [])),
  ) as { [At in keyof Sorts]: Uint8Array[] };
}

export function onlyOne(list: Uint8Array[], sort: Sort): Uint8Array {
  if (list.length === 1) return list[0] as Uint8Array;
  throw invalid(`It takes one ${sort}, but there are ${list.length}.`, 'Check the files.');
}

export const readMessage = async (path: string | undefined, sort: Sort): Promise<Uint8Array> =>
  onlyOne((await readMessages(path === undefined ? [] : [path], sort))[0], sort);

export const writeMessage = (
  bytes: Uint8Array,
  options: OutputOptions & { secret?: boolean },
): Promise<void> => writeText([`${toText(bytes)}\n`], options);
