// Making credentials: one's own, or those of a whole list of voters.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { nameKey } from '../../../board/fields.js';
import { toText } from '../../../core/text.js';
import { invalid } from '../../../runtime/errors.js';
import { Credential } from '../../../voting/index.js';
import { safeCsv } from '../csv/output.js';
import { writeKey } from '../key-encoding.js';
import type { OutputOptions } from '../options.js';
import { writeText } from '../output.js';
import { mapWithProgress } from '../roles/map-concurrently.js';
import { writeObject } from '../roles/objects.js';
import { checkOutput, fillNewFolder } from '../roles/outputs.js';
import { sourceOf } from '../streams.js';
import { describeVoters, type ListedVoter, type ListOptions, readVoterList } from './voter-list.js';

/** Writes a new secret credential, and gives its public half. */
async function issue(path: string): Promise<Uint8Array> {
  const credential = await Credential.generate();
  await writeKey(path, credential, { format: 'text' }, { secret: true }).finally(() =>
    credential.dispose(),
  );
  return credential.publicCredential;
}

export async function makeOne({ out }: { out: string }): Promise<void> {
  const [secretPath, publicPath] = [`${out}.key`, `${out}.pub`];
  for (const path of [secretPath, publicPath])
    if (existsSync(path))
      throw invalid(`${path} exists already, and is never overwritten.`, 'Choose another name.');
  await writeObject(await issue(secretPath), { out: publicPath });
  console.error(`Wrote ${publicPath} (to share) and ${secretPath} (to keep secret).`);
}

function checkDistinct(voters: ListedVoter[], source: string): void {
  const rows = new Map<string, number>();
  for (const { text, row } of voters) {
    const earlier = rows.get(nameKey(text));
    if (earlier) {
      const problem = `${source}, row ${row}: This is the name in row ${earlier}, who would get two votes.`;
      throw invalid(problem, 'Remove one, or tell them apart.');
    }
    rows.set(nameKey(text), row);
  }
}

/** The name of a voter's file. The number makes it unique, and the words show whose it is. */
function fileNameOf(name: string, index: number): string {
  const words = name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/(?<=[a-z])\p{M}+/gu, '')
    .normalize('NFC')
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  return `${[...[index + 1, ...(words ?? [])].join('-')].slice(0, 60).join('')}.key`;
}

export async function makeMany(
  path: string | undefined,
  options: ListOptions & OutputOptions & { secrets: string; nameColumn: string },
): Promise<void> {
  const { secrets, nameColumn } = options;
  await checkOutput(options);
  const source = sourceOf(path);
  const voters = await readVoterList(source, nameColumn, { ...options, budgets: 'optional' });
  checkDistinct(voters, source.name);
  await fillNewFolder(secrets, 0o700, async () => {
    const rows = await mapWithProgress('Making credentials', voters, 16, async (voter, index) => {
      const file = fileNameOf(voter.text, index);
      const budget = voter.budget === undefined ? [] : [voter.budget];
      return [voter.text, voter.weight, ...budget, file, toText(await issue(join(secrets, file)))];
    });
    const budget = voters[0]?.budget === undefined ? [] : ['budget'];
    await writeText(
      [safeCsv([['name', 'weight', ...budget, 'file', 'credential'], ...rows])],
      options,
    );
  });
  console.error(
    `Voters: ${describeVoters(voters, options)}. Hand each their file from ${secrets}, and keep no copy.`,
  );
}
