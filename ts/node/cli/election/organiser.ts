// From a description to a manifest, and from the trustees' messages to an election.
import { checkOptions } from '../../../runtime/arguments.js';
import { BlindsumError, formatPath, invalid, located } from '../../../runtime/errors.js';
import { createManifest, Election, type ManifestInput, manifestId } from '../../../voting/index.js';
import { holdsSecretText } from '../../secrets.js';
import { isObject, unquoted } from '../json.js';
import type { OutputOptions } from '../options.js';
import { printLines, writeText } from '../output.js';
import { readObject, readObjects } from '../roles/objects.js';
import { checkOutput } from '../roles/outputs.js';
import { sourceOf } from '../streams.js';
import { signal } from '../terminal.js';
import { makeBallotBox } from './ballot-box.js';
import { electionIn, manifestIn, readJsonAs, readManifest } from './inputs.js';
import { describeManifest } from './report.js';
import { describeVoters, type ListedVoter, type ListOptions, readVoterList } from './voter-list.js';

const FIELDS = ['title', 'questions', 'threshold', 'minBallots', 'replace'] as const;
type Description = Pick<ManifestInput, (typeof FIELDS)[number]>;

/** Turns quoted numbers and booleans into their values, in every field but a title. */
function withUnquotedFields(given: unknown): unknown {
  if (!isObject(given)) return given;
  return Object.fromEntries(
    Object.entries(given).map(([key, value]) => [key, key === 'title' ? value : unquoted(value)]),
  );
}

function descriptionIn(json: unknown): Description {
  if (!isObject(json))
    throw invalid('A description is an object with a title, questions and a threshold.');
  if ('nonce' in json) throw invalid('This is a manifest already.', 'Name its description.');
  checkOptions(json, FIELDS);
  if (holdsSecretText(JSON.stringify(json)))
    throw invalid('This holds a secret, which the manifest would publish.', 'Remove it.');
  const { questions } = json;
  return withUnquotedFields({
    ...json,
    questions: Array.isArray(questions) ? questions.map(withUnquotedFields) : questions,
  }) as Description;
}

/** Traces a failure of `createManifest` to the description, the list of voters or a flag. */
function inInputFiles(
  error: unknown,
  description: string,
  list: string,
  voters: ListedVoter[],
): unknown {
  if (!(error instanceof BlindsumError)) return error;
  const [field, index] = error.path ?? [];
  if (field === 'organiser') return error;
  if (error.index !== undefined) return located(error, `--trustees, number ${error.index + 1}`);
  if (field !== 'voters' || index === undefined)
    return located(error.renamed(formatPath), description);
  return error.renamed((path) => {
    const voter = path[0] === 'voters' && voters[Number(path[1])];
    if (!voter) return formatPath(path);
    return path[1] === index ? `${list}, row ${voter.row}` : `row ${voter.row}`;
  });
}

export async function writeManifest(
  path: string | undefined,
  options: ListOptions & OutputOptions & { voters: string; organiser: string; trustees: string[] },
): Promise<void> {
  await checkOutput(options);
  // These are read first: --trustees swallows a description that follows it, and this error shows that.
  const [trustees] = await readObjects(options.trustees, 'trustee identity');
  const [source, list] = [sourceOf(path), sourceOf(options.voters)];
  const description = await readJsonAs(source, descriptionIn);
  // A row of totals has no credential, so it is refused for that.
  const voters = await readVoterList(list, 'credential', { ...options, keepTotals: true });
  const manifest = await createManifest({
    ...description,
    voters: voters.map(({ text, weight }) => ({ credential: text, weight })),
    organiser: await readObject(options.organiser, 'public credential'),
    trustees,
  }).catch((error) => Promise.reject(inInputFiles(error, source.name, list.name, voters)));
  await writeText([`${JSON.stringify(manifest)}\n`], options);
  console.error(
    `Voters: ${describeVoters(voters, options)}. Manifest id: ${await manifestId(manifest)}`,
  );
}

export async function open(
  paths: string[],
  options: OutputOptions & { manifest: string; box?: string },
): Promise<void> {
  await checkOutput(options);
  const manifest = await readManifest(options.manifest);
  const [deals, confirmations] = await readObjects(paths, 'deal', 'confirmation');
  const election = await Election.create(manifest, deals, confirmations, { signal });
  const publish = (): Promise<void> => writeText([`${JSON.stringify(election)}\n`], options);
  await (options.box === undefined ? publish() : makeBallotBox(options.box, election, publish));
  console.error(`Election id, to publish: ${election.id}`);
}

export async function show(path: string | undefined): Promise<void> {
  const lines = await readJsonAs(sourceOf(path), async (json) => {
    const election = isObject(json) && 'deals' in json ? await electionIn(json) : undefined;
    const manifest = election?.manifest ?? (await manifestIn(json));
    const id = election ? `election: ${election.id}` : `manifest: ${await manifestId(manifest)}`;
    return [id, ...describeManifest(manifest)];
  });
  await printLines(...lines);
}
