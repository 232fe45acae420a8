import type { Member, MemberInput } from '../board/roll.js';
import type { Terms, TermsInput } from '../board/terms.js';
import type { Question, QuestionInput } from './question.js';

/** An election's terms: plain data that goes through JSON unchanged, with keys in base64. */
export interface Manifest extends Terms {
  /** The questions, in the order of a ballot's answers. */
  readonly questions: readonly Question[];
  /** The members of the roll. A voter's copy has none: `roll` stands for them. */
  readonly voters: readonly Member[];
  /** The fewest ballots whose totals the trustees will decrypt. */
  readonly minBallots: number;
  /** Whether a voter's later ballot replaces an earlier one. */
  readonly replace: boolean;
  /** Whether weights or budgets may differ, although the totals can then show how a voter voted. */
  readonly weightsMayShowVotes: boolean;
}

/** What `createManifest` takes. Keys are bytes or base64. */
export interface ManifestInput extends TermsInput {
  /** The questions, in the order of a ballot's answers. */
  questions: Iterable<QuestionInput>;
  /** The voters' public credentials, or `'anyone'` for a poll in which anyone votes, even twice. */
  voters: Iterable<MemberInput> | 'anyone';
  /** The fewest ballots that trustees will decrypt. Default: 3, or all voters if they are fewer. */
  minBallots?: number | undefined;
  /** Whether a voter's later ballot replaces an earlier one. Default: false. */
  replace?: boolean | undefined;
  /** It must be true if weights or budgets differ, and every ballot then says so. Default: false. */
  weightsMayShowVotes?: boolean | undefined;
}
