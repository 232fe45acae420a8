// The dealer's one message: the public key, what checks each trustee, and each one's sealed share.

import { loadRings } from '../../bignum/module.js';
import { bitLength } from '../../bignum/natural.js';
import { evaluateRow } from '../../bignum/rows.js';
import { Workspace } from '../../bignum/workspace.js';
import { joined, pieces, sameBytes } from '../../core/bytes.js';
import { framed, unframed } from '../../core/framing.js';
import { type Modularity, readModular } from '../../core/plaintexts.js';
import type { Scalar } from '../../group/algebra.js';
import type { KeySet } from '../../group/key-set.js';
import { byteLength, PaillierGroup } from '../../proofs/paillier/group.js';
import type { Activity } from '../../runtime/activity.js';
import { BlindsumError } from '../../runtime/errors.js';
import { readDegree } from '../../schemes/paillier/key.js';
import { importPublicKey, type PaillierPublicKey } from '../../schemes/paillier/scheme.js';
import { readSize, type SizeOptions, sizeOf } from '../../schemes/residue/size.js';
import type { Committee, Member, Message } from '../committee.js';
import { TrusteeError } from '../errors.js';
import { receivingPair } from '../identity.js';
import { applyPad } from '../sealing.js';
import { checkStrength } from '../strength.js';
import { areUnits } from './partial.js';
import type { Parties } from './parties.js';
import { type Shape, shareNewKey } from './sharing.js';

/** What kind of key a dealer makes. */
export interface DealOptions extends Omit<SizeOptions, 'insecure'>, Modularity {
  /** Plaintexts count modulo n^s. Default: 1. */
  s?: number | undefined;
}

export interface Deal {
  bytes: Uint8Array;
  /** What trustees confirm, so that all know that they saw the same deal. */
  transcript: Uint8Array;
  publicKey: PaillierPublicKey;
  sealingPoint: Uint8Array;
  /** v, and each v_i. */
  base: Uint8Array;
  checks: Uint8Array[];
  sealedShares: Uint8Array[];
}

const FIELD_COUNT = 5;

export function readShape({ committee, insecure }: Parties, options: DealOptions): Shape {
  const { security, bits, s } = options;
  const size = readSize({ security, bits, insecure });
  checkStrength(committee, sizeOf(size.bits).security);
  return { size, s: readDegree(s, size.bits), modular: readModular(options) ?? false };
}

const bitsOf = ({ publicKey }: Deal): number => bitLength(publicKey.components().n);

/** Throws unless a stored deal is the one that the dealer was asked for. */
export function checkShape(deal: Deal, wanted: Shape): void {
  const [bits, { s }, { modular }] = [bitsOf(deal), deal.publicKey.components(), deal.publicKey];
  if (bits === wanted.size.bits && s === wanted.s && modular === wanted.modular) return;
  const problem = `The dealer has dealt a key of ${bits} bits with s = ${s} and modular: ${modular} for this setup, and has not finished it.`;
  throw new BlindsumError('WRONG_STATE', problem, 'Call finish first, or use a new context.');
}

/** Seals a share, or opens one. The point is the product of `secret` and `point`. */
async function padded(
  committee: Committee,
  recipient: Member,
  { secret, point }: { secret: Scalar; point: Uint8Array },
  bytes: Uint8Array,
  activity: Activity,
): Promise<Uint8Array> {
  const [sharedPoint] = (await committee.algebra.times([point], [secret], activity)) as [
    Uint8Array,
  ];
  const result = applyPad(committee, { sender: 0, recipient, sharedPoint }, bytes);
  sharedPoint.fill(0);
  return result;
}

