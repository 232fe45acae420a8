// What every page builds its parts from.

export type Content = Node | string;

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Strings among the children become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Content[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Somebody's own text, kept from reordering the sentence around it if it runs right to left. */
export const isolated = (text: string): HTMLElement => element('bdi', {}, text);

/** Changes a text only if it differs, since a screen reader would read the same one out again. */
export function setText(part: Element, text: string): void {
  if (part.textContent !== text) part.textContent = text;
}

/** Replaces the children only if they differ, so that a refresh keeps the focus and a selection. */
export function setContent(part: Element, ...content: Content[]): void {
  const fresh = part.cloneNode() as Element;
  fresh.append(...content);
  if (!fresh.isEqualNode(part)) part.replaceChildren(...fresh.childNodes);
}

/** Moves the keyboard and the view to a part's first heading, or to the part if it has none. */
export function focusOn(part: HTMLElement): void {
  const target = part.querySelector<HTMLElement>('h1, h2, h3') ?? part;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  part.scrollIntoView({ block: 'start' });
}

/** Shows the `data-view` part with this id, if any, and hides the rest. A change takes the focus along. */
export function showView(id: string): void {
  const views = [...document.querySelectorAll<HTMLElement>('[data-view]')];
  const previous = views.find((view) => !view.hidden);
  for (const view of views) view.hidden = view.id !== id;
  const shown = views.find((view) => view.id === id);
  if (previous && shown && previous !== shown) focusOn(shown);
}

const PAGE_TITLE = document.title;

/** Names the page's subject in `#title` and in the browser's tab. */
export function showTitle(title: string): void {
  setText(byId('title'), title);
  document.title = `${title} · ${PAGE_TITLE}`;
}

/** A list of terms and their values, as in a review or a receipt. */
export function factList(facts: [term: string, value: Content][]): HTMLElement {
  const rows = facts.flatMap(([term, value]) => [
    element('dt', {}, term),
    element('dd', { dir: 'auto' }, value),
  ]);
  return element('dl', { className: 'facts' }, ...rows);
}

/** One bar of a chart. The number beside it says the same to a screen reader. */
export function tallyRow(label: string, value: number, max: number, text: string): HTMLElement {
  return element(
    'p',
    { className: 'tally' },
    isolated(label),
    element('progress', { max: max || 1, value, ariaHidden: 'true' }),
    element('strong', {}, text),
  );
}
