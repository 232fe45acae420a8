// A ceremony makes one key in two rounds: the dealers deal, and every trustee confirms the deals.
// This file makes a deal, and runs the checks that need no secret.
import { sameBytes } from '../core/bytes.js';
import type { Scalar } from '../group/scalars.js';
import type { KeySet } from '../proofs/key-set.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity } from '../runtime/activity.js';
import { asList, type Bytes } from '../runtime/arguments.js';
import type { SignedMessage } from './committee.js';
import { TrusteeError } from './errors.js';
import { dealersOf, type Plan, planFor } from './plan.js';
import type { Ceremony, Loader, SchemeTypes, SharingScheme } from './scheme.js';
import { sealShares } from './sealing.js';

/** The messages of a ceremony, unchecked and in any order. */
export type CeremonyMessages = Record<'deals' | 'confirmations', Iterable<Uint8Array>>;

export function copyMessages({ deals, confirmations }: CeremonyMessages): CeremonyMessages {
  return { deals: asList(deals, 'deals'), confirmations: asList(confirmations, 'confirmations') };
}

/** Loads a scheme and checks a caller's setup, which is copied before the first wait. */
export async function loadPlan<T extends SchemeTypes>(
  load: Loader<SharingScheme<T>>,
  setup: T['setup'],
  activity: Activity,
): Promise<{ scheme: SharingScheme<T>; plan: T['plan'] }> {
  const [copy] = asList([setup], 'setup') as [T['setup']];
  const scheme = await load();
  return { scheme, plan: await scheme.readSetup(copy, activity) };
}

/** Makes and signs a deal, and keeps none of its secrets. */
export async function makeDeal<T extends SchemeTypes>(
  scheme: SharingScheme<T>,
  plan: T['plan'],
  keys: KeySet,
  options: T['dealOptions'],
  activity: Activity,
): Promise<Bytes> {
  const { algebra } = plan.committee;
  const dealer = dealersOf(plan).memberWith(keys);
  const [secret] = algebra.scalars.random(1) as [Scalar];
  try {
    const [point] = (await algebra.timesGenerator([secret], activity)) as [Uint8Array];
    const seal = (shares: readonly Uint8Array[]): Promise<Bytes> =>
      sealShares(plan, dealer, secret, shares, activity);
    const dealing = { dealer, options, sealingKey: { secret, point }, seal };
    const body = await scheme.deal(plan, dealing, activity);
    return await dealersOf(plan).write(keys, 'deal', body, activity);
  } finally {
    secret.fill(0);
  }
}

/** Checks one deal from every dealer, in whichever of the setup's ceremonies they are for. */
export async function readDeals<T extends SchemeTypes>(
  scheme: SharingScheme<T>,
  setupPlan: T['plan'],
  sources: Iterable<Uint8Array>,
  activity: Activity,
): Promise<{ plan: T['plan']; deals: T['deal'][] }> {
  const list = asList(sources, 'deals');
  const plan = planFor(setupPlan, list);
  const messages = await dealersOf(plan).readFromAll(list, 'deal', activity);
  return { plan, deals: await scheme.readDeals(plan, messages, activity) };
}

/** The hash that trustees confirm, so that all know that they saw the same deals. */
export function transcriptOf({ committee, dealer }: Plan, deals: readonly SignedMessage[]): Bytes {
  const label = dealer ? 'paillier/transcript' : 'transcript';
  const ids = dealer ? [committee.id, dealer.id] : [committee.id];
  return Transcript.hash(committee.algebra, label, [...ids, ...deals.map(({ bytes }) => bytes)]);
}

/** Checks the deals, and that every trustee has confirmed them, and works out their key. */
export async function readCeremony<T extends SchemeTypes>(
  scheme: SharingScheme<T>,
  setupPlan: T['plan'],
  messages: CeremonyMessages,
  activity: Activity,
): Promise<Ceremony<T>> {
  const { plan, deals } = await readDeals(scheme, setupPlan, messages.deals, activity);
  const { committee, dealer } = plan;
  const transcript = transcriptOf(plan, deals);
  const confirmations = await committee.readFromAll(
    messages.confirmations,
    'confirmation',
    activity,
  );
  const dissent = confirmations.find(({ body }) => !sameBytes(body, transcript));
  if (dissent) {
    const [other, hint] = dealer
      ? ['another deal than this', 'If the dealer signed both, it is the cheat.']
      : ['other deals than these', 'Pass both lists of deals as one, and the cheat is named.'];
    throw new TrusteeError(dissent.sender.number, ` confirmed ${other}.`, { cheated: false, hint });
  }
  const jointKey = await scheme.jointKey(plan, deals, activity);
  return { ...plan, ...jointKey, deals, confirmations, transcript };
}
