// From a manifest to its board, and from the trustees' messages to an election.
import { existsSync } from 'node:fs';
import { fetchTerms } from '../../../parties/sender.js';
import { invalid } from '../../../runtime/errors.js';
import { Election, type Manifest, manifestId } from '../../../voting/index.js';
import { isObject } from '../json.js';
import type { OutputOptions } from '../options.js';
import { printLines, writeText } from '../output.js';
import { isBoard, type NamedBoard, type NetworkOptions, withBoard } from '../roles/board.js';
import { electionFileOf } from '../roles/box-folder.js';
import { publishTo } from '../roles/host.js';
import { readJsonAs } from '../roles/json-file.js';
import { readObjects } from '../roles/objects.js';
import { checkOutput } from '../roles/outputs.js';
import { describeTerms } from '../roles/terms.js';
import { sourceOf } from '../streams.js';
import { signal } from '../terminal.js';
import { electionIn, manifestIn, readManifest } from './inputs.js';

export async function publish(
  path: string | undefined,
  options: NetworkOptions & { box: string },
): Promise<void> {
  const manifest = await readManifest(path);
  await publishTo(options.box, manifest, options, ({ name }) => printLines(name));
  if (!manifest.board)
    console.error('Receipts are not signed: the manifest was made without --box.');
}

/** Puts an election whose key was made by hand on a board. A new folder stays only if `finish` succeeds. */
export function makeBallotBox(
  where: string,
  election: Election,
  options: NetworkOptions = {},
  finish = async (): Promise<void> => {},
): Promise<void> {
  const { deals, confirmations } = Election.openingOf(election).ceremony;
  return publishTo(where, election.manifest, options, async ({ link, isRemote }) => {
    for (const { bytes } of [...deals, ...confirmations]) await link.post(bytes, { signal });
    if (!isRemote && !existsSync(electionFileOf(where)))
      await writeForVoters(election, { out: electionFileOf(where) });
    await finish();
  });
}

const writeForVoters = (election: Election, options: OutputOptions): Promise<void> =>
  writeText([`${JSON.stringify(election.forVoters())}\n`], options);

export async function open(
  paths: string[],
  options: OutputOptions & NetworkOptions & { manifest: string; box?: string },
): Promise<void> {
  await checkOutput(options);
  const manifest = await readManifest(options.manifest);
  const [deals, confirmations] = await readObjects(paths, 'deal', 'confirmation');
  const election = await Election.create(manifest, deals, confirmations, { signal });
  const write = (): Promise<void> => writeForVoters(election, options);
  await (options.box === undefined
    ? write()
    : makeBallotBox(options.box, election, options, write));
  console.error(`Election id, to publish: ${election.id}`);
}

/** An election once it has its key, and until then its manifest. */
async function shownOn({ link }: NamedBoard): Promise<Election | Manifest> {
  const { terms } = await fetchTerms(link, { signal });
  if (terms.kind !== 'election') throw invalid("This board is not an election's.");
  const { id } = await link.opening({ signal });
  return id ? Election.fetch(link, { signal }) : manifestIn(terms);
}

export async function show(argument: string | undefined, options: NetworkOptions): Promise<void> {
  const shown = (await isBoard(argument))
    ? await withBoard(argument as string, options, shownOn)
    : await readJsonAs<Election | Manifest>(sourceOf(argument), (json) =>
        isObject(json) && 'deals' in json ? electionIn(json) : manifestIn(json),
      );
  const [heading, manifest] =
    shown instanceof Election
      ? [`election: ${shown.id}`, shown.manifest]
      : [`manifest: ${await manifestId(shown)}`, shown];
  await printLines(heading, ...(await describeTerms(manifest)));
}
