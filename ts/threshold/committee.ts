// The trustees of one key, and the signed messages that they exchange through any relay.
import { concatenateAll, sameBytes, startsWith } from '../core/bytes.js';
import { FINGERPRINT_BYTES, HEADER_BYTES, readHeader, writeHeader } from '../core/header.js';
import { type KeySource, unwrapKey } from '../core/key-source.js';
import { toHex } from '../core/text.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { type Context, readContext } from '../proofs/context.js';
import type { KeySet } from '../proofs/key-set.js';
import { sign, signatureBytes, verifySignatures } from '../proofs/sigma/schnorr.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity } from '../runtime/activity.js';
import { asBytes, asCount, asList, type Bytes, checkOptions } from '../runtime/arguments.js';
import { BlindsumError, invalid, mapItems, phrase } from '../runtime/errors.js';
import { TrusteeError } from './errors.js';
import { IDENTITY, signingPair } from './identity.js';
import { MESSAGE_TYPES, type MessageType } from './message-types.js';

/** The terms that all parties agree on before a key is made. */
export interface Setup {
  /** How many trustees it takes to decrypt. */
  threshold: number;
  /** Each trustee's `identity`, as bytes or text. A trustee's number is its place here, from 1. */
  trustees: readonly KeySource[];
  /** What the key is for. */
  context: Context;
}

/** A setup as a key reports it. */
export interface KeySetup extends Setup {
  trustees: Uint8Array[];
  context: Uint8Array;
}

/** One party of a committee, with the two public keys of its identity. */
export interface Member {
  number: number;
  identity: Uint8Array;
  signingPoint: Uint8Array;
  receivingPoint: Uint8Array;
}

/** A message whose signature holds. */
export interface SignedMessage {
  sender: Member;
  body: Uint8Array;
  /** A copy of the whole message. */
  bytes: Uint8Array;
}

export const MAX_TRUSTEES = 100;
const MAX_MESSAGE_BYTES = 2 ** 26;
const BODY_AT = HEADER_BYTES + 2;

/** The number of the trustee whose name is on a message. */
export function senderOf(message: Uint8Array): number {
  return message[HEADER_BYTES + 1] ?? 0;
}

/** The type that a message claims to be of. */
export function typeOf(message: Uint8Array): MessageType | undefined {
  return MESSAGE_TYPES[(message[HEADER_BYTES] ?? 0) - 1];
}

/** Refuses two messages from one sender. `messages` are in their senders' order. */
function checkDistinct(messages: SignedMessage[], type: MessageType): void {
  const repeats = messages.flatMap((message, at) => {
    const earlier = messages[at - 1];
    return earlier?.sender === message.sender
      ? [{ number: message.sender.number, differs: !sameBytes(earlier.bytes, message.bytes) }]
      : [];
  });
  // The transcript covers a deal's signature too, and an honest trustee releases only one.
  const cheat = repeats.find(({ differs }) => differs && type === 'deal');
  if (cheat) {
    const hint = 'Start again without it.';
    throw new TrusteeError(cheat.number, ' signed two different deals.', { cheated: true, hint });
  }
  if (!repeats[0]) return;
  const hint = 'Give one from each trustee.';
  throw new TrusteeError(repeats[0].number, `'s ${type} is there twice.`, { cheated: false, hint });
}

/** What fixes a committee, in every ceremony of its setup. */
interface CommitteeFields {
  algebra: PrimeOrderGroup;
  /** The number of the shared key's scheme. */
  scheme: number;
  threshold: number;
  members: readonly Member[];
  context: Uint8Array;
  /** Whether the one member is a key's dealer, and so is not called a trustee in errors. */
  isDealer?: boolean;
}

/** The checked trustees of one ceremony. It signs their messages, and verifies them. */
export class Committee {
  /** The group of the members' identities, in which they sign and shares are sealed. */
  readonly algebra: PrimeOrderGroup;
  readonly threshold: number;
  readonly members: readonly Member[];
  readonly context: Uint8Array;
  /** Which of the setup's keys this committee makes, counted from 1. */
  readonly ceremony: number;
  /** The hash of the scheme, the setup and the ceremony's number, which every signature covers. */
  readonly id: Uint8Array;
  readonly #fields: CommitteeFields;
  readonly #firstId: Uint8Array;
  readonly #header: Uint8Array;

