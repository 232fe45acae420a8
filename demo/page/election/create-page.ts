// Where an election is drafted, reviewed and then fixed.
import { confirmed, onPress, onSubmit } from '../shared/actions.js';
import { byId, element, showView } from '../shared/dom.js';
import { FieldError } from '../shared/failure.js';
import { onFile } from '../shared/files.js';
import { goTo, linkTo, ownLinks } from '../shared/links.js';
import { startPage } from '../shared/page.js';
import { peopleField } from '../shared/people-field.js';
import { say } from '../shared/status.js';
import { forget, keep, recall, recallAll } from '../shared/store.js';
import { closingField, consequencesOf, trusteesField } from '../shared/trustees-field.js';
import { counted } from '../shared/words.js';
import { type Draft, wholeNumber } from './draft.js';
import { readDraft, readQuestions, showDraft } from './editor.js';
import type { Office, Plan } from './office.js';

const MAX_WEIGHT = 1e9;

const readVoters = peopleField(byId('voters'), 'voter', { maxWeight: MAX_WEIGHT });
const readTrustees = trusteesField(byId('trusteeship'), 'ballot');
const readClosing = closingField(
  byId('trusteeship'),
  'Optional. Without one you close it yourself. With one, it stays open until then.',
);

/** It throws a `FieldError` for the first fault, from the top of the form. */
async function readPlan(): Promise<Plan> {
  const { replace, showsNames, onlyBudgets, ...draft } = readDraft();
  const title = draft.title.trim();
  if (!title) throw new FieldError(byId('name'), 'Give the election a title.');
  const questions = readQuestions();
  const types = questions.map(({ type }) => type);
  const hasBudgets = types.includes('budget');
  const voters = (await readVoters()).map(({ weight, ...person }) => ({
    ...person,
    weight: hasBudgets && (onlyBudgets || new Set(types).size === 1) ? 1 : weight,
    budget: hasBudgets ? weight : undefined,
  }));
  if (voters.length === 0) throw new FieldError(byId('voters'), 'List the voters.');
  const isMixed = types.includes('ranked') || types.includes('write-in');
  if (isMixed && voters.some(({ weight }) => weight !== 1))
    throw new FieldError(
      byId('voters'),
      'With a ranked or write-in question, everyone has one vote. Remove the numbers, or that question.',
    );
  const minBallots = wholeNumber(draft.least);
  if (!(minBallots >= 1 && minBallots <= voters.length))
    throw new FieldError(
      byId('least'),
      `The list has ${counted(voters.length, 'voter')}. Add voters, or set the fewest ballots from 1 to ${voters.length}.`,
    );
  const { people: trustees, threshold } = await readTrustees();
  return {
    ...{ title, questions, voters, minBallots, replace, showsNames, trustees, threshold },
    description: draft.description.trim(),
    closesAt: readClosing(),
    complaintSeconds: Number(draft.wait),
  };
}

async function review(): Promise<void> {
  const plan = await readPlan();
  const [{ keepOffice, prepare, publishOffice }, { electionFacts }, { termsInFull }] =
    await Promise.all([import('./office.js'), import('./facts.js'), import('../shared/terms.js')]);
  say('Making a link for each voter…');
  const office = await prepare(plan);
  say();
  const manifest = office.unpublished;
  const roll = manifest.voters.map((member, at) => ({
    ...member,
    name: plan.voters[at]?.name ?? '',
  }));
  const people = plan.trustees.map(({ name }) => ({ name, weight: 1 }));
  const remarks = [
    ...consequencesOf({ people, threshold: plan.threshold }, 'ballot'),
    plan.showsNames
      ? "The voters' names, and who voted, are public. Email addresses stay in this browser."
      : "The voters' names and addresses stay in this browser, so trustees cannot check the list.",
  ];
  byId('review').replaceChildren(
    termsInFull(manifest, electionFacts(manifest), roll, 'voter'),
    element('ul', {}, ...remarks.map((remark) => element('li', {}, remark))),
  );
  const consent = byId<HTMLInputElement>('consent');
  consent.checked = false;
  byId('consenting').hidden = !manifest.weightsMayShowVotes;
  onPress(byId('create'), async () => {
    if (manifest.weightsMayShowVotes && !consent.checked)
      throw new FieldError(consent, 'Tick the box, or give every voter the same number of votes.');
    if (manifest.closesAt && Date.parse(manifest.closesAt) <= Date.now())
      throw new Error('The closing time has passed meanwhile. Go back, and choose a later one.');
    await keepOffice(office);
    await publishOffice(office);
    await forget('draft');
    await goTo(linkTo('organiser.html', office.id));
  });
  showView('reviewing');
}

async function listElections(): Promise<void> {
  const offices = [...(await recallAll<Office>('organiser/'))];
  const own = new Map(offices.map(([id, { title, made }]) => [id, { title, startedAt: made }]));
  byId('elections').replaceChildren(...ownLinks(own, (id) => linkTo('organiser.html', id)));
  byId('mine').hidden = own.size === 0;
}

startPage(async () => {
  showDraft(await recall<Draft>('draft'));
  await listElections();
  byId('form').oninput = () => keep('draft', readDraft());
  onSubmit(byId('form'), review);
  onPress(byId('edit'), () => showView('drafting'));
  onPress(byId('clear'), async () => {
    if (!(await confirmed('Clear the form?', 'All that you typed is lost.', 'Clear it'))) return;
    await forget('draft');
    location.reload();
  });
  onPress(byId('rehearse'), async () => {
    const { startRehearsal } = await import('./rehearsal.js');
    await goTo(linkTo('organiser.html', await startRehearsal(say)));
  });
  onFile(byId('key-file'), async (file) => {
    const { restoreKeyFile } = await import('./key-file.js');
    await goTo(linkTo('organiser.html', await restoreKeyFile(file)));
  });
  showView('drafting');
});
