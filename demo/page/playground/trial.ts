// One scheme, on the visitor's own values.
import type { Recommendation } from 'blindsum';
import { byId, element } from '../shared/dom.js';
import { plainly } from '../shared/failure.js';
import { verdict } from '../shared/verdict.js';
import { counted } from '../shared/words.js';
import { exclusively, offerLevels, textOf } from './controls.js';
import { lab } from './lab.js';
import { wholeNumbers } from './numbers.js';
import type { Setting, Trial, Values } from './tasks.js';
import { duration, size } from './units.js';
import { isSlowToKey, settingOf, type Variant, variantsOf } from './variants.js';

const SHOWN_BYTES = 8;
const ADVISED = 'advised';

let advised: Setting | undefined;
let advisedLevel = '';

function offerVariants(): void {
  const options = variantsOf(textOf('scheme')).map(({ name }, place) =>
    element('option', { value: String(place) }, name || 'default'),
  );
  if (advised?.scheme === textOf('scheme'))
    options.unshift(element('option', { value: ADVISED }, 'advised'));
  byId('variant').replaceChildren(...options);
  byId('factors-field').hidden = textOf('scheme') !== 'bgn';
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

function readValues(): Values {
  const values = wholeNumbers(textOf('values'));
  const hasFactors = !byId('factors-field').hidden && textOf('factors').trim() !== '';
  const factors = hasFactors ? wholeNumbers(textOf('factors')) : [];
  if (hasFactors && factors.length !== values.length)
    throw new Error(
      `Give one factor for each number: that is ${counted(values.length, 'factor')}, not ${factors.length}.`,
    );
  return { values, factors };
}

/** The end of a ciphertext, since all begin with the same header. */
function sealedRow(label: string, ciphertext: Uint8Array): HTMLElement {
  const hex = Array.from(ciphertext.subarray(-SHOWN_BYTES), (byte) =>
    byte.toString(16).padStart(2, '0'),
  );
  const text = `…${hex.join('')} (${size(ciphertext.length)})`;
  return element('li', {}, element('span', {}, label), element('code', {}, text));
}

function outcomeOf({ values, factors }: Values, trial: Trial): HTMLElement[] {
  const { name, ciphertexts, combined, decrypted, expected } = trial;
  const labels = [...values.map(String), ...factors.map((factor) => `factor ${factor}`)];
  const rows = ciphertexts.map((ciphertext, at) => sealedRow(labels[at] as string, ciphertext));
  const check =
    decrypted === expected
      ? `That is the ${name} in the clear too.`
      : `In the clear the ${name} is ${expected}. That is past this key's range, so it wrapped around.`;
  return [
    verdict(decrypted === expected ? 'good' : 'warn', `Decrypted: ${decrypted}`, check),
    element('ul', { className: 'rows' }, ...rows, sealedRow(`their ${name}`, combined)),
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
    const trial = await lab.run('trial', { ...setting, ...values }, { signal, onStep });
    status.textContent = `Encrypted ${counted(trial.ciphertexts.length, 'value')} in ${duration(trial.encryptMs)} under key ${trial.fingerprint}, and decrypted in ${duration(trial.decryptMs)}.`;
    byId('outcome').replaceChildren(...outcomeOf(values, trial));
  } catch (error) {
    status.textContent = signal.aborted ? 'Cancelled.' : '';
    if (!signal.aborted) byId('trial-problem').textContent = plainly(error);
  }
  (byId('outcome').firstElementChild ?? byId('trial-problem')).scrollIntoView({ block: 'nearest' });
}

export function tryAdvice({ scheme, options, table }: Recommendation): void {
  advised = { scheme, options, table };
  advisedLevel = textOf('least-security');
  byId<HTMLSelectElement>('scheme').value = scheme;
  offerVariants();
  const factors = byId<HTMLInputElement>('factors');
  if (scheme === 'bgn' && !factors.value.trim()) factors.value = textOf('values');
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
