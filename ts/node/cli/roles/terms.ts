// A board's terms, for a person to read.
import type { AuctionTerms } from '../../../auction/index.js';
import { nameKey } from '../../../board/fields.js';
import { endorsementsNeeded } from '../../../board/release.js';
import type { Terms } from '../../../board/terms.js';
import { invalid } from '../../../runtime/errors.js';
import type { SurveyTerms } from '../../../survey/index.js';
import type { Manifest } from '../../../voting/index.js';
import { describeSurvey } from './survey-terms.js';
import { asVisibleJson, asVisibleText } from './text.js';

type Describer = (terms: Terms) => Promise<string[]>;

/** The lines for each kind's own fields. Nothing that a trustee signs may go unseen. */
const DESCRIBERS: Record<string, Describer> = {
  election: async (terms) =>
    (await import('../election/report.js')).describeQuestions(terms as Manifest),
  auction: async (terms) =>
    (await import('../auction/report.js')).describeLot(terms as AuctionTerms),
  survey: async (terms) => describeSurvey(terms as SurveyTerms),
};

/** A trustee's number, with its name unless that is the default. */
export function trusteeLabel({ trusteeNames }: Terms, number: number): string {
  const name = trusteeNames[number - 1];
  const isNamed = name !== undefined && name !== `Trustee ${number}`;
  return `trustee ${number}${isNamed ? ` (${asVisibleJson(name)})` : ''}`;
}

/** The numbers of the trustees that `--gone` gives by number or by name. */
export function goneAmong({ trusteeNames }: Terms, given: string[] = []): number[] {
  return given.map((text) => {
    const named = 1 + trusteeNames.findIndex((name) => nameKey(name) === nameKey(text));
    const number = /^\d+$/.test(text) ? Number(text) : named;
    if (number >= 1 && number <= trusteeNames.length) return number;
    const hint = `Give a name, or a number from 1 to ${trusteeNames.length}.`;
    throw invalid(`--gone ${asVisibleJson(text)} is none of the trustees.`, hint);
  });
}

export const describeDisclosures = (disclosures: readonly string[]): string[] =>
  disclosures.map((sentence) => `note: ${asVisibleText(sentence)}`);

export async function describeTerms(terms: Terms): Promise<string[]> {
  const { title, description, threshold, trustees, closesAt, complaintSeconds, board } = terms;
  return [
    `title: ${asVisibleJson(title)}`,
    ...(description ? [`description: ${asVisibleJson(description)}`] : []),
    ...(await (DESCRIBERS[terms.kind] as Describer)(terms)),
    `trustees: ${threshold} of ${trustees.length}`,
    ...trustees.map((identity, at) => `${trusteeLabel(terms, at + 1)}: ${identity}`),
    `organiser: ${terms.organiser}`,
    `endorsements needed: ${endorsementsNeeded(threshold, trustees.length)}`,
    `closes: ${closesAt ?? 'when the organiser says'}`,
    `window for complaints: ${complaintSeconds} seconds`,
    `receipts: ${board ? `signed by ${board}` : 'not signed'}`,
  ];
}
