// `complain`: after the close, a receipt that the list does not bear out, or a sender's own words.
import { termsAt } from '../../../board/link.js';
import { applicationOf } from '../../../parties/applications.js';
import { complain as post } from '../../../parties/sender.js';
import { invalid } from '../../../runtime/errors.js';
import { signal } from '../terminal.js';
import { type BoxOptions, withBoard, withCredential } from './board.js';
import { checkPublishable } from './files.js';
import { readReceipt } from './receipts.js';

export async function complain(
  options: BoxOptions & { receipt?: string; reason?: string; credential?: string },
): Promise<void> {
  const { receipt: path, reason } = options;
  if (path === undefined && reason === undefined)
    throw invalid('There is nothing to complain of.', 'Pass --receipt or --reason.');
  await withBoard(options.box, options, async (board) => {
    const { link } = board;
    if (path !== undefined) {
      const terms = await termsAt(link, applicationOf, { signal });
      return post(link, { receipt: await readReceipt(path, terms) }, { signal });
    }
    const text = checkPublishable(reason as string, '--reason');
    await withCredential(board, options, (credential) =>
      post(link, { credential, text }, { signal }),
    );
  });
  console.error('The board took the complaint. It could drop it, so also tell the trustees.');
}
