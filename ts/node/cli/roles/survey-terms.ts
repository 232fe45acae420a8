import type { SurveyTerms } from '../../../survey/index.js';
import { asVisibleJson } from './text.js';

/** A survey's own terms, for a trustee to read. */
export function describeSurvey(terms: SurveyTerms): string[] {
  const { fields, groupBy, minCount, roll, mayCloseEarly } = terms;
  return [
    ...Object.entries(fields).map(
      ([name, field]) => `field ${asVisibleJson(name)}: ${asVisibleJson(field)}`,
    ),
    ...(groupBy === null ? [] : [`grouped by: ${asVisibleJson(groupBy)}`]),
    `fewest answers in a result: ${minCount}`,
    `respondents: ${roll?.size ?? 'anyone'}`,
    `may close early: ${mayCloseEarly ? 'yes' : 'no'}`,
  ];
}
