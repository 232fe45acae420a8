import { Board } from '../../../board/board.js';
import type { BoardLink } from '../../../board/link.js';
import type { Receipt } from '../../../board/receipt.js';
import { send } from '../../../parties/sender.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import { Election } from '../../../voting/index.js';
import type { MaybeRedis } from '../../jobs/address.js';
import { withWorkers } from '../redis.js';
import { type BoxOptions, withBoard } from '../roles/board.js';
import type { ObjectInFile } from '../roles/objects.js';
import { makeReceiptFolder, saveReceiptIn } from '../roles/receipts.js';
import { submitAll } from '../roles/submissions.js';
import { signal } from '../terminal.js';

/** How many ballots are on their way to a server at once. */
const REQUESTS_AT_ONCE = 64;

/** Only a board in this process says which ballot the new one replaces. */
async function castOne(
  link: BoardLink,
  { kind, bytes }: ObjectInFile,
): Promise<{ receipt: Receipt; replaces?: string | undefined }> {
  if (kind === 'ballot audit')
    throw new BlindsumError(
      'INVALID_BALLOT',
      "An audit shows its answers, so it stays on the voter's devices.",
      'Leave it out. The voter reads it with "check-audit", and encrypts a new ballot.',
    );
  return link instanceof Board
    ? link.take(bytes)
    : { receipt: await send(link, bytes, { signal }) };
}

function withSequenceFlag(error: unknown): never {
  if (!(error instanceof BlindsumError && error.code === 'DUPLICATE_BALLOT')) throw error;
  throw error.with({ hint: error.hint?.replace('the sequence', '--sequence') });
}

export async function cast(
  paths: string[],
  options: BoxOptions & MaybeRedis & { receipts?: string },
): Promise<void> {
  const { receipts } = options;
  if (options.box === '-' && (paths.length === 0 || paths.includes('-')))
    throw invalid('Standard input cannot hold both the link and ballots.', 'Name files.');
  await withWorkers(options, (workers) =>
    withBoard(options.box, { ...options, workers }, async ({ link, isRemote }) => {
      if (isRemote && workers)
        throw invalid('A server checks ballots itself.', 'Leave out --redis.');
      const { batchSize } = Election.openingOf(await Election.fetch(link, { signal })).rules;
      if (receipts !== undefined) await makeReceiptFolder(receipts);
      await submitAll(paths, {
        kinds: ['ballot', 'ballot audit'],
        header: ['file', 'status', 'code', 'replaces'],
        code: 'INVALID_BALLOT',
        group: isRemote ? REQUESTS_AT_ONCE : workers && workers.batchesAtOnce() * batchSize,
        async submit(object) {
          const { receipt, replaces = '' } = await castOne(link, object).catch(withSequenceFlag);
          if (receipts !== undefined) await saveReceiptIn(receipts, receipt);
          return [
            receipt.status === 'replaced' ? 'replaced' : 'cast',
            receipt.trackingCode,
            replaces,
          ];
        },
      });
    }),
  );
}
