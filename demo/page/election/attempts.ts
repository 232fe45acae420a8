// A rehearsal's list of ways to cheat, each with a button that really tries it.
import { button } from '../shared/actions.js';
import { element } from '../shared/dom.js';

export interface Cheat {
  name: string;
  how: string;
  /** Gives the refusal, or nothing if the cheat got through. */
  run(): Promise<string | undefined>;
}

export function cheatList(cheats: Cheat[]): HTMLElement {
  const items = cheats.map(({ name, how, run }) => {
    const outcome = element('p', { role: 'status' });
    const show = async (): Promise<void> => {
      const refusal = await run();
      outcome.className = refusal ? 'good' : 'bad';
      outcome.textContent = refusal ? `Caught. ${refusal}` : 'It got through!';
    };
    const hint = element('p', { className: 'hint' }, how);
    return element('li', {}, element('div', {}, button(name, show, 'small'), hint, outcome));
  });
  return element('ul', { className: 'rows' }, ...items);
}
