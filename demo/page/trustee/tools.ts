// What a trustee's owner can do beside approving: weigh a receipt, report a loss, retire the key.
import {
  type BoardLink,
  type BoardState,
  checkReceipt,
  endorsementsNeeded,
  type Receipt,
  retireTrustee,
  type Terms,
} from 'blindsum/board';
import { confirmed, onPress, onSubmit } from '../shared/actions.js';
import { byId, element, isolated, setText } from '../shared/dom.js';
import { copy, onFile } from '../shared/files.js';
import { receiptIn } from '../shared/receipt-file.js';
import { trusteeStore } from '../shared/secrets.js';
import { say } from '../shared/status.js';
import { counted, fingerprint, listed } from '../shared/words.js';
import { changeDuty, type Duty } from './duty.js';

export interface Post {
  board: BoardLink;
  terms: Terms;
  /** Follows the board anew, with what the duty now holds. */
  restart(): Promise<void>;
}

/** Checks only the signature, so that a server cannot keep evidence out by refusing to answer. */
async function checkSigned(board: BoardLink, receipt: Receipt): Promise<void> {
  const offline: Partial<BoardLink> = {
    id: board.id,
    opening: (options) => board.opening(options),
    state: async () => ({}) as BoardState,
    lookup: async () => undefined,
  };
  await checkReceipt(offline as BoardLink, receipt);
}

function drawTools({ trusteeNames, threshold }: Terms, duty: Duty): void {
  const { receipts = [], gone = [], trustee, keyId } = duty;
  byId('announcing').hidden = !keyId;
  setText(byId('fingerprint'), fingerprint(keyId ?? ''));
  setText(
    byId('receipts-held'),
    receipts.length > 0 ? `You hold ${counted(receipts.length, 'receipt')}.` : '',
  );
  const { length } = trusteeNames;
  const [usual, least] = [0, length].map((lost) => endorsementsNeeded(threshold, length, lost));
  setText(
    byId('gone-hint'),
    usual === least
      ? `It takes ${usual} of the ${length} trustees to approve the list, and no statement can lower that.`
      : `It takes ${usual} of the ${length} trustees to approve the list. That can fall to ${least} if the rest each state who is gone. Do so only if you know at first hand that they are gone and approved no list, and never on the word of the server or the organiser alone.`,
  );
  byId('gone').hidden = usual === least;
  const others = trusteeNames.flatMap((name, at) => {
    const box = element('input', {
      type: 'checkbox',
      value: `${at + 1}`,
      checked: gone.includes(at + 1),
    });
    return at + 1 === trustee ? [] : element('label', { className: 'check' }, box, isolated(name));
  });
  byId('others').replaceChildren(...others);
}

function offerTools({ board, terms, restart }: Post): void {
  onPress(byId('copy-fingerprint'), () => copy(byId('fingerprint').textContent, 'the fingerprint'));
  onFile(byId('receipt-file'), async (file) => {
    const receipt = await receiptIn(file, board.id);
    await checkSigned(board, receipt);
    const isOther = ({ signature }: Receipt): boolean => signature !== receipt.signature;
    await changeDuty(board.id, ({ receipts = [] }) => ({
      receipts: [...receipts.filter(isOther), receipt],
    }));
    await restart();
    say('The receipt is genuine. Your key opens no list that leaves it out.');
  });

  onSubmit(byId('gone'), async () => {
    const boxes = byId('others').querySelectorAll<HTMLInputElement>(':checked');
    const gone = Array.from(boxes, ({ value }) => Number(value));
    const names = listed(gone.map((number) => terms.trusteeNames[number - 1] as string));
    const consequence = `The record will show that you stated this of ${names}. If it is false, it can help a cheat to learn what somebody sent.`;
    if (names && !(await confirmed('Are they gone for good?', consequence, 'Yes, I know it')))
      return;
    await changeDuty(board.id, () => ({ gone }));
    await restart();
    say(
      names
        ? `You have stated that ${names} will not come back.`
        : 'You state that nobody is gone.',
    );
  });

  onPress(byId('retire'), async () => {
    // Only a valid record shows that the key is no longer needed.
    if ((await board.state()).stage !== 'cancelled') {
      const { examine } = await import('../shared/verification.js');
      if (!(await examine(board.record(), { id: board.id, noun: 'entry' })).verified)
        throw new Error('The record is not valid, so keep your key. Tell the other trustees.');
    }
    const consequence = 'This cannot be undone. The result and its record stay.';
    if (!(await confirmed('Destroy your key?', consequence, 'Destroy it'))) return;
    await retireTrustee(trusteeStore(board.id), board.id);
    await changeDuty(board.id, () => ({ key: 'retired' }));
    await restart();
    say('Your key is destroyed. Now delete your backup too.');
  });
}

/** Call it after each change of the duty. */
export function showTools(post: Post, duty: Duty): void {
  drawTools(post.terms, duty);
  offerTools(post);
}
