// The controls that verify a result in this browser. The verifier loads when one is used.
import type { RecordSource, VerifiedRecord } from 'blindsum/board';
import type { RemoteBoard } from 'blindsum/client';
import { button } from './actions.js';
import { element } from './dom.js';
import { fileName, onFile } from './files.js';
import { verdict } from './verdict.js';
import type { Expectation } from './verification.js';

export interface Verifiable extends Omit<Expectation, 'id'> {
  board: RemoteBoard;
  title: string;
  /** Draws the verified result, or with `undefined` takes the result off the page. */
  show(verified: VerifiedRecord | undefined): unknown;
}

export function verifierPanel({ board, title, show, ...expected }: Verifiable): HTMLElement {
  const unchecked = "So far this is only the server's word. Your browser can check it.";
  const finding = element(
    'div',
    { role: 'status' },
    element('p', { className: 'quiet' }, unchecked),
  );
  const verify = async (record: RecordSource): Promise<void> => {
    const before = [...finding.childNodes];
    finding.replaceChildren(verdict('wait', 'Checking every proof…'));
    try {
      const { examine } = await import('./verification.js');
      const { banner, verified } = await examine(record, { id: board.id, ...expected });
      await show(verified);
      finding.replaceChildren(banner);
      finding.scrollIntoView({ block: 'nearest' });
    } catch (error) {
      finding.replaceChildren(...before);
      throw error;
    }
  };
  const chooser = element('input', { type: 'file' });
  onFile(chooser, (file) => verify(file.stream()));
  const download = { href: `${board.url}/record`, download: fileName(title, 'record.jsonl') };
  return element(
    'div',
    {},
    finding,
    element(
      'p',
      { className: 'actions' },
      button('Verify the result', () => verify(board.record()), ''),
      element('a', { className: 'button plain', ...download }, 'Save the record'),
    ),
    element(
      'details',
      {},
      element('summary', {}, 'Verify a saved record'),
      element('label', {}, 'The file of the record', chooser),
    ),
  );
}
