import { sameBytes } from '../../core/envelope.js';
import type { GroupOptions } from '../../core/groups.js';
import { type Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { checkOptions } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import { BaseTrustee } from '../base-trustee.js';
import type { Member } from '../committee.js';
import { readRequest, type ShareOptions } from '../decryption.js';
import type { TrusteeStore } from '../store.js';
import type { DealOptions } from './deal.js';
import { PaillierThresholdKey } from './key.js';
import type { PaillierSetup, Parties } from './parties.js';

type Protocol = typeof import('./protocol.js');

/**
 * One holder of shared Paillier keys, or their dealer. Each step is stored before its message is
 * returned, and can be repeated after a restart with the same result.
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

  /** The dealer's only step: makes a key, and gives its signed shares, for every trustee. */
  async deal(setup: PaillierSetup, options: DealOptions = {}): Promise<Uint8Array> {
    checkOptions(options, ['security', 'bits', 's', ...CALL_OPTIONS]);
    return this.run(options, async (activity) => {
      const { makeDeal, readDeal, readParties, readShape } = await import('./protocol.js');
      const parties = await readParties(setup);
      const { dealer } = parties;
      if (!sameBytes((dealer.members[0] as Member).identity, this.identity))
        throw new BlindsumError(
          'KEY_MISMATCH',
          "This is not the setup's dealer. Check its store, and the setup.",
        );
      const shape = readShape(parties, options);
      const kept = await this.dealOnce(dealer, () =>
        makeDeal(parties, this.secret(), shape, activity),
      );
      const { n, s } = (await readDeal(parties, kept, activity)).publicKey.components();
      const bits = n.toString(2).length;
      if (bits === shape.size.bits && s === shape.s) return kept;
      const reason = `The dealer has dealt a key of ${bits} bits with s = ${s} for this setup, and deals only once. Use a new context.`;
      throw new BlindsumError('WRONG_STATE', reason);
    });
  }

  /** A trustee's first step: checks the deal and its own share, and signs that it saw this deal. */
  confirm(setup: PaillierSetup, deal: Uint8Array, options: CallOptions = {}): Promise<Uint8Array> {
    return this.#step(setup, options, async ({ checkOwnShare, readDeal }, parties, activity) => {
      const checked = await readDeal(parties, deal, activity);
      await checkOwnShare(parties.committee, checked, this.secret(), activity);
      return this.confirmOnce(parties.committee, checked.transcript, activity);
    });
  }

  /** Last step: checks that everyone confirmed the same deal, and stores the key. */
  finish(
    setup: PaillierSetup,
    deal: Uint8Array,
    confirmations: Iterable<Uint8Array>,
    options: CallOptions = {},
  ): Promise<PaillierThresholdKey> {
    return this.#step(setup, options, async ({ readCeremony }, parties, activity) => {
      const ceremony = await readCeremony(parties, { deal, confirmations }, activity);
      await this.keep('key', parties.dealer, ceremony.bytes);
      return new PaillierThresholdKey(ceremony);
    });
  }

  /** The key that `finish` stored for this setup, if it got that far. */
  storedKey(
    setup: PaillierSetup,
    options: CallOptions = {},
  ): Promise<PaillierThresholdKey | undefined> {
    return this.#step(
      setup,
      options,
      async ({ ceremonyFromBytes }, { dealer, insecure }, activity) => {
        const bytes = await this.recalled('key', dealer);
        return (
          bytes && new PaillierThresholdKey(await ceremonyFromBytes(bytes, insecure, activity))
        );
      },
    );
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
    return this.run(options, async (activity) => {
      const { makeShare } = await import('./protocol.js');
      const request = await readRequest(
        ceremony.committee,
        ceremony.deal,
        ciphertexts,
        options.context,
      );
      return makeShare(ceremony, this.secret(), request, activity);
    });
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
      parties.committee.memberWith(this.secret());
      return body(protocol, parties, activity);
    });
  }
}
