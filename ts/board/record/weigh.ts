// Holds a complaint against a list that has been checked.
import { sameBytes } from '../../core/bytes.js';
import { toHex } from '../../core/text.js';
import { notASender, type Objection, readComplaint } from '../complaint.js';
import { type Standing, senderKey } from '../list.js';
import type { Notice } from '../notice.js';
import { brokenPromise } from '../receipt.js';
import type { CheckedList } from './read.js';

/** Whether a closed list starts with the list that a receipt was given for. */
function extendsReceipt(
  { tree, list }: CheckedList,
  { code, position, root }: Notice<'receipt'>,
): boolean {
  const isInPlace = list.placementOf(toHex(code))?.position === position;
  return isInPlace && sameBytes(tree.root(0, position + 1), root);
}

/** Checks a complaint against the list. It gives an objection, and throws for evidence. */
export async function weighComplaint(
  list: CheckedList,
  bytes: Uint8Array,
  onEvidence?: () => Promise<void>,
): Promise<Objection[]> {
  const { terms } = list.opening;
  const complaint = await readComplaint(terms, bytes);
  if (complaint.type === 'receipt') {
    if (extendsReceipt(list, complaint)) return [];
    await onEvidence?.();
    throw brokenPromise(terms, complaint);
  }
  const standing = list.notes.get(senderKey(complaint.point)) as Standing | undefined;
  if (!standing) throw notASender(terms);
  const { number, name } = standing;
  return [
    { credential: complaint.credential, number, ...(name && { name }), text: complaint.text },
  ];
}
