// Files of binary objects, such as ballots, bids and trustees' messages, in base64 or as bytes.
import { concatenateAll } from '../../../core/bytes.js';
import { hasMagic, type Kind, readHeader } from '../../../core/header.js';
import { textOfFile } from '../../../core/key-source.js';
import { decodeText, toText } from '../../../core/text.js';
import { inspect } from '../../../inspect.js';
import { invalid, withArticle, withPlace } from '../../../runtime/errors.js';
import type { Source } from '../../text.js';
import type { OutputOptions } from '../options.js';
import { writeText } from '../output.js';
import { openSources } from '../streams.js';
import { bounded } from './files.js';

/** A kind of object, or a type of trustee message. */
export type ObjectKind = Kind | NonNullable<ReturnType<typeof inspect>['message']>;

export interface ObjectInFile {
  /** The object's file, with its number there if the file holds several. */
  place: string;
  kind: ObjectKind;
  bytes: Uint8Array;
}

export function decodeObject(
  place: string,
  given: Uint8Array | string,
  kinds: ObjectKind[],
): ObjectInFile {
  const bytes =
    typeof given === 'string'
      ? decodeText(given.replace(/\s/g, ''), 'This', 'INVALID_MESSAGE')
      : given;
  const kind = hasMagic(bytes) ? (inspect(bytes).message ?? readHeader(bytes).kind) : undefined;
  if (kind && kinds.includes(kind)) return { place, kind, bytes };
  bytes.fill(0); // it may be a secret, named by mistake
  const problem = `Expected ${kinds.map(withArticle).join(' or ')}, but this is ${kind ? withArticle(kind) : 'empty or something else'}.`;
  throw invalid(problem, 'Check the file.');
}

/** The objects in a file, which may be several joined with `cat`, or wrapped by a mail program. */
export async function objectsIn(source: Source, kinds: ObjectKind[]): Promise<ObjectInFile[]> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of bounded(source)) chunks.push(new Uint8Array(chunk));
  const file = concatenateAll(chunks);
  const parts = hasMagic(file)
    ? [file]
    : textOfFile(file)
        .trim()
        .split(/[\r\n][ \t\ufeff]*(?=sV0B)/);
  const objects: ObjectInFile[] = [];
  for (const [index, part] of parts.entries()) {
    const place = parts.length > 1 ? `${source.name}, message ${index + 1}` : source.name;
    objects.push(await withPlace(place, () => decodeObject(place, part, kinds)));
  }
  return objects;
}

/** The bytes of the files' objects, in a list for each of the kinds. */
export async function readObjects<const Kinds extends ObjectKind[]>(
  paths: string[],
  ...kinds: Kinds
): Promise<{ [At in keyof Kinds]: Uint8Array[] }> {
  const files: ObjectInFile[][] = [];
  for (const source of openSources(paths)) files.push(await objectsIn(source, kinds));
  return kinds.map((wanted) =>
    files.flat().flatMap(({ kind, bytes }) => (kind === wanted ? [bytes] : [])),
  ) as { [At in keyof Kinds]: Uint8Array[] };
}

export function onlyOne(list: Uint8Array[], kind: ObjectKind): Uint8Array {
  if (list.length === 1) return list[0] as Uint8Array;
  throw invalid(`It takes one ${kind}, but there are ${list.length}.`, 'Check the files.');
}

export const readObject = async (path: string | undefined, kind: ObjectKind): Promise<Uint8Array> =>
  onlyOne((await readObjects(path === undefined ? [] : [path], kind))[0], kind);

export const writeObject = (
  bytes: Uint8Array,
  options: OutputOptions & { secret?: boolean },
): Promise<void> => writeText([`${toText(bytes)}\n`], options);

/** Each trustee's identity, or the public half of the credential that will invite it. */
export async function readTrustees(paths: string[]): Promise<Uint8Array[]> {
  const trustees: Uint8Array[] = [];
  for (const source of openSources(paths))
    for (const { bytes } of await objectsIn(source, ['trustee identity', 'public credential']))
      trustees.push(bytes);
  return trustees;
}
