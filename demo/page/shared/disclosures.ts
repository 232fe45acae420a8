import { element } from './dom.js';

/** What the library says that a sender must be told, above all who could open their ballot or bid. */
export function disclosureNote(noun: string, sentences: readonly string[]): HTMLElement {
  return element(
    'div',
    { className: 'note disclosures' },
    element('strong', {}, `Who could see your ${noun}`),
    ...sentences.map((sentence) => element('p', { className: 'hint' }, sentence)),
  );
}
