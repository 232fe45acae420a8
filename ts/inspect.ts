import { COMPACT, type GroupName, groupNumbered } from './core/groups.js';
import { HEADER_BYTES, hasMagic, type Kind, readHeader, versionOf } from './core/header.js';
import { unwrapKey } from './core/key-source.js';
import { toHex } from './core/text.js';
import { readTableHeader } from './dlog/format.js';
import type { Method } from './dlog/layout.js';
import { isBytes } from './runtime/arguments.js';
import { schemeNumbered, signatureSchemeNumbered } from './schemes/list.js';
import { MESSAGE_TYPES, type MessageType } from './threshold/message-types.js';

/** What the header of an object says. It holds nothing secret. */
export interface Description {
  /** Such as `'public key'` or `'ciphertext'`. */
  kind: Kind;
  /** The version of the object's format. */
  version: number;
  /** The group of a table, or of a scheme on a named group. */
  group?: GroupName;
  /** The object's length. A table has the length that its header promises. */
  byteLength: number;
  /** The scheme's name. Tables, credentials and trustees' own keys have none. */
  scheme?: string;
  /**
   * The fingerprint of the public key, or of the public half of a credential or a trustee's keys.
   * For a ballot, an audit or a closing message it is the start of the election's id, for an auction
   * or a bid of the auction's, for a report or a total of the survey's, and for a trustee message of its setup's.
   */
  fingerprint?: string;
  /** Whether a key is modular, if its header says. An imported key always tells. */
  modular?: boolean;
  /** Whether a ciphertext is in the compact form. */
  compressed?: boolean;
  /** How a table searches. */
  method?: Method;
  /** A table finds every m with |m| < 2^bits. */
  bits?: number;
  /** How many entries a table stores. */
  entries?: number;
  /** The number of a piece of a kangaroo table, such as the files of its parts hold. */
  piece?: number;
  /** The type of a trustee message. */
  message?: MessageType | 'unknown';
  /** The number of the trustee whose name is on a trustee message. */
  trustee?: number;
  /** The number of ballots in a closing message. */
  ballots?: number;
}

/** The kinds of key that sign, and encrypt no numbers. */
const SCHEMELESS: readonly Kind[] = [
  'public credential',
  'secret credential',
  'trustee identity',
  'trustee secret',
];

/** What the first bytes after the header say. */
function detailsOf(kind: Kind, body: Uint8Array): Partial<Description> {
  if (kind === 'ciphertext') return { compressed: body[0] === COMPACT };
  if (body.length < 4) return {};
  const view = new DataView(body.buffer, body.byteOffset);
  if (kind === 'trustee message')
    return { message: MESSAGE_TYPES[view.getUint8(0) - 1] ?? 'unknown', trustee: view.getUint8(1) };
  return kind === 'closing message' ? { ballots: view.getUint32(0) } : {};
}

function describe(bytes: Uint8Array): Description {
  const header = readHeader(bytes);
  const { kind, scheme, group, fingerprint, modular } = header;
  const common = {
    kind,
    version: versionOf(header),
    ...(group !== 0 && { group: groupNumbered(group).name }),
  };
  if (kind === 'table') {
    const { plan, piece } = readTableHeader(bytes);
    const { method, bits, entries, byteLength } = plan;
    return { ...common, byteLength, method, bits, entries, ...(piece !== undefined && { piece }) };
  }
  return {
    ...common,
    byteLength: bytes.length,
    ...(!SCHEMELESS.includes(kind) && {
      scheme: signatureSchemeNumbered(scheme) ?? schemeNumbered(scheme).name,
    }),
    fingerprint: toHex(fingerprint),
    ...(modular !== undefined && { modular }),
    ...detailsOf(kind, bytes.subarray(HEADER_BYTES)),
  };
}

/**
 * Says what some bytes, or their text, claim to be. It reads the header alone, so the first 64 bytes
 * of a table are enough; importers and `validate` check the rest.
 */
export function inspect(source: Uint8Array | string): Description {
  if (isBytes(source) && hasMagic(source)) return describe(source);
  const bytes = unwrapKey(source, 'INVALID_ARGUMENT', 'The data');
  try {
    return describe(bytes);
  } finally {
    bytes.fill(0);
  }
}
