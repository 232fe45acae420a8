// Where a new board goes: into a folder, or onto the server at an address.
import { existsSync } from 'node:fs';
import type { BoardLink } from '../../../board/link.js';
import type { Terms } from '../../../board/terms.js';
import { connectHost, type RemoteHost } from '../../../client/board.js';
import { toHex } from '../../../core/text.js';
import { applicationOf } from '../../../parties/applications.js';
import { publish } from '../../../parties/organiser.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import { withProgress } from '../terminal.js';
import { type NamedBoard, type NetworkOptions, withLocalHost } from './board.js';
import { databaseOf, hasOldLog, readLabel, writeLabel } from './box-folder.js';
import { isUrl } from './links.js';
import { fillNewFolder } from './outputs.js';

const serverAt = (url: string, { allowPlainHttp }: NetworkOptions): RemoteHost =>
  connectHost(url, { allowPlainHttp, token: process.env.BLINDSUM_TOKEN?.trim() || undefined });

/** Runs `fill` on a new folder, or on one whose database has no other board than `id`. */
async function inFolder(folder: string, id: string | undefined, fill: () => Promise<void>) {
  const isFree = existsSync(databaseOf(folder)) && !hasOldLog(folder);
  if (isFree && [undefined, id].includes(await readLabel(folder))) await fill();
  else await fillNewFolder(folder, 0o777, fill);
}

/**
 * Gives `use` the public key with which a server or a folder signs receipts, for the `board` of new
 * terms. A new folder stays only if `use` succeeds.
 */
export async function withReceiptKey(
  where: string,
  options: NetworkOptions,
  use: (key: string) => Promise<void>,
): Promise<void> {
  if (isUrl(where)) return use(await serverAt(where, options).credential());
  await inFolder(where, undefined, async () =>
    use(await withLocalHost(databaseOf(where), {}, (host) => host.credential())),
  );
}

function explainRefusal(error: unknown): never {
  if (!(error instanceof BlindsumError)) throw error;
  if (error.code === 'UNAUTHORIZED')
    throw error.with({ hint: "Set BLINDSUM_TOKEN to the server's token." });
  if (error.code === 'KEY_MISMATCH')
    throw error.with({ hint: 'Name the --box that they were made with.' });
  throw error;
}

/** Starts the board of some terms, and then runs `then` on it. It can be repeated after a failure. */
export async function publishTo(
  where: string,
  terms: Terms,
  options: NetworkOptions,
  then: (board: NamedBoard) => Promise<void>,
): Promise<void> {
  const send = (host: Parameters<typeof publish>[0]): Promise<BoardLink> =>
    withProgress('Publishing', (watch) => publish(host, terms, watch)).catch(explainRefusal);
  if (isUrl(where)) {
    const server = serverAt(where, options);
    const link = server.board((await send(server)).id);
    return then({ link, name: link.url, isRemote: true });
  }
  if (terms.board !== null && !existsSync(databaseOf(where))) {
    const problem = `${where} is not the box whose key these terms name for their receipts.`;
    throw invalid(problem, 'Name the --box that they were made with.');
  }
  const id = toHex((await (await applicationOf(terms.kind)).readTerms(terms)).id);
  await inFolder(where, id, () =>
    withLocalHost(databaseOf(where), {}, async (host) => {
      const link = await send(host);
      if (!(await readLabel(where))) await writeLabel(where, id);
      await then({ link, name: where, isRemote: false });
    }),
  );
}
