// `invite`: turns secret credentials into the links that their senders and trustees are sent.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Credential } from '../../../board/credential.js';
import { rollAt, termsAt } from '../../../board/link.js';
import { toText } from '../../../core/text.js';
import { applicationOf } from '../../../parties/applications.js';
import { fetchMembership } from '../../../parties/sender.js';
import { invalid } from '../../../runtime/errors.js';
import { fileError } from '../../files.js';
import { safeCsv } from '../csv/output.js';
import type { OutputOptions } from '../options.js';
import { writeText } from '../output.js';
import { remark, signal } from '../terminal.js';
import { type BoxOptions, withBoard, withCredential } from './board.js';
import { isFolder, linkTo } from './links.js';
import { mapWithProgress } from './map-concurrently.js';
import { checkOutput } from './outputs.js';

const PAGES: Record<string, string> = {
  trustee: 'trustee.html',
  voter: 'ballot.html',
  bidder: 'lot.html',
};

/** The files of a folder come in the order of the numbers that "credentials" gave them. */
async function keyFilesIn(path: string): Promise<string[]> {
  if (!isFolder(path)) return [path];
  const names = await readdir(path).catch((cause) =>
    Promise.reject(fileError('read', path, cause)),
  );
  const keys = names.filter((name) => name.endsWith('.key'));
  if (keys.length === 0) throw invalid(`${path} has no .key files.`, 'Check the folder.');
  return keys
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((one) => join(path, one));
}

export async function invite(paths: string[], options: BoxOptions & OutputOptions): Promise<void> {
  await checkOutput(options);
  const files = (await Promise.all(paths.map(keyFilesIn))).flat();
  const rows = await withBoard(options.box, options, async ({ link, name: url, isRemote }) => {
    if (!isRemote) throw invalid('A link needs a server.', "Give the board's address as --box.");
    const terms = await termsAt(link, applicationOf, { signal });
    const roll = await rollAt(link, terms, { signal });
    const { sender } = terms.application.words;
    const holderOf = async (credential: Credential, file: string) => {
      const { trustees, trusteeNames } = terms.json;
      const seat = trustees.indexOf(toText(credential.publicCredential));
      if (seat >= 0) return { role: 'trustee', name: trusteeNames[seat] };
      const listed = roll?.members[roll.numbers.get(toText(Credential.pointOf(credential))) ?? -1];
      // One that replaced a lost credential is known to the board alone.
      const member =
        listed ?? (await fetchMembership(link, credential.publicCredential, { signal }))?.member;
      if (member) return { role: sender, name: member.name };
      throw invalid(
        `${file} is neither a ${sender}'s nor a trustee's invitation.`,
        'Leave it out.',
      );
    };
    return mapWithProgress('Making links', files, 16, (file) =>
      withCredential({}, { credential: file }, async (credential) => {
        const { role, name = '' } = await holderOf(credential, file);
        const secret = credential.toBytes();
        const row = [file, role, name, linkTo(PAGES[role] as string, url, secret)];
        secret.fill(0);
        return row;
      }),
    );
  });
  const csv = safeCsv([['file', 'role', 'name', 'link'], ...rows]);
  await writeText([csv], { ...options, secret: true });
  remark(`Send each their own link from ${options.out}, and keep no copy.`);
}
