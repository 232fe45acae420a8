// The public side of a threshold key, whatever the scheme.
import { type Bounds, readBounds } from '../core/search.js';
import { toText } from '../core/text.js';
import type { Evidence } from '../proofs/evidence.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asBytes, asList, type Bytes, checkOptions } from '../runtime/arguments.js';
import { type CeremonyMessages, copyMessages, loadPlan, readCeremony } from './ceremony.js';
import { combineQuorum, readRequest, type ShareOptions } from './decryption.js';
import { damagedKey, readThresholdKey, writeThresholdKey } from './key-format.js';
import type {
  Ceremony,
  DecryptionScheme,
  Loader,
  SchemeTypes,
  SharingScheme,
  StoredSetup,
} from './scheme.js';

/** Checks a caller's setup and the messages of one of its ceremonies. */
export async function ceremonyFromMessages<T extends SchemeTypes>(
  load: Loader<SharingScheme<T>>,
  setup: T['setup'],
  messages: CeremonyMessages,
  options: CallOptions,
): Promise<Ceremony<T>> {
  checkOptions(options, CALL_OPTIONS);
  return Activity.run(options, async (activity) => {
    const copies = copyMessages(messages);
    const { scheme, plan } = await loadPlan(load, setup, activity);
    return readCeremony(scheme, plan, copies, activity);
  });
}

/** Checks a caller's threshold key, under the setup that it holds. */
export function ceremonyFromBytes<T extends SchemeTypes>(
  load: Loader<SharingScheme<T>>,
  source: Uint8Array,
  options: CallOptions & { insecure?: boolean | undefined },
): Promise<Ceremony<T>> {
  return Activity.run(options, async (activity) => {
    const bytes = new Uint8Array(asBytes(source, 'A threshold key', 'INVALID_KEY'));
    const scheme = await load();
    const planOf = (fields: StoredSetup): Promise<T['plan']> => {
      const setup = scheme.storedSetup(fields, options.insecure);
      if (!setup) throw damagedKey(scheme);
      return scheme.readSetup(setup, activity);
    };
    return readThresholdKey(scheme, bytes, planOf, activity);
  });
}

/** Checks a caller's decryption shares, and combines them. */
export function combineShares<T extends SchemeTypes>(
  load: Loader<DecryptionScheme<T>>,
  ceremony: Ceremony<T>,
  ciphertexts: Iterable<Uint8Array>,
  shares: Iterable<Uint8Array>,
  options: ShareOptions & Evidence & Bounds,
): Promise<T['opened'][]> {
  // Bad bounds are refused before any work is spent on proofs.
  readBounds(options);
  return Activity.run(options, async (activity) => {
    const copies = asList(shares, 'shares');
    const request = await readRequest(load, ceremony, ciphertexts, options, activity);
    return (await combineQuorum(request, copies, activity, options)).opened;
  });
}

/** What the threshold keys of all schemes share. */
export abstract class BaseThresholdKey {
  /** How many trustees it takes to decrypt. */
  readonly threshold: number;
  /** How many trustees hold a share. */
  readonly trusteeCount: number;
  readonly #ceremony: Ceremony;

  protected constructor(ceremony: Ceremony) {
    this.threshold = ceremony.committee.threshold;
    this.trusteeCount = ceremony.committee.members.length;
    this.#ceremony = ceremony;
  }

  /** The setup and all its messages, for `fromBytes`. */
  toBytes(): Bytes {
    return writeThresholdKey(this.#ceremony);
  }

  /** The text of `toBytes()`. */
  toJSON(): string {
    return toText(this.toBytes());
  }
}
