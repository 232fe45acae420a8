// A key as SubjectPublicKeyInfo or PKCS#8 (docs/formats/keys.md). DER has one spelling, so either
// is a prefix that follows from the key, and then the key. That takes no parser, and leaves no copy
// of a secret in one.

/** The OID of the UUID 266336b7-09c8-428b-830a-7a79dc2d8c42. A scheme's number is the arc below it. */
export const KEY_ARC = '2.25.51025810980721552908188681525573553218';
// biome-ignore format: the same in DER
const ARC_BYTES = [
  0x69, 0xcc, 0xe3, 0x9b, 0xad, 0xe1, 0x9c, 0xc2, 0x8a, 0x97,
  0x83, 0x85, 0x9e, 0xcf, 0x9d, 0xe1, 0xb6, 0x98, 0x42,
];
const [INTEGER, BIT_STRING, OCTET_STRING, OID, SEQUENCE] = [2, 3, 4, 6, 0x30];
const MAX_PREFIX_BYTES = 40;

/** The start of an element, whose content is `start` and `more` bytes after that. */
function element(tag: number, start: number[], more = 0): number[] {
  const length = start.length + more;
  const long = [length >> 16, (length >> 8) & 255, length & 255].slice(Math.clz32(length) / 8 - 1);
  return [tag, ...(length < 128 ? [length] : [128 + long.length, ...long]), ...start];
}

/** What stands before a key's `toBytes()`. Its header gives the kind and the scheme. */
export function derPrefix(key: Uint8Array): number[] {
  const [, , , kind, scheme = 0] = key;
  const arc = scheme < 128 ? [scheme] : [0x81, scheme - 128];
  const algorithm = element(SEQUENCE, element(OID, [...ARC_BYTES, ...arc]));
  const fields =
    kind === 1
      ? [...algorithm, ...element(BIT_STRING, [0], key.length)]
      : [...element(INTEGER, [0]), ...algorithm, ...element(OCTET_STRING, [], key.length)];
  return element(SEQUENCE, fields, key.length);
}

/** A view of the key in its DER, unless that is encrypted, foreign or damaged. */
export function keyInDer(der: Uint8Array): Uint8Array | undefined {
  for (let at = 0; at <= MAX_PREFIX_BYTES; at++) {
    const prefix = derPrefix(der.subarray(at));
    if (prefix.length === at && prefix.every((byte, i) => der[i] === byte)) return der.subarray(at);
  }
  return undefined;
}

/** Text may start with "0" too, but no short tag or long length follows it. */
export function looksLikeDer(bytes: Uint8Array): boolean {
  const hasTag = bytes.subarray(1, 16).some((byte) => byte <= OID);
  const isLong = (bytes[1] ?? 0) >> 3 === 0x10; // 0x80 to 0x87, which start no UTF-8 character
  return bytes[0] === SEQUENCE && (hasTag || isLong);
}
