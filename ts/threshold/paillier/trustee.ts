import { sameBytes } from '../../core/bytes.js';
import type { GroupOptions } from '../../core/groups.js';
import { type Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { asList, checkOptions } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import { BaseTrustee } from '../base-trustee.js';
import type { Member } from '../committee.js';
import { readRequest, type ShareOptions } from '../decryption.js';
import type { StoredKeyOptions } from '../journal.js';
import type { TrusteeStore } from '../store.js';
import type { DealOptions } from './deal.js';
import { PaillierThresholdKey } from './key.js';
import type { PaillierSetup, Parties } from './parties.js';

type Protocol = typeof import('./protocol.js');

/**
 * One holder of shared Paillier keys, or their dealer. Each step is stored before its message is
 * returned, and can be repeated after a restart with the same result, until `finish`. The dealer's
 * next `deal` is then for a new key.
 *
 * @example
 * const trustee = await PaillierTrustee.open(folderStore('trustee-1'));
 * const confirmation = await trustee.confirm(setup, deal);
 */
export class PaillierTrustee extends BaseTrustee {
  /** The trustee in this store, or a new one if it is empty. The group is that of its identity. */
  static open(
    store: TrusteeStore,
    options: GroupOptions & CallOptions = {},
  ): Promise<PaillierTrustee> {
    return BaseTrustee.openAs(PaillierTrustee, store, options);
  }

  /** The dealer's first step: makes a key, and gives its signed shares, for every trustee. */
  async deal(setup: PaillierSetup, options: DealOptions = {}): Promise<Uint8Array> {
    checkOptions(options, ['security', 'bits', 's', 'modular', ...CALL_OPTIONS]);
    return this.run(options, async (activity) => {
      const { checkShape, inCeremony, makeDeal, partiesFor, readDeal, readParties, readShape } =
        await import('./protocol.js');
      const parties = await readParties(setup);
      if (!this.#isDealerOf(parties)) {
        const problem = "This is not the setup's dealer.";
        throw new BlindsumError('KEY_MISMATCH', problem, 'Check its store, and the setup.');
      }
      const shape = readShape(parties, options);
      const kept = await this.dealOnce(parties, (ceremony) =>
        makeDeal(inCeremony(parties, ceremony), this.secret(), shape, activity),
      );
      checkShape(await readDeal(partiesFor(parties, kept), kept, activity), shape);
      return kept;
    });
  }

  /** A trustee's first step: checks the deal and its own share, and signs that it saw this deal. */
  confirm(setup: PaillierSetup, deal: Uint8Array, options: CallOptions = {}): Promise<Uint8Array> {
    return this.#step(
      setup,
      options,
      async ({ checkOwnShare, partiesFor, readDeal }, first, activity) => {
        first.committee.memberWith(this.secret());
        const parties = partiesFor(first, deal);
        const checked = await readDeal(parties, deal, activity);
        await checkOwnShare(parties.committee, checked, this.secret(), activity);
        return this.confirmOnce(parties, checked.transcript, activity);
      },
    );
  }

  /** Last step, the dealer's too: checks that everyone confirmed the same deal, and stores the key. */
  finish(
    setup: PaillierSetup,
    deal: Uint8Array,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<PaillierThresholdKey> {
    return this.#step(setup, options, async ({ readCeremony }, parties, activity) => {
      const ceremony = await readCeremony(parties, { deal, confirmations }, activity);
      await this.finishOnce(ceremony, ceremony.bytes);
      return new PaillierThresholdKey(ceremony);
    });
  }

  /** The latest key that `finish` stored for this setup, or that of one `ceremony`. */
  async storedKey(
    setup: PaillierSetup,
    options: StoredKeyOptions = {},
  ): Promise<PaillierThresholdKey | undefined> {
    checkOptions(options, ['ceremony', ...CALL_OPTIONS]);
    const { ceremony, ...call } = options;
    return this.#step(setup, call, async ({ ceremonyFromBytes }, parties, activity) => {
      const bytes = await this.journal(parties).storedKey(ceremony);
      return (
        bytes &&
        new PaillierThresholdKey(await ceremonyFromBytes(bytes, parties.insecure, activity))
      );
    });
  }

  /**
   * Its signed and proved share in decrypting these ciphertexts. Enough shares open them for anyone,
   * so give one only for ciphertexts that you have worked out yourself.
   */
  async decryptionShare(
    key: PaillierThresholdKey,
    ciphertexts: Iterable<Uint8Array>,
    options: ShareOptions = {},
  ): Promise<Uint8Array> {
    checkOptions(options, ['context', ...CALL_OPTIONS]);
    const ceremony = PaillierThresholdKey.ceremonyOf(key);
    const list = asList(ciphertexts, 'ciphertexts');
    return this.run(options, async (activity) => {
      const { makeShare } = await import('./protocol.js');
      const request = await readRequest(ceremony.committee, ceremony.deal, list, options.context);
      return makeShare(ceremony, this.secret(), request, activity);
    });
  }

  #isDealerOf({ dealer }: Parties): boolean {
    return sameBytes((dealer.members[0] as Member).identity, this.identity);
  }

  async #step<T>(
    setup: PaillierSetup,
    options: CallOptions,
    body: (protocol: Protocol, parties: Parties, activity: Activity) => Promise<T>,
  ): Promise<T> {
    checkOptions(options, CALL_OPTIONS);
    return this.run(options, async (activity) => {
      const protocol = await import('./protocol.js');
      const parties = await protocol.readParties(setup);
      if (!this.#isDealerOf(parties)) parties.committee.memberWith(this.secret());
      return body(protocol, parties, activity);
    });
  }
}