  private constructor(fields: CommitteeFields, ceremony = 1) {
    const { algebra, scheme, threshold, members, context } = fields;
    this.algebra = algebra;
    this.threshold = threshold;
    this.members = members;
    this.context = context;
    this.ceremony = ceremony;
    this.#fields = fields;
    const identities = members.map(({ identity }) => identity);
    const setup = [scheme, threshold, context, ...identities];
    this.#firstId = Transcript.hash(algebra, 'committee', setup);
    this.id = this.idIn(ceremony);
    const fingerprint = this.id.subarray(0, FINGERPRINT_BYTES);
    const group = algebra.group.id;
    this.#header = writeHeader({ kind: 'trustee message', scheme, group, fingerprint });
  }

  /** Checks a caller's setup. `scheme` is the number of the shared key's scheme. */
  static async of(setup: Setup, scheme: number): Promise<Committee> {
    checkOptions(setup, ['threshold', 'trustees', 'context']);
    const sources = asList(setup.trustees, 'trustees');
    asCount(sources.length, 'The number of trustees', 1, MAX_TRUSTEES);
    const threshold = asCount(setup.threshold, 'threshold', 1, Number.MAX_SAFE_INTEGER);
    if (threshold > sources.length) {
      const problem = phrase`A ${['threshold']} of ${threshold} needs that many trustees, but there are ${sources.length}.`;
      throw invalid(problem);
    }
    const context = readContext(setup.context);
    const identities = mapItems(sources, (source) =>
      unwrapKey(source, 'INVALID_KEY', "A trustee's identity"),
    );
    const algebra = await IDENTITY.algebraOfPublic(identities[0] as Uint8Array);
    const seen = new Set<string>();
    const members = mapItems(identities, (identity): Member => {
      const points = IDENTITY.readPublic(algebra, identity) as [Uint8Array, Uint8Array];
      for (const point of points) {
        if (!algebra.isKey(point)) {
          const problem = 'The trustee identity is not a valid one.';
          throw new BlindsumError('INVALID_KEY', problem, 'Check where it came from.');
        }
        if (seen.has(toHex(point)))
          throw invalid("This trustee's key is already on the list.", 'List each trustee once.');
        seen.add(toHex(point));
      }
      const [signingPoint, receivingPoint] = points;
      return { number: seen.size / 2, identity, signingPoint, receivingPoint };
    });
    return new Committee({ algebra, scheme, threshold, members, context });
  }

