// The trustees of one key, and the signed messages that they exchange through any relay.

import { joined, sameBytes, startsWith } from '../core/bytes.js';
import type { Field } from '../core/framing.js';
import { FINGERPRINT_BYTES, HEADER_BYTES, readHeader, writeHeader } from '../core/header.js';
import { type KeySource, unwrapKey } from '../core/key-source.js';
import { toHex } from '../core/text.js';
import type { Algebra } from '../group/algebra.js';
import type { KeySet } from '../group/key-set.js';
import { type Context, readContext } from '../proofs/context.js';
import { areSigned, sign, signatureBytes } from '../proofs/sigma/schnorr.js';
import type { Activity } from '../runtime/activity.js';
import { asBytes, asCount, asList, checkOptions } from '../runtime/arguments.js';
import { BlindsumError, mapItems } from '../runtime/errors.js';
import { TrusteeError } from './errors.js';
import { IDENTITY, signingPair } from './identity.js';
import { MESSAGE_TYPES, type MessageType } from './message-types.js';

/** What all parties agree on before a key is made. */
export interface Setup {
  /** How many trustees it takes to decrypt. */
  threshold: number;
  /** Each one's `identity`, as bytes or text. A trustee's number is its place here, from 1. */
  trustees: readonly KeySource[];
  /** What the key is for. */
  context: Context;
}

/** A setup as a key reports it. */
export interface KeySetup extends Setup {
  trustees: Uint8Array[];
  context: Uint8Array;
}

export interface Member {
  number: number;
  identity: Uint8Array;
  signingPoint: Uint8Array;
  receivingPoint: Uint8Array;
}

/** A message whose signature holds. */
export interface Message {
  sender: Member;
  body: Uint8Array;
  /** All of it, as a copy. */
  bytes: Uint8Array;
}

export const MAX_TRUSTEES = 100;
const MAX_MESSAGE_BYTES = 2 ** 26;
const BODY_AT = HEADER_BYTES + 2;

/** The number of the trustee whose name is on a message. */
export function senderOf(message: Uint8Array): number {
  return message[HEADER_BYTES + 1] ?? 0;
}

/** `messages` are signed, and in their senders' order. */
function checkDistinct(messages: Message[], type: MessageType): void {
  const repeats = messages.flatMap((message, at) => {
    const earlier = messages[at - 1];
    return earlier?.sender === message.sender
      ? [{ number: message.sender.number, differs: !sameBytes(earlier.bytes, message.bytes) }]
      : [];
  });
  // The transcript covers a deal's signature too, and an honest trustee releases only one.
  const cheat = repeats.find(({ differs }) => differs && type === 'deal');
  if (cheat)
    throw new TrusteeError(cheat.number, ' signed two different deals. Start again without it.', {
      cheated: true,
    });
  if (repeats[0])
    throw new TrusteeError(
      repeats[0].number,
      `'s ${type} is there twice. Give one from each trustee.`,
      { cheated: false },
    );
}

export class Committee {
  readonly algebra: Algebra;
  readonly threshold: number;
  readonly members: readonly Member[];
  readonly context: Uint8Array;
  /** Which of the keys from this setup it makes, counted from 1. */
  readonly ceremony: number;
  /** The hash of all the above and of the scheme, which every signature covers. */
  readonly id: Uint8Array;
  readonly #scheme: number;
  readonly #firstId: Uint8Array;
  readonly #header: Uint8Array;

