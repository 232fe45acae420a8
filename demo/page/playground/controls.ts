// What the page's three forms share.
import { byId, element } from '../shared/dom.js';

export const textOf = (id: string): string => byId<HTMLInputElement>(id).value;

export function offerLevels(id: string): void {
  const option = (level: number): HTMLElement =>
    element('option', { value: String(level), selected: level === 128 }, `${level}-bit`);
  byId(id).append(...[112, 128, 192, 256].map(option));
}

/** Runs `work` with the worker to itself, and shows the button that cancels it meanwhile. */
export async function exclusively(
  cancelId: string,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const [cancel, focused] = [byId(cancelId), document.activeElement as HTMLElement | null];
  const setBusy = (isBusy: boolean): void => {
    for (const id of ['run', 'measure', 'adopt', 'trial-controls', 'race-controls'])
      byId<HTMLButtonElement>(id).disabled = isBusy;
    cancel.hidden = !isBusy;
  };
  const controller = new AbortController();
  // The second half of a double click on the main button is no wish to cancel.
  cancel.onclick = ({ detail }) => detail > 1 || controller.abort();
  setBusy(true);
  cancel.focus();
  try {
    await work(controller.signal);
  } finally {
    const hadFocus = document.activeElement === cancel;
    setBusy(false);
    if (hadFocus) focused?.focus({ preventScroll: true });
  }
}
