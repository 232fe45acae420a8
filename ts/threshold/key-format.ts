// A threshold key as bytes. After the header come these framed fields: the threshold, the context,
// the dealer's identity if there is a dealer, each trustee's identity, the deals, and each trustee's
// confirmation.
import { concatenateAll, sameBytes } from '../core/bytes.js';
import { framed, unframed } from '../core/framing.js';
import { HEADER_BYTES, readHeader, writeHeader } from '../core/header.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { readCeremony } from './ceremony.js';
import { MAX_TRUSTEES } from './committee.js';
import type { Ceremony, SchemeTypes, SharingScheme, StoredSetup } from './scheme.js';

export function writeThresholdKey(ceremony: Ceremony): Bytes {
  const { committee, dealer, deals, confirmations, publicKey } = ceremony;
  const fields = [
    Uint8Array.of(committee.threshold),
    committee.context,
    ...[...(dealer?.members ?? []), ...committee.members].map(({ identity }) => identity),
    ...[...deals, ...confirmations].map(({ bytes }) => bytes),
  ];
  const header = writeHeader({ ...readHeader(publicKey.toBytes()), kind: 'threshold key' });
  return concatenateAll([header, framed(fields)]);
}

export function damagedKey({ name }: { name: string }): BlindsumError {
  const problem = `The threshold key is cut or damaged, or of another scheme than ${name}.`;
  return new BlindsumError('INVALID_KEY', problem, 'Get it again.');
}

/** Checks a threshold key's ceremony again, under the plan that `planOf` gives for its fields. */
export async function readThresholdKey<T extends SchemeTypes>(
  scheme: SharingScheme<T>,
  bytes: Uint8Array,
  planOf: (fields: StoredSetup) => T['plan'] | Promise<T['plan']>,
  activity: Activity,
): Promise<Ceremony<T>> {
  if (readHeader(bytes, 'threshold key').scheme !== scheme.id) throw damagedKey(scheme);
  const [first, context, ...rest] =
    unframed(bytes.subarray(HEADER_BYTES), 2 + 3 * MAX_TRUSTEES) ?? [];
  const threshold = first?.[0];
  const dealer = scheme.hasDealer ? rest.shift() : undefined;
  const count = scheme.hasDealer ? (rest.length - 1) / 2 : rest.length / 3;
  const isCount = Number.isInteger(count) && count >= 1 && count <= MAX_TRUSTEES;
  if (!threshold || !context || !isCount) throw damagedKey(scheme);

  const trustees = rest.slice(0, count);
  const plan = await planOf({ threshold, trustees, context, ...(dealer && { dealer }) });
  const messages = { deals: rest.slice(count, -count), confirmations: rest.slice(-count) };
  const ceremony = await readCeremony(scheme, plan, messages, activity);
  if (sameBytes(writeThresholdKey(ceremony), bytes)) return ceremony;
  throw damagedKey(scheme);
}
