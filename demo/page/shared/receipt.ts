// What has become of a ballot or a bid, and the receipt that proves it.
import { type BoardLink, complain, type Receipt, type ReceiptVerdict } from 'blindsum/board';
import { button } from './actions.js';
import { element } from './dom.js';
import { fileName, saveFile } from './files.js';
import { say } from './status.js';
import { verdict } from './verdict.js';
import { grouped } from './words.js';

export interface ReceiptSubject {
  board: BoardLink;
  title: string;
  /** "ballot", "vote" or "bid". */
  noun: string;
}

function bannerOf(
  noun: string,
  { status, isFinal }: ReceiptVerdict,
  isSigned: boolean,
): HTMLElement {
  if (status === 'broken')
    return verdict(
      'bad',
      `Your ${noun} is missing from the list`,
      'The server signed for it, and its list does not bear that out. Save your receipt, which proves it, and give that to every trustee.',
    );
  if (status === 'replaced')
    return verdict('warn', `This ${noun} was replaced`, 'A later one counts in its place.');
  return isFinal
    ? verdict('good', `Your ${noun} is on the final list`)
    : verdict('good', `Your ${noun} is in`, isSigned ? 'The server has signed for it.' : '');
}

/** `standing` comes from `checkReceipt`. Without it, the card says what the receipt itself does. */
export function receiptCard(
  { board, title, noun }: ReceiptSubject,
  receipt: Receipt,
  standing: ReceiptVerdict = { status: receipt.status, isFinal: false },
): HTMLElement {
  const save = (): void =>
    saveFile(fileName(title, 'receipt.json'), `${JSON.stringify(receipt, null, 2)}\n`);
  const report = async (): Promise<void> => {
    await complain(board, { receipt });
    say('Your complaint is on the board. Give your receipt to the trustees too.');
  };
  const mayComplain = standing.status === 'broken' && standing.isFinal;
  return element(
    'div',
    { className: 'receipt' },
    bannerOf(noun, standing, receipt.signature !== null),
    element('p', { className: 'hint' }, `Its code, which shows nothing of what is in the ${noun}:`),
    element('code', { className: 'code' }, grouped(receipt.trackingCode)),
    element(
      'p',
      { className: 'actions' },
      button('Save my receipt', save),
      mayComplain ? button('Complain', report, 'danger') : '',
    ),
  );
}

/** For an entry that was sent with no answer. `resend` is the page's way to try again at once. */
export function doubtCard(noun: string, resend: () => unknown): HTMLElement {
  return element(
    'div',
    {},
    verdict(
      'warn',
      `Your ${noun} is not confirmed yet`,
      `No answer came from the server. This browser has kept your ${noun}, and sends it again while this page is open. It can count only once.`,
    ),
    element('p', { className: 'actions' }, button('Send it again now', resend)),
  );
}
