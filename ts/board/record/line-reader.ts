// Reads a record from any source, one checked line at a time, holding only that line.
import { concatenateAll } from '../../core/bytes.js';
import { encodingOf } from '../../core/text.js';
import { aborted, unlessAborted } from '../../runtime/abort.js';
import { isBytes, wrongType } from '../../runtime/arguments.js';
import { BlindsumError, describeCause, type ErrorRecord } from '../../runtime/errors.js';
import { yieldIfDue } from '../../runtime/scheduler.js';
import { hasFields, LINE_FIELDS, type Line, type LineType, UNRELATED_CODES } from './lines.js';

/** A piece of a record, cut anywhere. */
type Chunk = string | Uint8Array;

/** A record's text or bytes, whole or in pieces of any size: a file's stream, or a response's body. */
export type RecordSource = Chunk | Iterable<Chunk> | AsyncIterable<Chunk> | ReadableStream<Chunk>;

/** A fault at one place in a record. */
export class RecordError extends BlindsumError {
  /** The number of the line at fault, from 1. */
  readonly line: number;

  /** `what` names the thing on that line, if that is known. The hint and path are `cause`'s. */
  constructor(line: number, what: string | undefined, reason: string, cause?: unknown) {
    const { code, hint, path } = cause instanceof BlindsumError ? cause : ({} as ErrorRecord);
    super(
      code === 'UNSUPPORTED_VERSION' ? code : 'INVALID_RECORD',
      `Line ${line}${what ? ` (${what})` : ''}: ${reason}`,
      { hint, path, ...(cause !== undefined && { cause }) },
    );
    this.line = line;
  }
}

/** Turns a failure into the fault of one line, unless the record is not to blame for it. */
export function onLine(error: unknown, line: number, what?: string): unknown {
  if (!(error instanceof BlindsumError) || error instanceof RecordError) return error;
  if (UNRELATED_CODES.includes(error.code)) return error;
  const item = error.index === undefined ? '' : `Item ${error.index}: `;
  return new RecordError(line, what, item + error.problem, error);
}

const PIECE_LENGTH = 2 ** 18;
/** Room for a manifest of version 1, which lists up to a million voters. */
const MAX_FIRST_LINE = 2 ** 27;

async function* chunksOf(source: RecordSource): AsyncGenerator<unknown> {
  if (typeof source === 'string' || isBytes(source)) {
    yield source;
  } else if (
    typeof source === 'object' &&
    source !== null &&
    (Symbol.asyncIterator in source || Symbol.iterator in source)
  ) {
    yield* source as AsyncIterable<Chunk>;
  } else if (typeof (source as ReadableStream)?.getReader === 'function') {
    // Not every browser's streams can be iterated.
    const reader = (source as ReadableStream).getReader();
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    } finally {
      await reader.cancel().catch(() => {});
    }
  } else {
    throw wrongType('The record', 'text, bytes or a stream of them', source);
  }
}

async function* textOf(source: RecordSource): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let start: Uint8Array = new Uint8Array();
  for await (const chunk of chunksOf(source)) {
    if (typeof chunk === 'string') {
      yield chunk;
      continue;
    }
    if (!isBytes(chunk)) throw wrongType('Each piece of the record', 'text or bytes', chunk);
    for (let at = 0; at < chunk.length; at += PIECE_LENGTH) {
      start = concatenateAll([start, chunk.subarray(at, at + PIECE_LENGTH)]); // browsers decode no shared memory
      if (!decoder && start.length < 2) continue;
      decoder ??= new TextDecoder(encodingOf(start));
      yield decoder.decode(start, { stream: true });
      start = new Uint8Array();
    }
  }
  yield (decoder ?? new TextDecoder()).decode(start);
}

/** A JSON text without its white space and without the contents of its strings. */
const skeletonOf = (json: string): string =>
  json
    .replace(/\\./g, '')
    .replace(/"[^"]*"/g, '"')
    .replace(/\s/g, '');

/** Whether parsing lost nothing of a text but its white space and the spelling of its strings. */
function isUnambiguous(text: string, value: unknown): boolean {
  try {
    const again = JSON.stringify(value);
    return again === text || skeletonOf(again) === skeletonOf(text);
  } catch {
    return false; // nested too deeply to be written again
  }
}

export class LineReader {
  /** The number of the line that was read last. */
  number = 0;
  /** The most characters in a line. It is lowered once the terms have been read. */
  maxLength = MAX_FIRST_LINE;
  /** Turns a line of an earlier version into today's. */
  upgrade: ((line: object) => object) | undefined;
  readonly #text: AsyncGenerator<string>;
  readonly #signal: AbortSignal | undefined;
  readonly #mayBePath: boolean;
  #piece = '';
  #at = 0;
  #hasEnded = false;
  /** The line that `nextIf` has looked at and left. */
  #held: Line | undefined;

