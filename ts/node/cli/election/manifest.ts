// `manifest`: from a description, a list of voters and the trustees' keys to an election's terms.
import { checkOptions } from '../../../runtime/arguments.js';
import { BlindsumError, formatPath, invalid, located } from '../../../runtime/errors.js';
import { createManifest, type ManifestInput, manifestId } from '../../../voting/index.js';
import { holdsSecretText } from '../../secrets.js';
import { isObject, unquoted } from '../json.js';
import type { OutputOptions } from '../options.js';
import { writeText } from '../output.js';
import type { NetworkOptions } from '../roles/board.js';
import { withReceiptKey } from '../roles/host.js';
import { readJsonAs } from '../roles/json-file.js';
import { readObject, readTrustees } from '../roles/objects.js';
import { checkOutput } from '../roles/outputs.js';
import { sourceOf } from '../streams.js';
import { describeVoters, type ListedVoter, type ListOptions, readVoterList } from './voter-list.js';

interface Options extends ListOptions, OutputOptions, NetworkOptions {
  voters: string;
  organiser: string;
  trustees: string[];
  box?: string;
  publishNames?: boolean;
  nameColumn: string;
}

const FIELDS = [
  'title',
  'description',
  'questions',
  'threshold',
  'trusteeNames',
  'closesAt',
  'complaintSeconds',
  'minBallots',
  'replace',
  'weightsMayShowVotes',
] as const;
type Description = Pick<ManifestInput, (typeof FIELDS)[number]>;

/** Turns quoted numbers and booleans into their values, in every field but those of free text. */
function withUnquotedFields(given: unknown): unknown {
  if (!isObject(given)) return given;
  const isText = (key: string): boolean => key === 'title' || key === 'description';
  return Object.fromEntries(
    Object.entries(given).map(([key, value]) => [key, isText(key) ? value : unquoted(value)]),
  );
}

function descriptionIn(json: unknown): Description {
  if (!isObject(json))
    throw invalid('A description is an object with a title, questions and a threshold.');
  if ('nonce' in json) throw invalid('This is a manifest already.', 'Name its description.');
  checkOptions(json, FIELDS);
  if (holdsSecretText(JSON.stringify(json)))
    throw invalid('This holds a secret, which the manifest would publish.', 'Remove it.');
  const { questions, closesAt } = json;
  if (typeof closesAt === 'string' && Date.parse(closesAt) <= Date.now())
    throw invalid('closesAt has passed.', 'Give a later time, like 2030-05-01T18:00+02:00.');
  return withUnquotedFields({
    ...json,
    questions: Array.isArray(questions) ? questions.map(withUnquotedFields) : questions,
  }) as Description;
}

const asksForBudgets = ({ questions }: Description): boolean =>
  Array.isArray(questions) && questions.some((question) => question?.type === 'budget');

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
  if (field === 'trustees' && index !== undefined)
    return error
      .with({ index: undefined })
      .renamed(() => `--trustees, number ${Number(index) + 1}`);
  if (field !== 'voters' || index === undefined)
    return located(error.renamed(formatPath), description);
  return error.renamed((path) => {
    const voter = path[0] === 'voters' && voters[Number(path[1])];
    if (!voter) return formatPath(path);
    return path[1] === index ? `${list}, row ${voter.row}` : `row ${voter.row}`;
  });
}

export async function writeManifest(path: string | undefined, options: Options): Promise<void> {
  await checkOutput(options);
  // These are read first: --trustees swallows a description that follows it, and this error shows that.
  const trustees = await readTrustees(options.trustees);
  const organiser = await readObject(options.organiser, 'public credential');
  const [source, list] = [sourceOf(path), sourceOf(options.voters)];
  const description = await readJsonAs(source, descriptionIn);
  const listed = await readVoterList(list, 'credential', {
    ...options,
    keepTotals: true, // a row of totals has no credential, so it is refused for that
    budgets: asksForBudgets(description) ? 'required' : undefined,
    names: options.publishNames ? options.nameColumn : undefined,
  });
  const voters = listed.map(({ row: _, text, ...rest }) => ({ credential: text, ...rest }));
  const write = async (board: string | null): Promise<void> => {
    const input = { ...description, voters, organiser, trustees, board };
    const manifest = await createManifest(input).catch((error) =>
      Promise.reject(inInputFiles(error, source.name, list.name, listed)),
    );
    await writeText([`${JSON.stringify(manifest)}\n`], options);
    if (!board) console.error('Receipts will not be signed. With --box they are.');
    console.error(
      `Voters: ${describeVoters(listed, options)}. Manifest id: ${await manifestId(manifest)}`,
    );
  };
  await (options.box === undefined ? write(null) : withReceiptKey(options.box, options, write));
}
