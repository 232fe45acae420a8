// The line at the foot of the window, which stays in view and which screen readers announce.
import { byId, setText } from './dom.js';
import { FieldError, plainly } from './failure.js';

/** Shows progress or a success in place of the last message. With no text, clears the line. */
export function say(text = ''): void {
  setText(byId('problem'), '');
  setText(byId('status'), text);
}

function markInvalid(field: HTMLElement): void {
  field.ariaInvalid = 'true';
  const message = byId('problem').textContent;
  const withdraw = (): void => {
    field.removeAttribute('aria-invalid');
    if (byId('problem').textContent === message) say();
  };
  field.addEventListener('input', withdraw, { once: true });
  field.closest('details')?.setAttribute('open', '');
  field.focus();
}

/** Shows any failure as a plain sentence. */
export function complain(error: unknown): void {
  setText(byId('status'), '');
  byId('problem').textContent = plainly(error);
  if (error instanceof FieldError) markInvalid(error.field);
}

/** Says that the page may be out of date, without displacing the answer to an action. */
export function reportConnection(text: string): void {
  setText(byId('connection'), text);
}

byId('dismiss').onclick = () => say();