  private constructor(
    algebra: Algebra,
    scheme: number,
    threshold: number,
    members: readonly Member[],
    context: Uint8Array,
    ceremony = 1,
  ) {
    this.algebra = algebra;
    this.threshold = threshold;
    this.members = members;
    this.context = context;
    this.ceremony = ceremony;
    this.#scheme = scheme;
    const fields: Field[] = [
      scheme,
      threshold,
      context,
      ...members.map(({ identity }) => identity),
    ];
    this.#firstId = algebra.hashList('committee', fields);
    this.id = this.idIn(ceremony);
    const fingerprint = this.id.subarray(0, FINGERPRINT_BYTES);
    this.#header = writeHeader({
      kind: 'trustee message',
      scheme,
      group: algebra.group.id,
      fingerprint,
    });
  }

  /** Checks a caller's setup. `scheme` is the number of the shared key's scheme. */
  static async of(setup: Setup, scheme: number): Promise<Committee> {
    checkOptions(setup, ['threshold', 'trustees', 'context']);
    const sources = asList(setup.trustees, 'trustees');
    asCount(sources.length, 'The number of trustees', 1, MAX_TRUSTEES);
    const threshold = asCount(setup.threshold, 'threshold', 1, Number.MAX_SAFE_INTEGER);
    if (threshold > sources.length) {
      const reason = `A threshold of ${threshold} needs that many trustees, but there are ${sources.length}.`;
      throw new BlindsumError('INVALID_ARGUMENT', reason);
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
        if (seen.has(toHex(point))) {
          const problem = "This trustee's key is already on the list.";
          throw new BlindsumError('INVALID_ARGUMENT', problem, 'List each trustee once.');
        }
        seen.add(toHex(point));
      }
      return {
        number: seen.size / 2,
        identity,
        signingPoint: points[0],
        receivingPoint: points[1],
      };
    });
    return new Committee(algebra, scheme, threshold, members, context);
  }

  /** The `id` that these trustees have in a ceremony of this setup. */
  idIn(ceremony: number): Uint8Array {
    return ceremony === 1 ? this.#firstId : this.algebra.hash('ceremony', this.#firstId, ceremony);
  }

  inCeremony(ceremony: number): Committee {
    const { algebra, threshold, members, context } = this;
    return new Committee(algebra, this.#scheme, threshold, members, context, ceremony);
  }

  /** A copy, for callers. */
  get setup(): KeySetup {
    const trustees = this.members.map(({ identity }) => identity.slice());
    return { threshold: this.threshold, trustees, context: this.context.slice() };
  }

  /** The member whose keys these are. */
  memberWith(keys: KeySet): Member {
    const identity = IDENTITY.writePublic(keys);
    const member = this.members.find((one) => sameBytes(one.identity, identity));
    if (member) return member;
    const problem = 'This trustee is not among those listed.';
    throw new BlindsumError('KEY_MISMATCH', problem, 'Check its store, and the list.');
  }

  #digest(unsigned: Uint8Array): Uint8Array {
    return this.algebra.hash('trustee-message', this.id, unsigned);
  }

  async write(
    keys: KeySet,
    type: MessageType,
    body: Uint8Array,
    activity: Activity,
  ): Promise<Uint8Array> {
    const unsigned = joined([
      this.#header,
      [MESSAGE_TYPES.indexOf(type) + 1, this.memberWith(keys).number],
      body,
    ]);
    return joined([
      unsigned,
      await sign(this.algebra, signingPair(keys), this.#digest(unsigned), activity),
    ]);
  }

  #open(source: Uint8Array, type: MessageType): Message {
    asCount(
      asBytes(source, `A ${type}`, 'INVALID_MESSAGE').length,
      `The length of a ${type}`,
      0,
      MAX_MESSAGE_BYTES,
    );
    readHeader(source, 'trustee message');
    const sender = this.members[senderOf(source) - 1];
    const bodyEnd = source.length - signatureBytes(this.algebra);
    if (!sender || bodyEnd < BODY_AT) {
      const problem = `The ${type} is cut or damaged, or from another group of trustees.`;
      throw new BlindsumError('INVALID_MESSAGE', problem, 'Get it again.');
    }
    if (!startsWith(source, this.#header))
      throw new TrusteeError(
        sender.number,
        `'s ${type} is for another key or setup. Get the one for this.`,
        { cheated: false },
      );
    const given = MESSAGE_TYPES[(source[HEADER_BYTES] ?? 0) - 1] ?? 'message of no known type';
    if (given !== type)
      throw new TrusteeError(sender.number, `'s message is a ${given}, where a ${type} belongs.`, {
        cheated: false,
      });
    const bytes = new Uint8Array(source);
    return { sender, body: bytes.subarray(BODY_AT, bodyEnd), bytes };
  }

  /** Messages of one type from distinct members, in the members' order, with signatures checked. */
  async read(
    sources: Iterable<Uint8Array>,
    type: MessageType,
    activity: Activity,
  ): Promise<Message[]> {
    const list = asList(sources, `The list of each ${type}`);
    asCount(list.length, 'The number of messages', 0, 2 * MAX_TRUSTEES);
    const messages = list.map((source) => this.#open(source, type));
    messages.sort((a, b) => a.sender.number - b.sender.number);
    const signed = await areSigned(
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
      const fault = `'s ${type} does not match its signature. It was changed on the way: get it again.`;
      throw new TrusteeError(altered.sender.number, fault, { cheated: false });
    }
    checkDistinct(messages, type);
    return messages;
  }

  /** Like `read`, where it takes a message from every member. */
  async readFromAll(
    sources: Iterable<Uint8Array>,
    type: MessageType,
    activity: Activity,
  ): Promise<Message[]> {
    const messages = await this.read(sources, type, activity);
    const absent = this.members.find((member, at) => messages[at]?.sender !== member);
    if (!absent) return messages;
    throw new TrusteeError(
      absent.number,
      `'s ${type} is missing. It takes one from every trustee.`,
      { cheated: false, code: 'WRONG_STATE' },
    );
  }

  /** Like `read`, where it takes as many as the threshold, or some other number. */
  async readQuorum(
    sources: Iterable<Uint8Array>,
    type: MessageType,
    activity: Activity,
    needed = this.threshold,
  ): Promise<Message[]> {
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
