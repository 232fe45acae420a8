// Decryption shares as messages: the hash of what was asked, and then a trustee's proved parts.
import { joined } from '../../core/bytes.js';
import type { Bounds } from '../../core/search.js';
import type { KeySet } from '../../group/key-set.js';
import { PaillierGroup } from '../../proofs/paillier/group.js';
import type { Activity } from '../../runtime/activity.js';
import { mapItems } from '../../runtime/errors.js';
import { decoderFor } from '../../schemes/residue/decode.js';
import type { Member } from '../committee.js';
import { type Request, readShares, wrongShare } from '../decryption.js';
import type { Ceremony } from './ceremony.js';
import { badDeal, withShare } from './deal.js';
import { combineParts, decryptPartially, provedParts, type Question } from './partial.js';

/** The proofs' part in the progress of combining. */
const PROOFS_SHARE = 0.9;

function questionFor(
  { committee, deal }: Ceremony,
  group: PaillierGroup,
  { hash, raws }: Request,
  { number }: Member,
): Question {
  return {
    group,
    trustees: committee.members.length,
    base: deal.base,
    check: deal.checks[number - 1] as Uint8Array,
    ciphertexts: raws,
    about: [hash, number],
  };
}

export function makeShare(
  ceremony: Ceremony,
  keys: KeySet,
  request: Request,
  activity: Activity,
): Promise<Uint8Array> {
  const { committee, deal } = ceremony;
  return withShare(committee, deal, keys, activity, async (group, secret, own) => {
    const proved = await decryptPartially(
      questionFor(ceremony, group, request, own),
      secret,
      activity,
    );
    return committee.write(keys, 'decryption share', joined([request.hash, proved]), activity);
  });
}

/** Every share is checked, needed or not. */
export function combineShares(
  ceremony: Ceremony,
  request: Request,
  shares: Iterable<Uint8Array>,
  bounds: Bounds,
  activity: Activity,
): Promise<bigint[]> {
  const { committee, deal } = ceremony;
  return PaillierGroup.with(deal.publicKey, async (group) => {
    const { plaintextRange } = deal.publicKey;
    const decode = decoderFor({ modulus: group.modulus, plaintextRange }, bounds);
    const messages = await readShares(committee, request, shares, activity);
    const quorum = new Map<number, Uint8Array[]>();
    for (const { sender, proved } of messages) {
      const parts = await provedParts(questionFor(ceremony, group, request, sender), proved, {
        activity,
        share: PROOFS_SHARE / messages.length,
      });
      if (!parts) throw wrongShare(sender);
      if (quorum.size < committee.threshold) quorum.set(sender.number, parts);
    }
    const part = { activity, share: 1 - PROOFS_SHARE };
    return mapItems(
      await combineParts(group, committee.members.length, quorum, part),
      (residue) => {
        if (residue === undefined) throw badDeal('dealt shares that do not fit the key');
        return decode(residue);
      },
    );
  });
}
