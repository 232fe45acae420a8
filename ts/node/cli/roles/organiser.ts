// What the organiser of an election or an auction orders on its board.
import { existsSync } from 'node:fs';
import { termsAt } from '../../../board/link.js';
import { applicationOf } from '../../../parties/applications.js';
import { cancelBoard, closeBoard, replaceCredential } from '../../../parties/organiser.js';
import { withPlace } from '../../../runtime/errors.js';
import type { OutputOptions } from '../options.js';
import { writeText } from '../output.js';
import { remark, signal } from '../terminal.js';
import { type BoxOptions, type NamedBoard, withBoard, withCredential } from './board.js';
import { checkPublishable } from './files.js';
import { decodeObject, readObject } from './objects.js';
import { checkOutput } from './outputs.js';

interface Options extends BoxOptions {
  credential?: string;
}

async function* textOf(chunks: AsyncIterable<string | Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const chunk of chunks)
    yield typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
}

/** A board that its closing time has closed needs no order, and so no credential. */
async function closeUnlessClosed(board: NamedBoard, options: Options): Promise<number> {
  const { link } = board;
  const { stage, count } = await link.state({ signal });
  const hasCredential = (options.credential ?? board.secret) !== undefined;
  if (!hasCredential && (stage === 'closed' || stage === 'finished')) return count;
  return (await withCredential(board, options, (own) => closeBoard(link, own, { signal }))).count;
}

/** Unless `--out` asks, the closed record is neither fetched from a server nor put on a terminal. */
export async function close(options: Options & OutputOptions): Promise<void> {
  await checkOutput(options);
  await withBoard(options.box, options, async (board) => {
    const { link, isRemote } = board;
    const count = await closeUnlessClosed(board, options);
    if (options.out !== undefined || !(isRemote || process.stdout.isTTY))
      await writeText(textOf(link.record({ signal })), options);
    const { entry } = (await termsAt(link, applicationOf, { signal })).application.words;
    remark(`Closed. The number of ${entry}s that count is ${count}.`);
  });
}

export async function cancel(options: Options & { reason: string }): Promise<void> {
  const reason = checkPublishable(options.reason, '--reason');
  await withBoard(options.box, options, (board) =>
    withCredential(board, options, (own) => cancelBoard(board.link, own, reason, { signal })),
  );
  remark('Cancelled.');
}

/** A public credential is no secret, so it may be given as the text in a list, or as its file. */
async function publicCredentialIn(given: string): Promise<Uint8Array> {
  const kind = 'public credential';
  if (!given.startsWith('sV0B') || existsSync(given)) return readObject(given, kind);
  return (await withPlace('An argument', () => decodeObject('', given, [kind]))).bytes;
}

export async function replace(lostOne: string, newOne: string, options: Options): Promise<void> {
  const [lost, credential] = [await publicCredentialIn(lostOne), await publicCredentialIn(newOne)];
  await withBoard(options.box, options, (board) =>
    withCredential(board, options, (own) =>
      replaceCredential(board.link, own, { lost, credential }, { signal }),
    ),
  );
  remark('Replaced. The record shows that, and the trustees see it before they endorse.');
}
