// Getting things out of a page and into it: the clipboard, and files.
import { attempt } from './actions.js';
import { element } from './dom.js';
import { say } from './status.js';

const DOWNLOAD_GRACE_MS = 60_000;

/** `what` completes "Copied …". */
export async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    prompt(`This browser would not copy ${what}. Copy it from here:`, text);
    return;
  }
  say(`Copied ${what}.`);
}

/** A name that any system takes, such as `spring-fair-receipt.json` for a title and an ending. */
export function fileName(title: string, ending: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...words.slice(0, 6).map((word) => [...word].slice(0, 12).join('')), ending].join('-');
}

export function saveFile(name: string, content: string | Uint8Array | Blob): void {
  const blob = new Blob([content as BlobPart], { type: 'application/octet-stream' });
  const href = URL.createObjectURL(blob);
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
  say(`Saved ${name} to your downloads.`);
}

/** Saves rows for a spreadsheet, in which every cell stays text. */
export async function saveCsv(name: string, rows: (string | number)[][]): Promise<void> {
  const { stringify } = await import('csv-stringify/browser/esm/sync');
  saveFile(name, stringify(rows, { bom: true, quoted_string: true, escape_formulas: true }));
}

/** Runs `work` as an action on each file that is chosen, the same one twice included. */
export function onFile(input: HTMLInputElement, work: (file: File) => unknown): void {
  input.onchange = async () => {
    const file = input.files?.[0];
    if (file) await attempt(input, () => work(file));
    input.value = '';
  };
}
