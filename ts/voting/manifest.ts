// What an election is about, who votes and who counts. It is fixed before the key is made.
import type { Application, ApplicationOf, CheckedTerms } from '../board/application.js';
import { GROUP } from '../board/credential.js';
import { asText, checkCanonical } from '../board/fields.js';
import { MAX_MEMBERS, type RollSummary, readRoll, readRollSummary } from '../board/roll.js';
import { readCommonTerms, TERMS_FIELDS, TERMS_VERSION, termsIdOf } from '../board/terms.js';
import { toHex } from '../core/text.js';
import { PrimeOrderGroup } from '../group/prime-order-group.js';
import { asCount, asFlag, checkOptions, copyFields, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { largestTotal, MAX_OPEN_BALLOTS, mostMixedBallots } from './count.js';
import type { Manifest, ManifestInput } from './manifest-fields.js';
import { hasBudgets, isRanked, readQuestions } from './question.js';
import { ballotRulesOf } from './rules.js';
import { hashOfVersion1, upgradeLine, VERSION_1_FIELDS } from './version-1.js';

export type { Manifest, ManifestInput };

export interface CheckedManifest extends CheckedTerms {
  manifest: Manifest;
}

/** A table of a few dozen megabytes finds this in seconds. */
const MAX_TOTAL = 2 ** 48;
const INPUT_FIELDS = [
  ...TERMS_FIELDS,
  'questions',
  'voters',
  'minBallots',
  'replace',
  'weightsMayShowVotes',
] as const;

/** Manifests are frozen, so what was worked out for one stays true. */
const checkedManifests = new WeakMap<object, CheckedManifest>();

const isUnequal = (roll: RollSummary | null): boolean =>
  roll !== null && (roll.minWeight !== roll.maxWeight || roll.minBudget !== roll.maxBudget);

function checkVoters({ questions, roll, minBallots, weightsMayShowVotes }: Manifest): void {
  if (hasBudgets(questions) ? !roll?.minBudget : roll?.maxBudget) {
    const problem = phrase`Either every one of ${['voters']} has a budget and a question is of the type "budget", or neither.`;
    throw invalid(problem);
  }
  if (roll && roll.maxWeight > 1 && questions.some(isRanked))
    throw invalid(
      phrase`Some of ${['voters']} have weights, but ranked and write-in ballots are mixed, and each counts once.`,
      'Leave the weights out, or ask those questions in another election.',
    );
  if (roll && roll.size > mostMixedBallots(questions)) {
    const problem = `The trustees can mix ${mostMixedBallots(questions)} ballots of this length, and there are ${roll.size} voters.`;
    throw new BlindsumError('LIMIT_EXCEEDED', problem, "Lower the question's maxBytes or max.");
  }
  if (isUnequal(roll) && !weightsMayShowVotes)
    throw invalid(
      phrase`The weights or budgets of ${['voters']} differ, so the totals can show how each one voted.`,
      phrase`Make them equal, or set ${['weightsMayShowVotes']} and have every ballot say so.`,
    );
  if (largestTotal(questions, roll) > MAX_TOTAL) {
    const problem = 'The weights and points allow a total past 2^48.';
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Use smaller units.');
  }
  if (roll && minBallots > roll.size) {
    const problem = phrase`${['minBallots']} is more than the ${roll.size} voters could cast.`;
    throw invalid(problem, 'Lower it.');
  }
}

function disclosuresOf({ questions, roll }: Manifest): string[] {
  return [
    isUnequal(roll) &&
      'Voters have different weights or budgets, so the totals alone may show how you voted.',
    questions.some(isRanked) &&
      'Rankings and write-ins are published one by one, without names. A long ranking or a write-in can identify you to someone who knows what to look for.',
  ].filter((sentence) => sentence !== false);
}

/** What a manifest that was made earlier has beside its input. `roll` is that of a voter's copy. */
interface Made {
  version?: 1 | 2;
  nonce?: string;
  roll?: RollSummary | undefined;
}

/** `input` must be a copy that the caller cannot change. */
async function build(input: ManifestInput, made: Made): Promise<CheckedManifest> {
  const { version = TERMS_VERSION, nonce } = made;
  const algebra = await PrimeOrderGroup.of(GROUP);
  const { voters, replace = false } = input;
  const roll = voters === 'anyone' ? undefined : await readRoll(algebra, voters, 'voters');
  const summary = roll?.summary ?? made.roll ?? null;
  const questions = readQuestions(input.questions, summary?.maxBudget || 1);
  const common = await readCommonTerms(input, { kind: 'election', roll: summary, nonce });
  const { minBallots = Math.min(3, summary?.size ?? 3) } = input;
  const { weightsMayShowVotes = version === 1 && isUnequal(summary) } = input;
  const bare = Object.freeze({
    ...common.json,
    version,
    questions,
    minBallots: asCount(minBallots, 'minBallots', 1, MAX_MEMBERS),
    replace: asFlag(replace, 'replace'),
    weightsMayShowVotes: asFlag(weightsMayShowVotes, 'weightsMayShowVotes'),
  });
  const manifest = Object.freeze({ ...bare, voters: roll?.members ?? Object.freeze([]) });
  checkVoters(manifest);
  const checked: CheckedManifest = {
    ...common,
    ...{ application: ELECTIONS, manifest, roll, replace },
    json: version === 1 ? manifest : bare,
    id: version === 1 ? hashOfVersion1(algebra, manifest) : termsIdOf(algebra, bare),
    minCount: manifest.minBallots,
    maxCount: summary?.size ?? Math.min(MAX_OPEN_BALLOTS, mostMixedBallots(questions)),
    mayCloseEarly: false,
    hasRun: questions.some(isRanked),
    disclosures: disclosuresOf(manifest),
    rulesUnder: (key) => ballotRulesOf(manifest, key),
    ...(version === 1 && { upgradeLine: (line) => upgradeLine(manifest, line) }),
  };
  checkedManifests.set(manifest, checked);
  return checked;
}

/** Checks an election's description, and fills in the defaults. */
export async function createManifest(input: ManifestInput): Promise<Manifest> {
  checkOptions(input, INPUT_FIELDS);
  return (await build(copyFields(input, INPUT_FIELDS), {})).manifest;
}

/** Checks a manifest, which may have come through JSON. It must be as `createManifest` gave it. */
export async function checkManifest(manifest: Manifest): Promise<CheckedManifest> {
  const known = checkedManifests.get(manifest);
  if (known) return known;
  if (typeof manifest !== 'object' || manifest === null)
    throw wrongType('The manifest', 'an object', manifest);
  const { version } = manifest;
  if (version !== 1 && version !== TERMS_VERSION) {
    const code = typeof version === 'number' ? 'UNSUPPORTED_VERSION' : 'INVALID_ARGUMENT';
    const problem = 'This is not a manifest of version 1 or 2.';
    throw new BlindsumError(code, problem, 'Make it with createManifest, or upgrade blindsum.');
  }
  if ((manifest.kind ?? 'election') !== 'election') throw notAnElection();
  const fields = ['version', 'kind', 'nonce', 'roll', ...INPUT_FIELDS] as const;
  checkOptions(manifest, fields);
  const given = copyFields(manifest, fields);
  const input = version === 1 ? copyFields(given, VERSION_1_FIELDS) : given;
  const { voters = [] } = given;
  const isBare = Array.isArray(voters) && voters.length === 0 && version !== 1;
  const checked = await build(isBare ? { ...input, voters: 'anyone' } : input, {
    version,
    nonce: asText(given.nonce, 'nonce'),
    roll: isBare && given.roll !== null ? readRollSummary(given.roll) : undefined,
  });
  // A stored manifest of version 1 lacks the later fields.
  const isStored = version === 1 && given.kind === undefined;
  const whole = isStored ? copyFields(checked.manifest, VERSION_1_FIELDS) : checked.manifest;
  checkCanonical({ ...given, voters }, whole, 'manifest');
  return checked;
}

/** The hash of a manifest, in hex, which is the id of its board. Trustees compare it before they deal. */
export async function manifestId(manifest: Manifest): Promise<string> {
  return toHex((await checkManifest(manifest)).id);
}

const notAnElection = (): BlindsumError => invalid("These terms are not an election's.");

export const ELECTIONS: Application = {
  words: { event: 'election', entry: 'ballot', sender: 'voter' },
  duplicateCode: 'DUPLICATE_BALLOT',
  readTerms: (json) => checkManifest(json as Manifest),
};

export const onlyElections: ApplicationOf = async (kind = 'election') => {
  if (kind === 'election') return ELECTIONS;
  throw notAnElection();
};
