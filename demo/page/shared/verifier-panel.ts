// The controls that verify a result in this browser. The verifier loads when one is used.
import type { RecordSource, VerifiedRecord } from 'blindsum/board';
import type { RemoteBoard } from 'blindsum/client';
import { attempt, button } from './actions.js';
import { element } from './dom.js';
import { fileName, onFile } from './files.js';
import { verdict } from './verdict.js';
import type { Expectation } from './verification.js';

export interface Verifiable<Verified> extends Omit<Expectation<Verified>, 'id'> {
  board: RemoteBoard;
  title: string;
  /** Whether to verify without being asked. */
  atOnce?: boolean;
  /** Draws the verified result, or with `undefined` takes the result off the page. */
  show(verified: Verified | undefined): unknown;
}

export function verifierPanel<Verified extends VerifiedRecord>({
  board,
  title,
  show,
  atOnce,
  ...expected
}: Verifiable<Verified>): HTMLElement {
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
  const verifier = button('Verify the result', () => verify(board.record()), atOnce ? 'plain' : '');
  if (atOnce) attempt(verifier, () => verify(board.record()));
  return element(
    'div',
    {},
    finding,
    element(
      'p',
      { className: 'actions' },
      verifier,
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
