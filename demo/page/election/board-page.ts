// An election's public page. With no link, it verifies a saved record. It charts no total that this
// browser has not verified.
import type { BoardState, Receipt } from 'blindsum/board';
import { attempt } from '../shared/actions.js';
import { boardInLink, hasMuchToCheck, useFittingBuild, watchBoard } from '../shared/board.js';
import { byId, element, setContent, setText, showTitle } from '../shared/dom.js';
import { onFile } from '../shared/files.js';
import { fragmentParts, linkTo } from '../shared/links.js';
import type { Delivered } from '../shared/outbox.js';
import { startPage } from '../shared/page.js';
import { progressOf } from '../shared/progress.js';
import { recall, recallAll } from '../shared/store.js';
import { termsInFull } from '../shared/terms.js';
import { verdict } from '../shared/verdict.js';
import { verifierPanel } from '../shared/verifier-panel.js';
import { type Found, findElection, WORDS } from './address.js';
import { offerChecks } from './checks.js';
import { electionFacts } from './facts.js';
import type { Proved } from './proved.js';
import { isRehearsal, pretenceOf } from './rules.js';

/** A longer record is a large download, so the page waits to be asked. */
const VERIFIED_UNASKED = 5000;

let proved: Proved | undefined;

const verify: typeof import('./proved.js').prove = async (record, options) =>
  (await import('./proved.js')).prove(record, options);

async function showResult(verified: Proved | undefined): Promise<void> {
  proved = verified;
  const parts = verified && (await import('./proved.js')).resultOf(verified);
  byId('chart').replaceChildren(...(parts?.charts ?? []));
  byId('exports').replaceChildren(...(parts?.exports ?? []));
  byId('result').hidden = !verified;
}

async function offerVerifier({ board, terms }: Found, state: BoardState): Promise<void> {
  const kept = await recallAll<Delivered<unknown>>(`receipts/${board.id}/`);
  // Receipts of version 1 are not signed, so the verifier takes none.
  const receipts: Receipt[] = terms.board ? [...kept.values()].map(({ receipt }) => receipt) : [];
  const forgeries = isRehearsal(terms) && (await import('./forgeries.js')).forgeries(board);
  byId('verifying').append(
    verifierPanel({
      ...{ board, receipts, verify, title: terms.title, noun: 'ballot', claimed: state.result },
      atOnce: state.count <= VERIFIED_UNASKED,
      show: showResult,
    }),
  );
  byId('verifying').hidden = false;
  byId('forging').append(forgeries || '');
  byId('forging').hidden = !forgeries;
}

async function showElection(id: string, code = ''): Promise<void> {
  const isSmallBuild = await useFittingBuild(boardInLink());
  const found = await findElection(id);
  const { board, terms } = found;
  showTitle(terms.title);
  setText(byId('description'), terms.description);
  setText(byId('pretence'), pretenceOf(terms));
  byId('pretence').hidden = !pretenceOf(terms);
  byId<HTMLAnchorElement>('desk-link').href = linkTo('organiser.html', id);
  byId('desk').hidden = !(await recall(`organiser/${id}`));
  byId('terms').append(termsInFull(terms, electionFacts(terms), undefined, 'voter'));
  const find = offerChecks(found, () => proved);
  await watchBoard(board, async (state) => {
    setContent(byId('progress'), progressOf(terms, state, WORDS));
    byId('checking').hidden = ['roll', 'key', 'cancelled'].includes(state.stage);
    if (state.stage !== 'finished') return;
    // A link of the first release picks the small build every time.
    if (isSmallBuild && hasMuchToCheck(state) && id === board.id) location.reload();
    else await offerVerifier(found, state);
  });
  for (const part of ['following', 'about']) byId(part).hidden = false;
  byId<HTMLInputElement>('code').value = code;
  if (code) await attempt(byId('code'), find);
}

function offerFile(): void {
  byId('filing').hidden = false;
  onFile(byId('record-file'), async (file) => {
    await showResult(undefined);
    byId('finding').replaceChildren(verdict('wait', 'Checking every proof…'));
    const { examine } = await import('../shared/verification.js');
    const { banner, verified } = await examine(file.stream(), { noun: 'ballot', verify }).finally(
      () => byId('finding').replaceChildren(),
    );
    byId('finding').append(banner);
    if (!verified) return;
    const caveat = `This is the record of “${verified.terms.title}”. Anyone can hold an election of that name, so compare the fingerprint with the one that its trustees announced.`;
    byId('finding').append(element('p', {}, caveat));
    await showResult(verified);
  });
}

startPage(async () => {
  const [id, code] = fragmentParts();
  if (id) await showElection(id, code);
  else offerFile();
});
