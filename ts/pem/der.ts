// Strict, bounded reading of DER. Elements are views of the input, so wiping that wipes them.
import { type AsnType, fromBER, ObjectIdentifier, Sequence } from 'asn1js';
import { BlindsumError } from '../runtime/errors.js';

// The parser takes quadratic time over an object identifier, so size is what keeps it quick.
const MAX_DER_BYTES = 2 ** 17;
const LIMITS = { maxDepth: 12, maxNodes: 1000 };

export const damaged = (fault: string): BlindsumError =>
  new BlindsumError(
    'INVALID_KEY',
    `The key ${fault}.`,
    'Check that the file is whole and unchanged.',
  );

/** Parses DER, or gives `undefined` unless the bytes are exactly one element. */
export function tryParse(der: Uint8Array): AsnType | undefined {
  if (der.length > MAX_DER_BYTES) {
    const problem = 'The DER is far too large for a key.';
    throw new BlindsumError('INVALID_KEY', problem, 'Check the file.');
  }
  try {
    const { offset, result } = fromBER(der, { ...LIMITS, encodingRules: 'DER', copyInput: false });
    return offset === der.length ? result : undefined;
  } catch {
    return undefined; // the parser throws on some strings and dates
  }
}

export function parse(der: Uint8Array): AsnType {
  const root = tryParse(der);
  if (root) return root;
  throw damaged('is broken DER: cut short, followed by other bytes, nested too deep or misspelt');
}

/** The fields of a sequence. Any other element has none. */
export const fieldsOf = (element: AsnType | undefined): AsnType[] =>
  element instanceof Sequence ? element.valueBlock.value : [];

/** The parts of an AlgorithmIdentifier. Any other element has no `oid`. */
export function algorithmOf(element: AsnType | undefined): {
  oid: string | undefined;
  parameters: AsnType | undefined;
} {
  const [id, parameters, extra] = fieldsOf(element);
  const isShort = id instanceof ObjectIdentifier && id.valueBlock.blockLength <= 32;
  return { oid: isShort && !extra ? id.getValue() : undefined, parameters };
}