  /** The key's dealer as a committee of one, whose deal is signed and read like any message. */
  async dealer(identity: KeySource): Promise<Committee> {
    const setup = { threshold: 1, trustees: [identity], context: this.id };
    const alone = await Committee.of(setup, this.#fields.scheme).catch((error) => {
      if (!(error instanceof BlindsumError)) throw error;
      const path = ['dealer'];
      throw error.with({ place: phrase`The setup's ${path}`, path, index: undefined });
    });
    return new Committee({ ...alone.#fields, isDealer: true });
  }

  /** The `id` that these trustees have in a ceremony of this setup. */
  idIn(ceremony: number): Uint8Array {
    if (ceremony === 1) return this.#firstId;
    return Transcript.hash(this.algebra, 'ceremony', [this.#firstId, ceremony]);
  }

  inCeremony(ceremony: number): Committee {
    return new Committee(this.#fields, ceremony);
  }

  /** A copy of the setup, for callers. */
  get setup(): KeySetup {
    const trustees = this.members.map(({ identity }) => identity.slice());
    return { threshold: this.threshold, trustees, context: this.context.slice() };
  }

  find(identity: Uint8Array): Member | undefined {
    return this.members.find((one) => sameBytes(one.identity, identity));
  }

  /** The member whose keys these are. It throws if there is none. */
  memberWith(keys: KeySet): Member {
    const member = this.find(IDENTITY.writePublic(keys));
    if (member) return member;
    const [problem, hint] = this.#fields.isDealer
      ? ["This is not the setup's dealer.", 'Check its store, and the setup.']
      : ['This trustee is not among those listed.', 'Check its store, and the list.'];
    throw new BlindsumError('KEY_MISMATCH', problem, hint);
  }

  /** A fault in a message under a member's name, which a relay may have caused. */
  #misdelivered({ number }: Member, fault: string, hint?: string): BlindsumError {
    return this.#fields.isDealer
      ? new BlindsumError('INVALID_MESSAGE', `The dealer's ${fault}`, { hint })
      : new TrusteeError(number, `'s ${fault}`, { cheated: false, ...(hint && { hint }) });
  }

  #digest(unsigned: Uint8Array): Bytes {
    return Transcript.hash(this.algebra, 'trustee-message', [this.id, unsigned]);
  }

  /** Signs a message: the header, the type, the sender's number, the body and the signature. */
  async write(
    keys: KeySet,
    type: MessageType,
    body: Uint8Array,
    activity: Activity,
  ): Promise<Bytes> {
    const typeAndSender = [MESSAGE_TYPES.indexOf(type) + 1, this.memberWith(keys).number];
    const unsigned = concatenateAll([this.#header, typeAndSender, body]);
    const signature = await sign(this.algebra, signingPair(keys), this.#digest(unsigned), activity);
    return concatenateAll([unsigned, signature]);
  }

  #open(source: Uint8Array, type: MessageType): SignedMessage {
    const { length } = asBytes(source, `A ${type}`, 'INVALID_MESSAGE');
    asCount(length, `The length of a ${type}`, 0, MAX_MESSAGE_BYTES);
    readHeader(source, 'trustee message');
    const sender = this.members[senderOf(source) - 1];
    const bodyEnd = length - signatureBytes(this.algebra);
    if (!sender || bodyEnd < BODY_AT) {
      const problem = `The ${type} is cut or damaged, or from another group of trustees.`;
      throw new BlindsumError('INVALID_MESSAGE', problem, 'Get it again.');
    }
    if (!startsWith(source, this.#header)) {
      const hint = 'Get the one for this.';
      throw this.#misdelivered(sender, `${type} is for another key or setup.`, hint);
    }
    const given = typeOf(source) ?? 'message of no known type';
    if (given !== type)
      throw this.#misdelivered(sender, `message is a ${given}, where a ${type} belongs.`);
    const bytes = new Uint8Array(source);
    return { sender, body: bytes.subarray(BODY_AT, bodyEnd), bytes };
  }

  /** Messages of one type from distinct members, in the members' order, with signatures checked. */
  async read(
    sources: Iterable<Uint8Array>,
    type: MessageType,
    activity: Activity,
  ): Promise<SignedMessage[]> {
    const list = asList(sources, `The list of each ${type}`);
    asCount(list.length, 'The number of messages', 0, 2 * MAX_TRUSTEES);
    const messages = list.map((source) => this.#open(source, type));
    messages.sort((a, b) => a.sender.number - b.sender.number);
    const signed = await verifySignatures(
      this.algebra,
      messages.map(({ sender, body, bytes }) => ({
        digest: this.#digest(bytes.subarray(0, BODY_AT + body.length)),
        point: sender.signingPoint,
        signature: bytes.subarray(BODY_AT + body.length),
      })),
      activity,
    );
    const altered = messages.find((_, at) => !signed[at]);
    if (altered) {
      const hint = 'It was changed on the way: get it again.';
      throw this.#misdelivered(altered.sender, `${type} does not match its signature.`, hint);
    }
    checkDistinct(messages, type);
    return messages;
  }

  async readOne(source: Uint8Array, type: MessageType, activity: Activity): Promise<SignedMessage> {
    return (await this.read([source], type, activity))[0] as SignedMessage;
  }

  /** Reads messages as `read` does, and throws unless every member sent one. */
  async readFromAll(
    sources: Iterable<Uint8Array>,
    type: MessageType,
    activity: Activity,
  ): Promise<SignedMessage[]> {
    const messages = await this.read(sources, type, activity);
    const absent = this.members.find((member, at) => messages[at]?.sender !== member);
    if (!absent) return messages;
    throw new TrusteeError(absent.number, `'s ${type} is missing.`, {
      cheated: false,
      code: 'WRONG_STATE',
      hint: 'It takes one from every trustee.',
    });
  }

  /** Reads messages as `read` does, and throws unless `needed` members sent one. */
  async readQuorum(
    sources: Iterable<Uint8Array>,
    type: MessageType,
    activity: Activity,
    needed = this.threshold,
  ): Promise<SignedMessage[]> {
    const messages = await this.read(sources, type, activity);
    if (messages.length >= needed) return messages;
    const absent = this.members.filter(
      (member) => !messages.some(({ sender }) => sender === member),
    );
    const problem = `It takes ${needed} trustees, but ${messages.length} sent their ${type}.`;
    const hint = `Ask trustee ${absent.map(({ number }) => number).join(' or ')}.`;
    throw new BlindsumError('WRONG_STATE', problem, hint);
  }
}
