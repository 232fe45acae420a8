// The text of a file. Nothing guesses a code page from the bytes, since a few names are too little
// to go by, and a wrong guess garbles them in silence.
import { isAscii, isUtf8 } from 'node:buffer';
import { asBytes } from '../runtime/arguments.js';
import { invalid } from '../runtime/errors.js';

/** A file's bytes, and the name by which messages call it. */
export interface Source {
  /** What messages call the file. */
  name: string;
  /** The file's bytes, in pieces of any size. */
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

/** A line that comes along when a file is copied from Markdown. */
export const CODE_FENCE = /^```\w*\s*$/;

const PIECE_BYTES = 256 * 1024;
/**
 * The NULs with which fixed-width exports pad cells. A crash leaves longer runs, or runs at the
 * file's end.
 */
const PADDING = /(?<!\0)\0{1,255}(?=[,;\t|"\r\n])/g;

/** Cuts chunks anew. The first piece has 256 kB unless the file is shorter, and no piece has much more. */
async function* inPieces(chunks: Source['chunks']): AsyncGenerator<Uint8Array> {
  let start: Uint8Array[] | undefined = [];
  let length = 0;
  for await (const chunk of chunks) {
    asBytes(chunk, 'A chunk');
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      const piece = chunk.subarray(at, at + PIECE_BYTES);
      if (!start) yield piece;
      // It is copied because the source may use its buffer again.
      else start.push(Buffer.from(piece));
      length += piece.length;
      if (!start || length < PIECE_BYTES) continue;
      yield Buffer.concat(start);
      start = undefined;
    }
  }
  if (start) yield Buffer.concat(start);
}

/**
 * A source as text, in the encoding that its byte order mark names, or else in `encoding`. Bytes
 * that are not valid in it become U+FFFD, for the caller to refuse. The first piece of text is long
 * enough to judge the rest by.
 */
export async function* decodeSource(
  { name, chunks }: Source,
  encoding = 'utf-8',
): AsyncGenerator<string> {
  // Node's own decoder gets Windows-1252 wrong. This one loads late, so that other commands start fast.
  const { getBOMEncoding, normalizeEncoding, TextDecoder } = await import(
    '@exodus/bytes/encoding.js'
  );
  if ((normalizeEncoding(encoding) ?? 'replacement') === 'replacement')
    throw invalid('--encoding must name an encoding, such as windows-1252 or shift_jis.');
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let nuls = ''; // those that end a piece, until the next shows whether they are padding
  for await (const bytes of inPieces(chunks)) {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? encoding);
    // Text in a code page is hardly ever valid UTF-8 as well, unless it is plain ASCII.
    if (!decoder.encoding.startsWith('utf-') && !isAscii(bytes) && isUtf8(bytes))
      throw invalid(`${name} is UTF-8, which ${encoding} would garble.`, 'Leave out --encoding.');
    const text = (nuls + decoder.decode(bytes, { stream: true })).replace(PADDING, '');
    const end = text.includes('\0') ? text.indexOf('\0') : text.length;
    nuls = text.slice(end);
    if (!/^\0{0,255}$/.test(nuls)) break;
    yield text.slice(0, end);
  }
  if (nuls)
    throw invalid(
      `${name} is not a text file.`,
      `If it is a spreadsheet, or UTF-16 without a byte order mark, save it as CSV in UTF-8.`,
    );
  yield decoder?.decode() ?? '';
}
