// One scheme, on the visitor's own values.
import type { Recommendation } from 'blindsum';
import { byId, counted, element, messageOf } from '../dom.js';
import { exclusively, offerLevels, textOf, wholeNumber } from './controls.js';
import { lab } from './lab.js';
import type { Setting, Trial } from './tasks.js';
import { duration, size } from './units.js';
import { isSlowToKey, settingOf, type Variant, variantsOf } from './variants.js';

const MAX_VALUES = 50;
const SHOWN_BYTES = 8;
const ADVISED = 'advised';
const RESULT_NAMES = { add: 'sum', xor: 'XOR', multiply: 'product' };

let advised: Setting | undefined;
let advisedLevel = '';

function offerVariants(): void {
  const options = variantsOf(textOf('scheme')).map(({ name }, place) =>
    element('option', { value: String(place) }, name || 'default'),
  );
  if (advised?.scheme === textOf('scheme'))
    options.unshift(element('option', { value: ADVISED }, 'recommended'));
  byId('variant').replaceChildren(...options);
  followVariant();
}

/** A recommendation has a level of its own. */
function followVariant(): void {
  const security = byId<HTMLSelectElement>('security');
  security.disabled = textOf('variant') === ADVISED;
  if (security.disabled) security.value = advisedLevel;
}

function readSetting(): Setting {
  if (advised && textOf('variant') === ADVISED) return advised;
  const variant = variantsOf(textOf('scheme'))[Number(textOf('variant'))] as Variant;
  return settingOf(variant, Number(textOf('security')));
}

function readValues(): bigint[] {
  const words = textOf('values')
    .split(/[,;]?\s+/)
    .filter(Boolean);
  if (words.length < 1 || words.length > MAX_VALUES)
    throw new Error(`Give from 1 to ${MAX_VALUES} numbers.`);
  return words.map((word) => wholeNumber(word, `“${word}”`));
}

/** The end of a ciphertext, since all begin with the same header. */
function sealedRow(label: string, ciphertext: Uint8Array): HTMLElement {
  const hex = Array.from(ciphertext.subarray(-SHOWN_BYTES), (byte) =>
    byte.toString(16).padStart(2, '0'),
  );
  const text = `…${hex.join('')} (${size(ciphertext.length)})`;
  return element('li', {}, element('span', {}, label), element('code', {}, text));
}

function outcomeOf(values: bigint[], trial: Trial): HTMLElement[] {
  const { ciphertexts, combined, decrypted, expected } = trial;
  const name = RESULT_NAMES[trial.operation];
  const rows = ciphertexts.map((ciphertext, i) => sealedRow(String(values[i]), ciphertext));
  const check =
    decrypted === expected
      ? `That is the ${name} in the clear too.`
      : `In the clear the ${name} is ${expected}. That is past this key's range, so it wrapped around.`;
  return [
    element('ul', { className: 'seen' }, ...rows, sealedRow(`their ${name}`, combined)),
    element('p', { className: 'verdict' }, 'Decrypted: ', element('strong', {}, `${decrypted}`)),
    element('p', { className: decrypted === expected ? 'quiet last' : 'trust' }, check),
  ];
}

async function attempt(signal: AbortSignal): Promise<void> {
  const status = byId('trial-status');
  byId('trial-problem').textContent = '';
  byId('outcome').replaceChildren();
  try {
    const [setting, values] = [readSetting(), readValues()];
    const onStep = (step: string): void => {
      const isLong = step === 'making a key' && isSlowToKey(setting.scheme);
      status.textContent = `Now ${step}${isLong ? ' from safe primes, which can take minutes' : ''}…`;
    };
    const trial = await lab.run('trial', { ...setting, values }, { signal, onStep });
    status.textContent = `Encrypted ${counted(values.length, 'value')} in ${duration(trial.encryptMs)} under key ${trial.fingerprint}, and decrypted in ${duration(trial.decryptMs)}.`;
    byId('outcome').replaceChildren(...outcomeOf(values, trial));
  } catch (error) {
    status.textContent = signal.aborted ? 'Cancelled.' : '';
    if (!signal.aborted) byId('trial-problem').textContent = messageOf(error);
  }
}

export function tryAdvice({ scheme, options, table }: Recommendation): void {
  advised = { scheme, options, table };
  advisedLevel = textOf('least-security');
  byId<HTMLSelectElement>('scheme').value = scheme;
  offerVariants();
  byId<HTMLFormElement>('trial').requestSubmit();
}

export function startTrial(schemes: string[]): void {
  byId('scheme').append(...schemes.map((name) => element('option', {}, name)));
  offerLevels('security');
  offerVariants();
  byId('scheme').onchange = offerVariants;
  byId('variant').onchange = followVariant;
  byId('trial').onsubmit = (event) => {
    event.preventDefault();
    exclusively('cancel', attempt);
  };
}
