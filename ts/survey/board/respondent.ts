// What a respondent needs of a survey on a board.
import { Credential } from '../../board/credential.js';
import { disclosuresOf } from '../../board/disclosures.js';
import { type BoardLink, openingAt } from '../../board/link.js';
import { withSignature } from '../../board/notice.js';
import type { Opening } from '../../board/opening.js';
import { toHex } from '../../core/text.js';
import {
  Activity,
  CALL_OPTIONS,
  type CallOptions,
  type Cancellable,
} from '../../runtime/activity.js';
import { type Bytes, checkOptions, wrongType } from '../../runtime/arguments.js';
import type { Answers } from '../fields.js';
import type { ReportSpec } from '../report.js';
import { codeOf, type ReportRules } from './rules.js';
import { type CheckedSurvey, onlySurveys, type SurveyTerms } from './terms.js';

/** A survey's terms with its trustees' key: all that a respondent needs but a credential. */
export class BoardSurvey {
  /**
   * The hash of the terms and the key, in hex. Anyone can make a survey that looks like this one,
   * so respondents and verifiers compare it with the one that a trustee has announced.
   */
  readonly id: string;
  /** The hash of the terms, in hex, by which a server knows the survey. */
  readonly boardId: string;
  /** Its terms, with the defaults filled in. */
  readonly terms: SurveyTerms;
  /** What a respondent must be told, as sentences: above all, who could open their report. */
  readonly disclosures: readonly string[];
  readonly #spec: ReportSpec;

  /** These come from `fetch` and `verifySurvey`. */
  constructor({ id, terms, rules }: Opening) {
    this.id = toHex(id);
    this.boardId = toHex(terms.id);
    this.terms = (terms as CheckedSurvey).whole;
    this.disclosures = Object.freeze(disclosuresOf(terms, this.id));
    this.#spec = (rules as ReportRules).spec;
  }

  /** The survey on a board, checked against the board's id. Its trustees must have made its key. */
  static async fetch(board: BoardLink, options: Cancellable = {}): Promise<BoardSurvey> {
    checkOptions(options, ['signal']);
    return new BoardSurvey(await openingAt(board, onlySurveys, options));
  }

  /** @internal */
  static specOf(survey: unknown): ReportSpec {
    if (survey instanceof BoardSurvey) return survey.#spec;
    throw wrongType('The survey', 'a BoardSurvey, from BoardSurvey.fetch', survey);
  }
}

/**
 * Encrypts, proves and signs one respondent's answers.
 *
 * @example
 * const receipt = await send(board, await sealReport(survey, credential, { age: 41 }));
 */
export async function sealReport(
  survey: BoardSurvey,
  credential: Credential,
  answers: Answers,
  options: CallOptions = {},
): Promise<Bytes> {
  checkOptions(options, CALL_OPTIONS);
  const spec = BoardSurvey.specOf(survey);
  const sender = Credential.pointOf(credential);
  const plaintexts = spec.layout.encode(answers);
  return Activity.run(options, async (activity) => {
    const report = await spec.seal(sender, plaintexts, activity);
    return withSignature(report, codeOf(spec, report), credential);
  });
}
