// A stored auction's key, shared among the trustees of the board that finishes it. The holder draws f
// of degree t − 1 with f(0) as its secret, and seals f(j) to trustee j's verification key s[j]·G:
//
//     sealed share = f(j) xor H(board, j, e·s[j]·G), with R = e·G
import type { BoardKey } from '../../board/application.js';
import { headerOf } from '../../board/submission.js';
import { concatenateAll } from '../../core/bytes.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Scalar } from '../../group/scalars.js';
import type { KeyPair } from '../../proofs/key-set.js';
import { sign } from '../../proofs/sigma/schnorr.js';
import { Transcript } from '../../proofs/transcript.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { Member } from '../../threshold/committee.js';
import { powersAt } from '../../threshold/dkg.js';
import { type ElGamalTypes, sharing } from '../../threshold/elgamal/deal.js';
import type { Run, Step } from '../../threshold/joint/run.js';
import { dealDigestOf, type KeyDeal } from './deal.js';

/** Seals a share, or opens a sealed one. It wipes the shared point. */
function applyPad(
  { algebra, id }: { algebra: PrimeOrderGroup; id: Uint8Array },
  trustee: number,
  sharedPoint: Uint8Array,
  share: Uint8Array,
): Bytes {
  const pad = Transcript.hash(algebra, 'auction/pad', [id, trustee, sharedPoint]);
  sharedPoint.fill(0);
  for (const [at, byte] of share.entries()) pad[at] = (pad[at] as number) ^ byte;
  return pad;
}

export async function writeDeal(board: BoardKey, key: KeyPair, activity: Activity): Promise<Bytes> {
  const { committee, verificationKeys } = board.ceremony;
  const { algebra, threshold, members } = committee;
  const drawn = algebra.scalars.random(threshold);
  const [sealingSecret, ...higher] = drawn as [Scalar, ...Scalar[]];
  try {
    const points = await algebra.timesGenerator(drawn, activity);
    const shared = await algebra.times(
      verificationKeys,
      members.map(() => sealingSecret),
      activity,
    );
    const sealed = members.map((member, at) => {
      const share = algebra.scalars.dot([key.secret, ...higher], powersAt(committee, member));
      const encoded = algebra.scalars.encode(share);
      drawn.push(share, encoded);
      return applyPad(board, member.number, shared[at] as Uint8Array, encoded);
    });
    const unsigned = concatenateAll([headerOf(algebra, 'auction', board.id), ...points, ...sealed]);
    return concatenateAll([
      unsigned,
      await sign(algebra, key, dealDigestOf(board, unsigned), activity),
    ]);
  } finally {
    wipeAll(drawn);
  }
}

/** The same run under the dealt key: each trustee's share of the board's key unseals its share of that. */
export async function underDealtKey(run: Run, id: Uint8Array, dealt: KeyDeal): Promise<Run> {
  const { ceremony, acting, activity } = run;
  const { algebra, members } = ceremony.committee;
  const deal = dealt as KeyDeal & ElGamalTypes['deal'];

  async function unseal(trustee: number, own: Scalar): Promise<Scalar> {
    const [shared] = await algebra.times([deal.sealingPoint], [own], activity);
    const sealed = deal.sealedShares[trustee - 1] as Uint8Array;
    const encoded = applyPad({ algebra, id }, trustee, shared as Uint8Array, sealed);
    try {
      const member = members[trustee - 1] as Member;
      if (await sharing.verifyShare(ceremony, deal, member, encoded, activity))
        return algebra.scalars.decode(encoded) as Scalar;
    } finally {
      encoded.fill(0);
    }
    const problem = `The key's holder dealt trustee ${trustee} a wrong share.`;
    throw new BlindsumError('INVALID_MESSAGE', problem, 'Leave it to the other trustees.');
  }

  const rekeyed = <Value>(step: Step<Value>): Step<Value> => ({
    ...step,
    async make(turn, own) {
      const share = await unseal(turn.trustee, own);
      return step.make(turn, share).finally(() => share.fill(0));
    },
  });
  return {
    ceremony: { ...ceremony, ...(await sharing.jointKey(ceremony, [deal], activity)) },
    acting,
    activity,
    turn: (trustee, step) => run.turn(trustee, rekeyed(step)),
    together: (step) => run.together(rekeyed(step)),
  };
}
