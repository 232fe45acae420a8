// How the election's pages behave: each section has its own live regions, and focus is never lost.
import { byId, element, messageOf } from '../dom.js';

function regionOf(part: Element, role: 'status' | 'alert'): Element | null | undefined {
  return part.closest('section')?.querySelector(`:scope > [role=${role}]`);
}

/** Writes to the status line of the section that holds `part`. */
export function say(part: Element, ...content: (Node | string)[]): void {
  regionOf(part, 'status')?.replaceChildren(...content);
}

export function complain(part: Element, error: unknown): void {
  regionOf(part, 'alert')?.replaceChildren(messageOf(error));
}

/** Changes a text only if it differs, since a screen reader would read the same one out again. */
export function setText(part: Element, text: string): void {
  if (part.textContent !== text) part.textContent = text;
}

const busySections = new WeakSet<Element>();

/** One action at a time in a section. `disabled` would throw the keyboard's focus away. */
export async function attempt(control: Element, work: () => Promise<void> | void): Promise<void> {
  const section = control.closest('section') ?? control;
  if (busySections.has(section)) return;
  const buttons = [...section.querySelectorAll('button')];
  busySections.add(section);
  for (const button of buttons) button.ariaDisabled = 'true';
  complain(control, '');
  try {
    await work();
  } catch (error) {
    say(control);
    complain(control, error);
  } finally {
    busySections.delete(section);
    for (const button of buttons) button.ariaDisabled = null;
  }
}

export function onPress(button: HTMLElement, work: () => Promise<void> | void): void {
  button.onclick = () => attempt(button, work);
}

export function onSubmit(form: HTMLElement, work: (button: Element) => Promise<void>): void {
  form.onsubmit = (event) => {
    event.preventDefault();
    const button = event.submitter ?? form;
    attempt(button, () => work(button));
  };
}

export function focusSection(id: string): void {
  byId(id).querySelector('h2')?.focus();
}

/** Runs a page that is about what its fragment names. */
export function startPage(work: () => Promise<void>): void {
  addEventListener('hashchange', () => location.reload());
  // The back button may bring back a page as it was before the vote.
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  attempt(byId('title'), work);
}

export function showTitle(title: string): void {
  byId('title').textContent = title;
  document.title = `${title} · ${document.title}`;
}

export function copyOnPress(button: HTMLElement, what: string, text: () => string): void {
  onPress(button, async () => {
    if (!navigator.clipboard) throw new Error('This browser lets pages copy only over HTTPS.');
    await navigator.clipboard.writeText(text());
    say(button, `Copied ${what}.`);
  });
}

/** Shows a code in groups of four digits, to compare by eye. */
export function grouped(code: string): string {
  return code.replace(/.{4}(?!$)/g, '$& ');
}

export function since(start: number): string {
  return `${Math.ceil(performance.now() - start).toLocaleString('en')} ms`;
}

export interface Cheat {
  name: string;
  how: string;
  /** Resolves to the refusal, or to nothing if the cheat went through. */
  run(): Promise<string | undefined>;
}

export function listCheats(list: HTMLElement, cheats: Cheat[]): void {
  for (const { name, how, run } of cheats) {
    const button = element('button', { type: 'button', className: 'plain' }, name);
    const verdict = element('p', { role: 'status', className: 'verdict' });
    onPress(button, async () => {
      verdict.replaceChildren();
      const refusal = await run();
      verdict.append(
        element('strong', {}, refusal ? 'Refused. ' : 'It went through!'),
        refusal ?? '',
      );
    });
    list.append(element('li', {}, button, element('p', { className: 'hint' }, how), verdict));
  }
}
