// Paillier's VSS with a trusted dealer, whose key is made in sharing.ts. The one deal has five framed
// fields: the public key, the sealing point, v, each verification key v_i, and the sealed shares.
// Trustee i verifies its share by v^(s_i) = v_i.
import { bitLength } from '../../bignum/natural.js';
import { evaluateRow, evaluateRows } from '../../bignum/rows.js';
import { withWorkspace } from '../../bignum/workspace.js';
import { concatenateAll, pieces, sameBytes } from '../../core/bytes.js';
import { framed, unframed } from '../../core/framing.js';
import { type Modularity, readModular } from '../../core/plaintexts.js';
import { byteLength, PaillierGroup } from '../../proofs/paillier/group.js';
import type { Activity } from '../../runtime/activity.js';
import { BlindsumError } from '../../runtime/errors.js';
import { readDegree, SCHEME_ID } from '../../schemes/paillier/key.js';
import { importPublicKey, type PaillierPublicKey } from '../../schemes/paillier/scheme.js';
import { readSize, type SizeOptions, sizeOf } from '../../schemes/residue/size.js';
import type { SignedMessage } from '../committee.js';
import { badDealer } from '../errors.js';
import type { Deal, SchemeTypes, SharingScheme } from '../scheme.js';
import { checkStrength } from '../strength.js';
import { type PaillierPlan, type PaillierSetup, readSetup } from './plan.js';
import { type KeyParameters, shareNewKey } from './sharing.js';

/** What kind of key a dealer makes. */
export interface DealOptions extends Omit<SizeOptions, 'insecure'>, Modularity {
  /** Plaintexts count modulo n^s. Default: 1. */
  s?: number | undefined;
}

interface DealtKey {
  publicKey: PaillierPublicKey;
  /** The random square v. */
  base: Uint8Array;
  /** Each trustee's v_i = v^(s_i). */
  verificationKeys: Uint8Array[];
}

export interface PaillierTypes extends SchemeTypes {
  setup: PaillierSetup;
  plan: PaillierPlan;
  dealOptions: DealOptions;
  deal: Deal & { key: DealtKey };
  jointKey: DealtKey;
  partial: Uint8Array;
  opened: bigint;
}

const FIELD_COUNT = 5;

function readKeyParameters(
  { committee, insecure }: PaillierPlan,
  options: DealOptions,
): KeyParameters {
  const { security, bits, s } = options;
  const size = readSize({ security, bits, insecure });
  checkStrength(committee, sizeOf(size.bits).security);
  return { size, s: readDegree(s, size.bits), modular: readModular(options) ?? false };
}

/** Whether these public numbers are all units modulo n^(s+1). */
export async function areUnits(
  group: PaillierGroup,
  values: Uint8Array[],
  activity: Activity,
): Promise<boolean> {
  const tested = await evaluateRows(
    group.workspace,
    values.map((value) => ({ value })),
    ({ value }) => ({ isUnit: group.isUnitVartime(value, group.ciphertexts) }),
    { activity },
  );
  return tested.every(({ isUnit }) => isUnit[0] === 1);
}

export const sharing: SharingScheme<PaillierTypes> = {
  id: SCHEME_ID,
  name: 'Paillier',
  hasDealer: true,
  readSetup,
  storedSetup: ({ dealer, ...fields }, insecure) => dealer && { ...fields, dealer, insecure },

  deal(plan, { options, sealingKey, seal }, activity) {
    const { threshold, members } = plan.committee;
    const wanted = { ...readKeyParameters(plan, options), threshold, count: members.length };
    return withWorkspace(async (workspace) => {
      const { publicKey, base, trustees } = await shareNewKey(workspace, wanted, activity);
      return framed([
        publicKey.toBytes(),
        sealingKey.point,
        base,
        concatenateAll(trustees.map(({ verificationKey }) => verificationKey)),
        await seal(trustees.map(({ share }) => share)),
      ]);
    });
  },

  checkStoredDeal(plan, { key: { publicKey } }, options) {
    const wanted = readKeyParameters(plan, options);
    const { n, s } = publicKey.components();
    const [bits, modular] = [bitLength(n), publicKey.modular];
    if (bits === wanted.size.bits && s === wanted.s && modular === wanted.modular) return;
    const problem = `The dealer has dealt a key of ${bits} bits with s = ${s} and modular: ${modular} for this setup, and has not finished it.`;
    throw new BlindsumError('WRONG_STATE', problem, 'Call finish first, or use a new context.');
  },

  async readDeals({ committee: { algebra, members }, insecure }, messages, activity) {
    const [message] = messages as [SignedMessage];
    const [keyBytes, sealingPoint, base, keys, sealed] = unframed(message.body, FIELD_COUNT) ?? [];
    const malformed = badDealer('signed a deal that is not well formed');
    if (!keyBytes || !sealingPoint || !base || !keys || !sealed) throw malformed;

    const publicKey = await importPublicKey(keyBytes, { ...activity.delegate(0), insecure });
    const isWellFormed = await PaillierGroup.with(publicKey, async (group) => {
      const width = byteLength(group.ciphertexts.modulus);
      return (
        sameBytes(publicKey.toBytes(), keyBytes) &&
        group.isSimple &&
        sealingPoint.length === algebra.pointBytes &&
        algebra.isKey(sealingPoint) &&
        base.length === width &&
        [keys, sealed].every(({ length }) => length === members.length * width) &&
        areUnits(group, [base, ...pieces(keys, width)], activity)
      );
    });
    if (!isWellFormed) throw malformed;
    const key = { publicKey, base, verificationKeys: pieces(keys, base.length) };
    const { security } = sizeOf(bitLength(publicKey.components().n));
    return [{ ...message, key, security, sealingPoint, sealedShares: pieces(sealed, base.length) }];
  },

  verifyShare(_, { key: { publicKey, base, verificationKeys } }, { number }, share, activity) {
    return PaillierGroup.with(publicKey, async (group) => {
      const { actual } = await evaluateRow(
        group.workspace,
        { base, share },
        (row) => ({ actual: group.ciphertexts.of(row.base).power(row.share).value() }),
        { activity, share: 1 },
      );
      return sameBytes(actual, verificationKeys[number - 1] as Uint8Array);
    });
  },

  jointKey: async (_, [deal]) => (deal as PaillierTypes['deal']).key,
};
