// Buttons and forms that act once, however they are pressed, and that report their own failures.
import { type Content, element } from './dom.js';
import { complain, say } from './status.js';

type Work = () => unknown;

const DOUBLE_TAP_MS = 400;

const busyParts = new WeakSet<Element>();
let lastClickTime = Number.NEGATIVE_INFINITY;
let lastClickActed = false;

/** The second half of a double click would land on whatever the first half has put there. */
function swallowSecondClick(event: MouseEvent): void {
  const isQuickTap =
    (event as PointerEvent).pointerType === 'touch' &&
    event.timeStamp - lastClickTime < DOUBLE_TAP_MS;
  if (lastClickActed && (event.detail > 1 || isQuickTap)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.isTrusted) {
    [lastClickTime, lastClickActed] = [event.timeStamp, false];
  }
}

addEventListener('click', swallowSecondClick, { capture: true });
addEventListener('keydown', (event) => {
  const isHeld = event.repeat && event.key === 'Enter';
  if (isHeld && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
});

/**
 * Runs one action at a time in the section around `control`, and shows its failure. The section's
 * buttons are `aria-disabled` meanwhile, since `disabled` would throw the keyboard's focus away.
 */
export async function attempt(control: Element, work: Work): Promise<void> {
  const part = control.closest('section, dialog') ?? control;
  if (busyParts.has(part)) return;
  const buttons = [control, ...part.querySelectorAll('button')];
  lastClickActed = true;
  busyParts.add(part);
  for (const button of buttons) button.ariaDisabled = 'true';
  control.classList.add('working');
  say();
  try {
    await work();
  } catch (error) {
    complain(error);
  } finally {
    busyParts.delete(part);
    for (const button of buttons) button.ariaDisabled = null;
    control.classList.remove('working');
  }
}

export function onPress(control: HTMLElement, work: Work): void {
  control.onclick = () => attempt(control, work);
}

/** `work` gets the button that was pressed. */
export function onSubmit(form: HTMLElement, work: (pressed: HTMLElement) => unknown): void {
  form.onsubmit = (event) => {
    event.preventDefault();
    const pressed = event.submitter ?? form;
    attempt(pressed, () => work(pressed));
  };
}

/** A button that runs `work`. Its class is `plain`, `small`, `danger`, or empty for the main one. */
export function button(label: Content, work: Work, className = 'plain'): HTMLButtonElement {
  const made = element('button', { type: 'button', className }, label);
  onPress(made, work);
  return made;
}

/** Asks before something that cannot be undone. The focus starts on the way back. */
export function confirmed(
  question: string,
  consequence: Content,
  action: string,
): Promise<boolean> {
  const dialog = element(
    'dialog',
    { ariaLabel: question },
    element('h2', {}, question),
    element('p', {}, consequence),
    element(
      'form',
      { method: 'dialog', className: 'actions' },
      element('button', { value: 'yes' }, action),
      element('button', { className: 'plain', autofocus: true }, 'Go back'),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    };
  });
}
