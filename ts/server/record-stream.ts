// A record as the body of a response. It is read from the storage as fast as the caller takes it.
import { concatenateAll } from '../core/bytes.js';

const CHUNK_BYTES = 2 ** 16;

async function* inChunks(pieces: AsyncIterable<string | Uint8Array>): AsyncGenerator<Uint8Array> {
  const utf8 = new TextEncoder();
  let [held, length] = [[] as Uint8Array[], 0];
  for await (const piece of pieces) {
    const bytes = typeof piece === 'string' ? utf8.encode(piece) : piece;
    held.push(bytes);
    length += bytes.length;
    if (length < CHUNK_BYTES) continue;
    yield concatenateAll(held);
    [held, length] = [[], 0];
  }
  if (length > 0) yield concatenateAll(held);
}

/**
 * Rejects if there is no record, while a refusal can still be sent. A later failure breaks the
 * stream off, so that no caller takes a part for the whole.
 */
export async function recordStream(
  pieces: AsyncIterable<string | Uint8Array>,
): Promise<ReadableStream<Uint8Array>> {
  const chunks = inChunks(pieces);
  let first: IteratorResult<Uint8Array> | undefined = await chunks.next();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = first ?? (await chunks.next());
      first = undefined;
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await chunks.return(undefined)),
  });
}
