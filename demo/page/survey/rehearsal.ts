// A whole survey on a board in this page's memory, with the same calls as a real one.
import { BlindsumError, toText } from 'blindsum';
import {
  type BoardLink,
  Credential,
  closeBoard,
  follow,
  hostBoards,
  memoryStorage,
  publish,
  send,
} from 'blindsum/board';
import {
  type Answers,
  BoardSurvey,
  createSurveyTerms,
  type Results,
  sealReport,
} from 'blindsum/survey';
import { onPress } from '../shared/actions.js';
import { disclosureNote } from '../shared/disclosures.js';
import { byId, type Content, element, focusOn } from '../shared/dom.js';
import { saveFile } from '../shared/files.js';
import { credentials, makeKey } from '../shared/sample-people.js';
import { type Step, standingList, stepList } from '../shared/steps.js';
import { examine } from '../shared/verification.js';
import { type PaySurvey, QUESTIONNAIRE } from './questions.js';
import { showResults } from './results.js';
import { sampleAnswers } from './samples.js';

const TRUSTEES = 4;
const STEPS = [
  'Four trustees make a key together',
  'Your answers become one encrypted report',
  'The sample colleagues send theirs',
  'The trustees add up the reports, and open only totals',
  'This browser verifies the record',
];
/** The part of a report that is shown, which lies among its ciphertexts. */
const EXCERPT = [48, 96];

/** Shows the steps. The function that it gives ends the current one, with a note if there is one. */
function startSteps(): (detail?: Content) => void {
  const steps: Step[] = STEPS.map((title) => ({ title }));
  let current = 0;
  const draw = (): void => byId('steps').replaceChildren(stepList(steps, current));
  draw();
  return (detail) => {
    (steps[current++] as Step).detail = detail;
    draw();
  };
}

function reportNote(report: Uint8Array): HTMLElement {
  const size = `${(report.length / 1000).toFixed(1)} kB`;
  return element(
    'div',
    {},
    element(
      'p',
      {},
      `It is ${size}, hides even your team, and proves that each answer is allowed.`,
    ),
    element('code', { className: 'code' }, `${toText(report.subarray(...EXCERPT))}…`),
  );
}

/** Sends reports that must not count, and lists what the board made of each. */
async function refusals(
  board: BoardLink,
  reports: Record<string, Uint8Array>,
): Promise<HTMLElement> {
  const fates = Object.entries(reports).map(([name, report]) =>
    send(board, report).then(
      () => ({ name, state: 'Accepted', tone: 'bad' }) as const,
      (error) => {
        if (error instanceof BlindsumError)
          return { name, state: 'Refused', tone: 'good' } as const;
        throw error;
      },
    ),
  );
  return standingList(await Promise.all(fates));
}

async function recordOf(board: BoardLink): Promise<Blob> {
  const pieces: BlobPart[] = [];
  for await (const piece of board.record()) pieces.push(piece as BlobPart);
  return new Blob(pieces);
}

export async function rehearse(answers: Answers<PaySurvey>): Promise<void> {
  const advance = startSteps();
  const host = await hostBoards(memoryStorage());
  try {
    const samples = sampleAnswers();
    const [organiser, visitor] = [await Credential.generate(), await Credential.generate()];
    const [invitations, colleagues] = [
      await credentials(TRUSTEES),
      await credentials(samples.length),
    ];
    const terms = await createSurveyTerms({
      title: 'A rehearsal',
      ...QUESTIONNAIRE,
      respondents: [visitor, ...colleagues].map((one) => one.publicCredential),
      organiser: organiser.publicCredential,
      board: await host.credential(),
      trustees: invitations.map((one) => one.publicCredential),
      threshold: 2,
      complaintSeconds: 0,
    });
    const board = await publish(host, terms);
    const trustees = await makeKey(board, invitations);
    advance('None of them holds all of it. It takes two to decrypt.');

    const survey = await BoardSurvey.fetch(board);
    const report = await sealReport(survey, visitor, answers);
    const receipt = await send(board, report);
    advance(reportNote(report));

    for (const [at, sample] of samples.entries())
      await send(board, await sealReport(survey, colleagues[at] as Credential, sample));
    advance(
      await refusals(board, {
        'A second report from you': await sealReport(survey, visitor, answers),
        'A report from a stranger': await sealReport(survey, await Credential.generate(), answers),
      }),
    );

    await closeBoard(board, organiser);
    await Promise.all(trustees.slice(1).map((trustee) => follow(board, trustee)));
    advance(`They open no total of fewer than ${terms.minCount} answers.`);

    const record = await recordOf(board);
    const expected = { id: board.id, noun: 'report', receipts: [receipt] };
    const { banner, verified } = await examine(record.stream(), expected);
    advance();
    byId('verdict').replaceChildren(banner, disclosureNote('answers', survey.disclosures));
    onPress(byId('save'), () => saveFile('survey-record.jsonl', record));
    byId('proof').hidden = false;
    if (verified) showResults(verified.result as Results<PaySurvey>);
    focusOn(byId(verified ? 'results' : 'proof'));
  } finally {
    await host.close();
  }
}
