// Says what some DER is, when it is not a key of ours.
import { type AsnType, BitString, Integer, OctetString } from 'asn1js';
import { KEY_ARC } from '../core/key-info.js';
import { CERTIFICATE_ADVICE, FOREIGN_KEY_ADVICE } from '../core/pem-text.js';
import { BlindsumError } from '../runtime/errors.js';
import { algorithmOf, damaged, fieldsOf } from './der.js';

const FOREIGN: Record<string, string> = {
  '1.2.840.113549.1.1.1': 'RSA',
  '1.2.840.113549.1.1.10': 'RSA-PSS',
  '1.2.840.10040.4.1': 'DSA',
  '1.2.840.10045.2.1': 'EC',
  '1.3.101.110': 'X25519',
  '1.3.101.112': 'Ed25519',
};

/** The algorithm of PKCS#8 or SubjectPublicKeyInfo. Older RSA and EC keys name none, and go by shape. */
function algorithmName([first, second, third]: AsnType[]): string | undefined {
  if (first instanceof Integer && second instanceof Integer) return 'RSA or DSA';
  if (first instanceof Integer && second instanceof OctetString) return 'EC';
  if (first instanceof Integer && third instanceof OctetString) return algorithmOf(second).oid;
  return second instanceof BitString ? algorithmOf(first).oid : undefined;
}

/** The structure of an EC key, by the name that node:crypto has for it. Any other has none. */
export function ecStructureOf(root: AsnType): 'sec1' | 'pkcs8' | 'spki' | undefined {
  const fields = fieldsOf(root);
  const name = algorithmName(fields) ?? '';
  if (name === 'EC') return 'sec1';
  if (FOREIGN[name] !== 'EC') return undefined;
  return fields[0] instanceof Integer ? 'pkcs8' : 'spki';
}

export const isSomeKey = (root: AsnType): boolean => algorithmName(fieldsOf(root)) !== undefined;

export function diagnose(root: AsnType): BlindsumError {
  const fields = fieldsOf(root);
  if (algorithmOf(fields[1]).oid && fields[2] instanceof BitString)
    return new BlindsumError('INVALID_KEY', 'This is a certificate.', CERTIFICATE_ADVICE);
  const name = algorithmName(fields);
  if (name === undefined) return damaged('is DER, but neither SubjectPublicKeyInfo nor PKCS#8');
  if (name.startsWith(`${KEY_ARC}.`)) return damaged('does not match the DER around it');
  return new BlindsumError(
    'INVALID_KEY',
    `This is a key for ${FOREIGN[name] ?? name}, which is not a scheme of blindsum.`,
    FOREIGN_KEY_ADVICE,
  );
}