  constructor(source: RecordSource, signal: AbortSignal | undefined) {
    this.#text = textOf(source);
    this.#signal = signal;
    this.#mayBePath = typeof source === 'string' && !/[{\n]/.test(source);
  }

  /** Runs `check`, whose failure is the fault of the line that was read last. */
  async blaming<T>(what: string, check: () => Promise<T> | T): Promise<T> {
    try {
      return await check();
    } catch (error) {
      throw onLine(error, this.number, what);
    }
  }

  #fault(problem: string, hint?: string): unknown {
    return onLine(new BlindsumError('INVALID_RECORD', problem, hint), this.number);
  }

  async #nextPiece(): Promise<void> {
    const next = await unlessAborted(this.#text.next(), this.#signal).catch((cause) => {
      if (cause instanceof BlindsumError) throw cause;
      const problem = `Could not read the record: ${describeCause(cause)}.`;
      throw new BlindsumError('UNAVAILABLE', problem, { cause });
    });
    [this.#piece, this.#at, this.#hasEnded] = [next.value ?? '', 0, next.done === true];
  }

  async #nextText(): Promise<string | undefined> {
    if (this.#hasEnded) return undefined;
    this.number++;
    for (let text = ''; ; await this.#nextPiece()) {
      const end = this.#piece.indexOf('\n', this.#at);
      text += this.#piece.slice(this.#at, end < 0 ? undefined : end);
      if (text.length > this.maxLength)
        throw this.#fault('It is far longer than any line of a record.', 'Check the file.');
      this.#at = end + 1;
      if (end >= 0 || this.#hasEnded) return text;
    }
  }

  /** The next line that is not empty, parsed, unless the record has ended. */
  async #nextLine(): Promise<Line | undefined> {
    const held = this.#held;
    this.#held = undefined;
    if (held) return held;
    const text = await this.#nextContent();
    if (text === undefined) return undefined;
    let line: Line;
    try {
      line = JSON.parse(text);
    } catch {
      const hint = this.#mayBePath
        ? "Give the record's contents, not its path or its URL."
        : 'A record has one object on each line: check that it was not cut or reformatted, and has its line feeds.';
      throw this.#fault('It is not JSON.', hint);
    }
    if (typeof line?.type !== 'string') throw this.#fault('It is not an object with a "type".');
    if (!isUnambiguous(text, line))
      throw this.#fault(
        'It has a field twice, or a number that is not in plain digits, so readers could differ on it.',
      );
    return (this.upgrade?.(line) as Line | undefined) ?? line;
  }

  /** The next line, which must be of one of these types. */
  async next<Type extends LineType>(...types: Type[]): Promise<Line<Type>> {
    const line = await this.#nextLine();
    const wanted = (): string => types.map((type) => `"${type}"`).join(' or ');
    if (!line && this.number === 1)
      throw this.#fault(
        'The record is empty.',
        'Check the file, or whether its stream was read before.',
      );
    if (!line)
      throw this.#fault(
        `The record ends where a ${wanted()} line belongs.`,
        'It is cut short, or not finished yet.',
      );
    if (!types.includes(line.type as Type)) throw this.#fault(`A ${wanted()} line belongs here.`);
    const fields = LINE_FIELDS[line.type];
    if (hasFields(line, fields)) return line as Line<Type>;
    throw this.#fault(
      `A "${line.type}" line has the fields type, ${fields.join(', ')}, and no others.`,
    );
  }

  /** The next line if it is of this type. Any other is left for the next call. */
  async nextIf<Type extends LineType>(type: Type): Promise<Line<Type> | undefined> {
    this.#held = await this.#nextLine();
    return this.#held?.type === type ? this.next(type) : undefined;
  }

  async #nextContent(): Promise<string | undefined> {
    for (;;) {
      const text = (await this.#nextText())?.trim(); // which takes a byte order mark too
      if (text !== '') return text;
      await yieldIfDue();
      if (this.#signal?.aborted) throw aborted(this.#signal);
    }
  }

  /** Rejects unless only empty lines are left. */
  async end(): Promise<void> {
    if ((await this.#nextContent()) !== undefined)
      throw this.#fault('The record goes on past its result.');
  }

  /** Lets go of the source, without waiting for a read that may never end. */
  close(): void {
    this.#text.return(undefined).catch(() => {});
  }
}
