import type { CheckedTerms } from './application.js';

/**
 * What a sender must be told before they send, as sentences: above all, who could open the entry.
 * `keyId` is the id of the key, once there is one.
 */
export function disclosuresOf(
  { json, application, disclosures }: CheckedTerms,
  keyId?: string,
): string[] {
  const { threshold, trusteeNames, board, roll } = json;
  const { entry } = application.words;
  const all = (type: 'conjunction' | 'disjunction'): string =>
    new Intl.ListFormat('en-GB', { type }).format(trusteeNames);
  const openers =
    threshold === 1
      ? `${all('disjunction')} could open your ${entry}, acting alone.`
      : `${threshold === trusteeNames.length ? '' : `Any ${threshold} of `}${all('conjunction')} could open your ${entry} if they acted together. Fewer cannot.`;
  return [
    openers,
    // The organiser and the server could show a key of their own under the trustees' names.
    `That holds only if the trustees themselves tell you this fingerprint: ${keyId?.replace(/.{8}\B/g, '$& ') ?? 'it appears once they have made the key'}.`,
    ...disclosures,
    roll
      ? `The record shows who sent a ${entry}, but not what is in it.`
      : `Anyone may send a ${entry}, under as many credentials as they like.`,
    ...(board ? [] : [`Receipts are not signed, so you could not prove that a ${entry} was lost.`]),
  ];
}
