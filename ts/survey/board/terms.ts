// What a survey on a board asks, and of whom. It is fixed before the key is made.
import type { Application, ApplicationOf, CheckedTerms } from '../../board/application.js';
import { GROUP } from '../../board/credential.js';
import { asText, checkCanonical, inField } from '../../board/fields.js';
import {
  MAX_MEMBERS,
  type Roll,
  type RollSummary,
  readRoll,
  readRollSummary,
} from '../../board/roll.js';
import {
  readCommonTerms,
  TERMS_FIELDS,
  TERMS_VERSION,
  type Terms,
  type TermsInput,
  termsIdOf,
} from '../../board/terms.js';
import type { KeySource } from '../../core/key-source.js';
import { laterVersion } from '../../core/later-version.js';
import { PrimeOrderGroup } from '../../group/prime-order-group.js';
import { Circuit } from '../../proofs/aggregate/circuit.js';
import {
  asCount,
  asFlag,
  asList,
  checkOptions,
  copyFields,
  isBytes,
  wrongType,
} from '../../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../../runtime/errors.js';
import { constraintsOf } from '../constraints.js';
import type { Questionnaire } from '../fields.js';
import { Layout, type WholeQuestionnaire } from '../layout.js';
import { reportRulesOf } from './rules.js';

const DEFAULT_MIN_COUNT = 5;
const MAX_MIN_COUNT = 10_000;
/** So that a report fits in one message to a board. */
const MAX_WIDTH = 15_000;

/** One who may answer. All of it is public. */
export interface Respondent {
  /** The public credential, in base64. */
  readonly credential: string;
  /** What the trustees and the record call them. */
  readonly name?: string;
}

/** What `createSurveyTerms` takes. Its `minCount` is 5 by default. Keys are bytes or base64. */
export interface SurveyTermsInput extends TermsInput, Questionnaire {
  /** Each respondent's public credential, perhaps with a name, or `'anyone'`. */
  respondents:
    | Iterable<KeySource | { credential: KeySource; name?: string | undefined }>
    | 'anyone';
  /** Whether the organiser may close before `closesAt`, while some could still answer. Default: false. */
  mayCloseEarly?: boolean | undefined;
}

/** A survey's terms: plain data that goes through JSON unchanged, with keys in base64. */
export interface SurveyTerms extends Terms, WholeQuestionnaire {
  /** Whether the organiser may close before `closesAt`. */
  readonly mayCloseEarly: boolean;
  /** Who may answer. A board's copy lacks them, since `roll` stands for them. */
  readonly respondents?: readonly Respondent[];
}

export interface CheckedSurvey extends CheckedTerms {
  json: SurveyTerms;
  /** The same with its respondents, if it came with them. */
  whole: SurveyTerms;
}

const COPIED_FIELDS = [...TERMS_FIELDS, 'respondents', 'mayCloseEarly'] as const;
const INPUT_FIELDS = [...COPIED_FIELDS, 'fields', 'groupBy', 'minCount'] as const;

type Input = Pick<SurveyTermsInput | SurveyTerms, (typeof COPIED_FIELDS)[number]>;

/** Nobody has a weight or a budget. */
function readRespondents(algebra: PrimeOrderGroup, given: Input['respondents']): Promise<Roll> {
  const list = asList<KeySource | { credential: KeySource; name?: string | undefined }>(
    given as Respondent[],
    'respondents',
  );
  for (const [at, one] of list.entries()) {
    const path = ['respondents', at];
    if (typeof one === 'object' && !isBytes(one))
      inField(path, () => checkOptions(one, ['credential', 'name']), path);
  }
  return readRoll(algebra, list, 'respondents');
}

export const respondentsOf = ({ members }: Roll): readonly Respondent[] =>
  Object.freeze(
    members.map(({ credential, name }) => Object.freeze({ credential, ...(name && { name }) })),
  );

/** It refuses now what could be neither proved nor sent once the key is made. */
function readLayout({ fields, groupBy, minCount = DEFAULT_MIN_COUNT }: Questionnaire): Layout {
  const layout = new Layout({
    fields,
    groupBy,
    minCount: asCount(minCount, 'minCount', 1, MAX_MIN_COUNT),
  });
  if (layout.width > MAX_WIDTH) {
    const problem = `A report would have ${layout.width} ciphertexts, and a board takes ${MAX_WIDTH}.`;
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Use fewer values, or fewer groups.');
  }
  new Circuit(layout.width, constraintsOf(layout));
  return layout;
}

