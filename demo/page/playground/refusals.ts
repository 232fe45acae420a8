// The library's refusals name its options. The page's name its own controls.
import type { AnyPublicKey } from 'blindsum';
import { codeOf } from '../shared/failure.js';

/** In order: the advice to drop a need comes before the need's bare name. */
const WORDING: [option: RegExp, control: string][] = [
  [/leave (range out of|out) proofs/gi, 'untick “Range proofs”'],
  [/set threshold to dealer|leave out threshold/gi, 'untick “Trustees share the key”'],
  [/leave out constantTime/gi, 'untick “Constant-time decryption”'],
  [/leave out interop/gi, 'untick “python-paillier”'],
  [/(?<=lower )security to (\d+)/gi, '“Least security” to $1-bit'],
  [/\bsecurity (\d+)/g, '$1-bit security'],
  [/proofs \(range\)/g, 'range proofs'],
  [/\bthreshold\b/g, 'trustees'],
  [/\bconstantTime\b/g, 'constant-time decryption'],
  [/\binterop\b/g, 'python-paillier'],
  [/operation inner-product/g, 'a sum of products'],
  [/operation multiply/g, 'a product'],
  [/operation xor/g, 'XOR'],
  [/\bvalueBits\b/g, '“Bits in a value”'],
  [/\badditions\b/g, '“Additions in a total”'],
  [/\. untick/g, '. Untick'],
];

/** A refusal by `recommend`, in the words of the form. */
export const inWordsOfForm = (message: string): string =>
  WORDING.reduce((text, [option, control]) => text.replace(option, control), message);

/** A number in full, or by its length if it is too long to read. */
export function readable(value: bigint): string {
  const digits = String(value < 0n ? -value : value).length;
  if (digits <= 24) return value.toLocaleString('en');
  return `a ${value < 0n ? 'negative ' : ''}number of ${digits} digits`;
}

export function checkFit(values: bigint[], { plaintextRange: { min, max } }: AnyPublicKey): void {
  const misfit = values.find((value) => value < min || value > max);
  if (misfit !== undefined)
    throw new Error(
      `This key cannot hold ${readable(misfit)}. It takes values from ${readable(min)} to ${readable(max)}.`,
    );
}

/** Runs `work`, and gives `sentence` in place of a refusal with this code. */
export async function orSay<T>(code: string, sentence: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw codeOf(error) === code ? new Error(sentence) : error;
  }
}
