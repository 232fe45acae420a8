import { onPress, onSubmit } from '../shared/actions.js';
import { byId, focusOn, showView } from '../shared/dom.js';
import { goTo, linkTo, ownLinks } from '../shared/links.js';
import { startPage } from '../shared/page.js';
import { startDraft } from './draft.js';
import { allBids, allSales } from './kept.js';

function listEarlier(id: string, rows: HTMLElement[]): void {
  byId(id)
    .querySelector('ul')
    ?.append(...rows);
  if (rows.length > 0) byId(id).hidden = byId('earlier').hidden = false;
}

startPage(async () => {
  const readPlan = startDraft();
  onSubmit(byId('draft'), async () => {
    const plan = await readPlan();
    const { review, create } = await (await import('./prepare.js')).prepare(plan);
    byId('review').replaceChildren(...review);
    onPress(byId('publish'), async () => goTo(linkTo('seller.html', await create())));
    showView('reviewing');
  });
  onPress(byId('edit'), () => {
    showView('drafting');
    focusOn(byId('draft'));
  });
  onPress(byId('rehearse'), async () =>
    (await import('./rehearsal.js')).rehearse(byId('rehearsal')),
  );
  listEarlier(
    'sales',
    ownLinks(await allSales(), (id) => linkTo('seller.html', id)),
  );
  listEarlier(
    'bids',
    ownLinks(await allBids(), (id, { secret }) => linkTo('lot.html', id, secret)),
  );
});