function disclosuresOf({ fields, groupBy, minCount, closesAt, mayCloseEarly }: SurveyTerms) {
  const hasOptional = Object.values(fields).some(({ optional }) => optional);
  return [
    minCount > 1
      ? `Only totals are published, and none of fewer than ${minCount} answers. Those who know the other answers in a total can work out yours.`
      : 'Totals are published however few have answered, so one could be your answer alone.',
    ...(groupBy === null
      ? []
      : [
          `Totals are broken down by “${fields[groupBy]?.title ?? groupBy}”, and the size of every group is published.`,
        ]),
    ...(hasOptional ? ['How many left out a question is published, but not who.'] : []),
    ...(closesAt === null || mayCloseEarly
      ? ['The organiser may close the survey at any time.']
      : []),
  ];
}

/** `made` is what terms that were made earlier have beside their input. */
async function buildTerms(
  input: Input,
  layout: Layout,
  made: { nonce?: string; roll?: RollSummary | undefined },
): Promise<CheckedSurvey> {
  const algebra = await PrimeOrderGroup.of(GROUP);
  const { respondents = 'anyone', mayCloseEarly = false } = input;
  const roll = respondents === 'anyone' ? undefined : await readRespondents(algebra, respondents);
  const summary = roll?.summary ?? made.roll ?? null;
  const { minCount } = layout.json;
  if (summary && summary.size < minCount) {
    const problem = phrase`A ${['minCount']} of ${minCount} needs that many respondents, but there are ${summary.size}.`;
    throw invalid(problem);
  }
  if (summary && (summary.maxWeight !== 1 || summary.maxBudget !== 0))
    throw invalid(phrase`The ${['roll']} of a survey has no weights and no budgets.`);
  const common = await readCommonTerms(input, { kind: 'survey', roll: summary, nonce: made.nonce });
  const json: SurveyTerms = Object.freeze({
    ...common.json,
    ...layout.json,
    mayCloseEarly: asFlag(mayCloseEarly, 'mayCloseEarly'),
  });
  return {
    ...common,
    application: SURVEYS,
    json,
    whole: roll ? Object.freeze({ ...json, respondents: respondentsOf(roll) }) : json,
    id: termsIdOf(algebra, json),
    roll,
    minCount,
    maxCount: MAX_MEMBERS,
    replace: false,
    mayCloseEarly: json.mayCloseEarly,
    hasRun: true,
    disclosures: disclosuresOf(json),
    rulesUnder: (key) => reportRulesOf(layout, key),
  };
}

/**
 * Checks what an organiser wants, and fills in the defaults. `publish` of `blindsum/board` then puts
 * the terms on a board.
 *
 * @example
 * const terms = await createSurveyTerms({ title, fields, respondents, organiser, trustees, threshold: 2 });
 */
export async function createSurveyTerms(input: SurveyTermsInput): Promise<SurveyTerms> {
  checkOptions(input, INPUT_FIELDS);
  if (input.respondents === undefined)
    throw wrongType('respondents', "a list of public credentials, or 'anyone'", undefined);
  return (await buildTerms(copyFields(input, COPIED_FIELDS), readLayout(input), {})).whole;
}

/** Checks terms, which may have come through JSON. They must be as `createSurveyTerms` gave them. */
async function checkTerms(terms: SurveyTerms): Promise<CheckedSurvey> {
  if (typeof terms !== 'object' || terms === null) throw wrongType('The terms', 'an object', terms);
  if (terms.kind !== 'survey') throw notASurvey();
  if (terms.version > TERMS_VERSION) throw laterVersion('The survey');
  const fields = ['version', 'kind', 'nonce', 'roll', ...INPUT_FIELDS] as const;
  checkOptions(terms, fields);
  const given = copyFields(terms, fields);
  const checked = await buildTerms(given, readLayout(given), {
    nonce: asText(given.nonce, 'nonce'),
    roll: given.roll === null ? undefined : readRollSummary(given.roll),
  });
  checkCanonical(given, checked.whole, 'terms');
  return checked;
}

const notASurvey = (): BlindsumError => invalid("These terms are not a survey's.");

export const SURVEYS: Application = {
  words: { event: 'survey', entry: 'report', sender: 'respondent' },
  duplicateCode: 'DUPLICATE_REPORT',
  readTerms: (json) => checkTerms(json as SurveyTerms),
};

export const onlySurveys: ApplicationOf = async (kind) => {
  if (kind === 'survey') return SURVEYS;
  throw notASurvey();
};
