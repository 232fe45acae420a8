import { type Content, element } from './dom.js';

export type Tone = 'good' | 'bad' | 'warn' | 'wait';

/** A banner with one plain conclusion, and a paragraph for each detail. Its icon follows its tone. */
export function verdict(tone: Tone, headline: Content, ...details: Content[]): HTMLElement {
  return element(
    'div',
    { className: `verdict ${tone}` },
    element('strong', {}, headline),
    ...details.map((detail) => (typeof detail === 'string' ? element('p', {}, detail) : detail)),
  );
}
