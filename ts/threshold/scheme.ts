// The descriptors of a threshold scheme. They hold its mathematics and nothing else: the protocol
// around them is in base-trustee.ts (the steps), ceremony.ts (the public checks), complaint.ts and
// decryption.ts.
import type { Bounds } from '../core/search.js';
import type { CheckedEvidence } from '../proofs/evidence.js';
import type { KeyPair } from '../proofs/key-set.js';
import type { Activity, CallOptions } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import type { KeySetup, Member, Setup, SignedMessage } from './committee.js';
import type { Plan } from './plan.js';
import type { OwnShares, SealedShares } from './sealing.js';

/** A dealer's message, after every check that needs no secret. */
export interface Deal extends SignedMessage, SealedShares {
  /** The key's security in bits, where the dealer chooses it. */
  security?: number;
}

/** The types that differ between schemes. */
export interface SchemeTypes {
  setup: Setup;
  plan: Plan;
  dealOptions: CallOptions;
  deal: Deal;
  /** The public key, and whatever verifies partial decryptions under it. */
  jointKey: { publicKey: { toBytes(): Bytes; toRaw(ciphertext: Uint8Array): Bytes } };
  /** One trustee's partial decryption of one ciphertext. */
  partial: unknown;
  /** What a quorum's partial decryptions of one ciphertext combine to. */
  opened: unknown;
}

/** The public record of one key's making: checked deals, which every trustee has confirmed. */
export type Ceremony<T extends SchemeTypes = SchemeTypes> = T['plan'] &
  T['jointKey'] & { deals: T['deal'][]; confirmations: SignedMessage[]; transcript: Uint8Array };

/** The fields of a threshold key's bytes that say who made it, and for what. */
export type StoredSetup = KeySetup & { dealer?: Uint8Array };

/** Gives a descriptor on first use, so that a page downloads only the schemes that it runs. */
export type Loader<Scheme> = () => Scheme | Promise<Scheme>;

/** What the protocol lends a dealer for one deal. */
export interface Dealing<Options = CallOptions> {
  dealer: Member;
  options: Options;
  /** The fresh pair (e, R = e·G) that seals the shares. The deal must hold R. */
  sealingKey: KeyPair;
  /** Encrypts one share to each trustee, in their order, and joins the results. */
  seal(shares: readonly Uint8Array[]): Promise<Bytes>;
}

/** A verifiable secret sharing (VSS) of one scheme's secret key. */
export interface SharingScheme<T extends SchemeTypes> {
  /** The encryption scheme's number in headers, and its name in errors. */
  id: number;
  name: string;
  /** Whether one dealer makes the key. If not, every trustee deals, as in Pedersen's DKG. */
  hasDealer: boolean;
  readSetup(setup: T['setup'], activity: Activity): Promise<T['plan']>;
  /** The setup that a threshold key's fields stand for, unless they are malformed. */
  storedSetup(fields: StoredSetup, insecure: boolean | undefined): T['setup'] | undefined;
  /** Draws a secret, shares it, and gives the body of the deal. */
  deal(plan: T['plan'], dealing: Dealing<T['dealOptions']>, activity: Activity): Promise<Bytes>;
  /** Throws unless a deal from the dealer's store is what these options ask for. */
  checkStoredDeal?(plan: T['plan'], deal: T['deal'], options: T['dealOptions']): void;
  /** Parses the deals and verifies their proofs. It throws at the first bad one. */
  readDeals(plan: T['plan'], messages: SignedMessage[], activity: Activity): Promise<T['deal'][]>;
  /** Whether a trustee's unsealed share fits the deal's commitments. */
  verifyShare(
    plan: T['plan'],
    deal: T['deal'],
    recipient: Member,
    share: Uint8Array,
    activity: Activity,
  ): Promise<boolean>;
  jointKey(plan: T['plan'], deals: T['deal'][], activity: Activity): Promise<T['jointKey']>;
}

/** Checked ciphertexts that the trustees of one key are asked to decrypt. */
export interface DecryptionRequest<T extends SchemeTypes> {
  scheme: DecryptionScheme<T>;
  ceremony: Ceremony<T>;
  /** The hash of the key's transcript, the context and the ciphertexts, which proofs are bound to. */
  hash: Uint8Array;
  /** The ciphertexts, as `toRaw` gives them. */
  raws: Uint8Array[];
}

/** Exactly as many trustees as the threshold, each with its Lagrange coefficient λ times Δ. */
type Quorum<Partial> = { coefficient: bigint; partials: Partial[] }[];

/** Verifiable partial decryption in one scheme. */
export interface DecryptionScheme<T extends SchemeTypes> {
  /** The ciphertexts that may be decrypted, in a scheme where a crafted one would leak a share. */
  verifyEvidence?(
    ceremony: Ceremony<T>,
    ciphertexts: Uint8Array[],
    evidence: CheckedEvidence,
    activity: Activity,
  ): Promise<Uint8Array[]>;
  /** A trustee's partial decryption of each ciphertext, and then one DLEQ proof for them all. */
  decryptPartially(
    request: DecryptionRequest<T>,
    own: OwnShares,
    activity: Activity,
  ): Promise<Bytes>;
  /** Gives each trustee's partial decryptions, or none if its proof fails. It may stop there. */
  verifyPartials(
    request: DecryptionRequest<T>,
    claims: { sender: Member; proved: Uint8Array }[],
    activity: Activity,
  ): Promise<(T['partial'][] | undefined)[]>;
  /** Interpolates in the exponent, and unmasks each ciphertext. */
  combine(
    request: DecryptionRequest<T>,
    quorum: Quorum<T['partial']>,
    activity: Activity,
    bounds: Bounds,
  ): Promise<T['opened'][]>;
}
