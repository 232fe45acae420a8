// Receipts in files. They are the JSON that a board gives, so they pass to and from its pages.
import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { CheckedTerms } from '../../../board/application.js';
import { readCode } from '../../../board/fields.js';
import type { BoardLink } from '../../../board/link.js';
import { encodeReceipt, type Receipt, readSignedReceipt } from '../../../board/receipt.js';
import { send } from '../../../parties/sender.js';
import { BlindsumError, invalid, unavailable } from '../../../runtime/errors.js';
import { fileError } from '../../files.js';
import { isObject } from '../json.js';
import type { OutputOptions } from '../options.js';
import { writeText } from '../output.js';
import { sourceOf } from '../streams.js';
import { signal } from '../terminal.js';
import { readJsonAs } from './json-file.js';
import { writeObject } from './objects.js';

export function receiptIn(json: unknown): Receipt {
  if (!isObject(json) || !('trackingCode' in json && 'root' in json))
    throw invalid('This is not a receipt.', 'Name the file that was saved when the box took it.');
  const trackingCode = readCode(json.trackingCode, "A receipt's code");
  return { ...json, trackingCode } as unknown as Receipt;
}

/** With `terms`, it must be evidence: a receipt that their board has signed. */
export const readReceipt = (path: string, terms?: CheckedTerms): Promise<Receipt> =>
  readJsonAs(sourceOf(path), async (json) => {
    const receipt = receiptIn(json);
    if (terms) await readSignedReceipt(terms, encodeReceipt(terms, receipt));
    return receipt;
  });

export async function readReceipts(paths: string[] = [], terms?: CheckedTerms): Promise<Receipt[]> {
  const receipts: Receipt[] = [];
  for (const path of paths) receipts.push(await readReceipt(path, terms));
  return receipts;
}

export const writeReceipt = (receipt: Receipt, options: OutputOptions): Promise<void> =>
  writeText([`${JSON.stringify(receipt)}\n`], options);

export async function makeReceiptFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((cause) =>
    Promise.reject(fileError('write', folder, cause)),
  );
}

/** A failure is the disk's, and must not read as a refusal of the entry. */
export const saveReceiptIn = (folder: string, receipt: Receipt): Promise<void> =>
  writeReceipt(receipt, { out: join(folder, `${receipt.trackingCode}.json`), force: true }).catch(
    (cause: BlindsumError) => {
      const problem = `The box took it, but its receipt was not saved. ${cause.problem}`;
      throw unavailable(problem, 'Send it again, which counts it once.', cause);
    },
  );

/** Where an entry is kept from before it is sent until its receipt is in the file `out`. */
const unsentOf = (out: string): string => `${out}.unsent`;

/** The subcommand that sends files of ballots, or of bids. */
type Sender = 'cast' | 'submit';

const resend = (path: string, command: Sender): string =>
  `Send ${path} again with "${command} --receipts", which counts it once, and then remove it.`;

/** Throws if an earlier run of the command ended without knowing whether its entry arrived. */
export function checkNothingUnsent({ out }: { out: string }, command: Sender = 'cast'): void {
  const path = unsentOf(out);
  if (!existsSync(path)) return;
  const problem = 'What was sent last time may or may not have arrived.';
  throw new BlindsumError('WRONG_STATE', problem, resend(path, command));
}

/** Sends a ballot or a bid, and saves its receipt. If it may not have arrived, it stays in a file. */
export async function sendAndKeep(
  link: BoardLink,
  entry: Uint8Array,
  options: OutputOptions & { out: string },
  command: Sender = 'cast',
): Promise<Receipt> {
  const path = unsentOf(options.out);
  await writeObject(entry, { out: path });
  const receipt = await send(link, entry, { signal }).catch(async (error) => {
    if (!(error instanceof BlindsumError)) throw error;
    if (['UNAVAILABLE', 'ABORTED'].includes(error.code))
      throw error.with({ hint: `It may or may not have arrived. ${resend(path, command)}` });
    await rm(path);
    throw error;
  });
  await writeReceipt(receipt, options);
  await rm(path);
  return receipt;
}
