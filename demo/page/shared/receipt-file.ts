// Reads the file that "Save my receipt" or the command line wrote.
import type { Receipt } from 'blindsum/board';

const MAX_BYTES = 10_000;

/** Only the form is checked here. `checkReceipt` checks the signature. */
export async function receiptIn(file: File, boardId: string): Promise<Receipt> {
  const parse = async (): Promise<Receipt | null> =>
    file.size <= MAX_BYTES ? JSON.parse(await file.text()) : null;
  const receipt = await parse().catch(() => null);
  if (typeof receipt?.board !== 'string' || typeof receipt.trackingCode !== 'string')
    throw new Error(
      'This is not a whole receipt. Choose the file whose name ends in receipt.json.',
    );
  if (receipt.board === boardId) return receipt;
  throw new Error('This receipt is for something else than this page. Choose another file.');
}
