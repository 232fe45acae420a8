// A quick vote is an election that is open to anyone, whose one trustee is the browser that starts it.
import { fragmentParts } from '../shared/links.js';
import { startPage } from '../shared/page.js';

startPage(async () => {
  if (fragmentParts().length === 0) await (await import('./ask.js')).showForm();
  else await (await import('./voter.js')).showVote();
});