/** Makes a new key, and keeps nothing of it. */
export async function makeDeal(
  { committee, dealer }: Parties,
  keys: KeySet,
  shape: Shape,
  activity: Activity,
): Promise<Uint8Array> {
  const { algebra, threshold, members } = committee;
  return Workspace.with((await loadRings()).engine, async (workspace) => {
    const plan = { ...shape, threshold, count: members.length };
    const { publicKey, base, trustees } = await shareNewKey(workspace, plan, activity);
    const secret = workspace.hold(algebra.randomScalars(1)[0] as Scalar);
    const sealed: Uint8Array[] = [];
    for (const [at, share] of trustees.entries()) {
      const recipient = members[at] as Member;
      const pair = { secret, point: recipient.receivingPoint };
      sealed.push(await padded(committee, recipient, pair, share.secret, activity));
    }
    const body = framed([
      publicKey.toBytes(),
      ...(await algebra.timesGenerator([secret], activity)),
      base,
      joined(trustees.map(({ check }) => check)),
      joined(sealed),
    ]);
    return dealer.write(keys, 'deal', body, activity);
  });
}

export function badDeal(fault: string): BlindsumError {
  const problem = `The dealer ${fault}.`;
  return new BlindsumError('INVALID_MESSAGE', problem, 'Start again with another.');
}

/** With all checked that anyone can check. */
export async function readDeal(
  { committee, dealer, insecure }: Parties,
  source: Uint8Array,
  activity: Activity,
): Promise<Deal> {
  const { algebra, members } = committee;
  const [{ body, bytes }] = (await dealer.read([source], 'deal', activity).catch((error) => {
    if (!(error instanceof TrusteeError)) throw error;
    throw new BlindsumError(error.code, error.reason.replace(/^Trustee 1/, 'The dealer'));
  })) as [Message];
  const [key, sealingPoint, base, checks, sealed] = unframed(body, FIELD_COUNT) ?? [];
  const malformed = badDeal('signed a deal that is not well formed');
  if (!key || !sealingPoint || !base || !checks || !sealed) throw malformed;

  const publicKey = await importPublicKey(key, { ...activity.delegate(0), insecure });
  const isWellFormed = await PaillierGroup.with(publicKey, async (group) => {
    const width = byteLength(group.ciphertexts.modulus);
    return (
      sameBytes(publicKey.toBytes(), key) &&
      group.isSimple &&
      sealingPoint.length === algebra.pointBytes &&
      algebra.isKey(sealingPoint) &&
      base.length === width &&
      [checks, sealed].every(({ length }) => length === members.length * width) &&
      areUnits(group, [base, ...pieces(checks, width)], activity)
    );
  });
  if (!isWellFormed) throw malformed;
  return {
    bytes,
    transcript: algebra.hash('paillier/transcript', committee.id, dealer.id, bytes),
    publicKey,
    sealingPoint,
    base,
    checks: pieces(checks, base.length),
    sealedShares: pieces(sealed, base.length),
  };
}

/** Runs `use` on a trustee's share. It is opened afresh each time, so only the identity is secret. */
export function withShare<T>(
  committee: Committee,
  deal: Deal,
  keys: KeySet,
  activity: Activity,
  use: (group: PaillierGroup, secret: Uint8Array, own: Member) => Promise<T>,
): Promise<T> {
  return PaillierGroup.with(deal.publicKey, async (group) => {
    const own = committee.memberWith(keys);
    const pair = { secret: receivingPair(keys).secret, point: deal.sealingPoint };
    const sealed = deal.sealedShares[own.number - 1] as Uint8Array;
    return use(
      group,
      group.workspace.hold(await padded(committee, own, pair, sealed, activity)),
      own,
    );
  });
}

/** What a trustee checks before it confirms: that its identity protects its share, which is right. */
export function checkOwnShare(
  committee: Committee,
  deal: Deal,
  keys: KeySet,
  activity: Activity,
): Promise<void> {
  checkStrength(committee, sizeOf(bitsOf(deal)).security);
  return withShare(committee, deal, keys, activity, async (group, secret, { number }) => {
    const { check } = await evaluateRow(
      group.workspace,
      { base: deal.base, secret },
      (row) => ({ check: group.ciphertexts.of(row.base).power(row.secret).value() }),
      { activity, share: 1 },
    );
    if (!sameBytes(check, deal.checks[number - 1] as Uint8Array))
      throw badDeal(`dealt trustee ${number} a wrong share`);
  });
}
