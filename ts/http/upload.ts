// A request's body as it arrives: within a length, and without stalling.
import { unlessSilent } from '../client/silence.js';
import { concatenateAll } from '../core/bytes.js';
import { BlindsumError } from '../runtime/errors.js';
import { Refusal } from './refusal.js';

/** Half of the longest string that V8 can hold. */
export const MAX_ITEMS_BYTES = 2 ** 28;
export const BODY_BYTES_BESIDE_ITEMS = 65536;
export const MAX_BODY_BYTES = MAX_ITEMS_BYTES + BODY_BYTES_BESIDE_ITEMS;
const STALL_SECONDS = 60;
/** Short enough to arrive in that time over the slowest network. */
const SHORT_BODY_BYTES = 2 ** 16;

/** Counts each part of a body as it arrives, and throws if there is no room for it. */
export type ReserveBytes = (bytes: number) => void;

export function tooLarge(most: string): BlindsumError {
  const hint = `Split it into requests of at most ${most}.`;
  return new BlindsumError('LIMIT_EXCEEDED', 'The request is too large.', hint);
}

function stalled(): Refusal {
  const problem = `The upload timed out: no part of it came for ${STALL_SECONDS} s.`;
  return new Refusal(408, 'UNAVAILABLE', problem, 'Check the network, and send it again.');
}

/** Reads a body without ever cancelling it, which would cut the connection ahead of a refusal. */
async function readParts(
  { body }: Request,
  maxBytes: number,
  take: (part: Uint8Array) => void,
): Promise<void> {
  if (!body) return;
  const reader = body.getReader();
  try {
    for (let length = 0; ; ) {
      const { done, value } = await unlessSilent(reader.read(), STALL_SECONDS, stalled);
      if (done) return;
      length += value.length;
      if (length > maxBytes) throw tooLarge(`${maxBytes} bytes`);
      take(value);
    }
  } finally {
    reader.releaseLock();
  }
}

async function readStream(
  request: Request,
  maxBytes: number,
  reserve: ReserveBytes,
): Promise<Uint8Array> {
  if (Number(request.headers.get('content-length')) > maxBytes) throw tooLarge(`${maxBytes} bytes`);
  const parts: Uint8Array[] = [];
  await readParts(request, maxBytes, (part) => {
    reserve(part.length);
    parts.push(part);
  });
  return concatenateAll(parts);
}

/** Reads a body. One that declares a short length is read whole, which spares Node a web stream. */
export async function readBytes(
  request: Request,
  maxBytes: number,
  reserve: ReserveBytes,
): Promise<Uint8Array> {
  const { headers } = request;
  const declared = headers.has('transfer-encoding') ? 0 : Number(headers.get('content-length'));
  if (!(declared > 0 && declared <= Math.min(maxBytes, SHORT_BODY_BYTES)))
    return readStream(request, maxBytes, reserve);
  reserve(declared);
  const bytes = new Uint8Array(await unlessSilent(request.arrayBuffer(), STALL_SECONDS, stalled));
  if (bytes.length > maxBytes) throw tooLarge(`${maxBytes} bytes`);
  return bytes;
}

export const readBody = async (...given: Parameters<typeof readStream>): Promise<string> =>
  new TextDecoder().decode(await readStream(...given));

/** Drops the rest of a body. It gives up on one that stalls, breaks off or has no end. */
export function discardBody(request: Request): Promise<void> {
  return readParts(request, MAX_BODY_BYTES, () => {}).catch(() => {});
}
