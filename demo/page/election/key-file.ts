// The organiser's key as a file (docs/formats/demo.md), with which another browser can take over.
import { fileName, saveFile } from '../shared/files.js';
import { keepFirst, recallAll } from '../shared/store.js';
import { findElection } from './address.js';
import { changeOffice, type Invitee, type Office, publicPartOf } from './office.js';

const FORMAT = 'blindsum organiser key';
const VERSION = 1;
const MAX_BYTES = 100e6;

interface KeyFile {
  format: typeof FORMAT;
  version: number;
  office: Office;
  /** The entries of each folder of `office.trustees`. */
  stores: Record<string, string>[];
}

export async function saveKeyFile(id: string): Promise<Office> {
  const office = await changeOffice(id, (kept) => {
    kept.isSaved = true;
  });
  const stores = await Promise.all(
    (office.trustees ?? []).map(async (folder) =>
      Object.fromEntries(await recallAll<string>(`trustee/${folder}/`)),
    ),
  );
  const file: KeyFile = { format: FORMAT, version: VERSION, office, stores };
  saveFile(fileName(office.title, 'organiser-key.json'), `${JSON.stringify(file)}\n`);
  return office;
}

const isText = (value: unknown): boolean => typeof value === 'string';
const areInvitees = (list: Invitee[]): boolean =>
  Array.isArray(list) &&
  list.every((one) => [one?.credential, one?.name ?? '', one?.email ?? ''].every(isText));

async function read(file: File): Promise<KeyFile> {
  const text = file.size <= MAX_BYTES ? await file.text() : '';
  const parse = async (): Promise<KeyFile | undefined> => JSON.parse(text);
  const parsed = await parse().catch(() => undefined);
  if (parsed?.format !== FORMAT)
    throw new Error(
      "This is not a whole organiser's key. Choose the file whose name ends in organiser-key.json.",
    );
  if (parsed.version !== VERSION)
    throw new Error("This organiser's key is from a later release. Ask for the server's upgrade.");
  const { office, stores } = parsed;
  const folders = office?.trustees ?? [];
  const isWhole =
    [office?.id, office?.title, office?.credential].every(isText) &&
    [office.voters, office.invitations ?? []].every(areInvitees) &&
    [folders, stores].every(Array.isArray) &&
    folders.every((folder, at) => [folder, ...Object.values(stores[at] ?? [0])].every(isText));
  if (isWhole) return parsed;
  throw new Error("This organiser's key is damaged. Choose another copy.");
}

/** Gives the election's id. A key that this browser has already is left as it is. */
export async function restoreKeyFile(file: File): Promise<string> {
  const { office, stores } = await read(file);
  const { terms } = await findElection(office.id);
  if (terms.organiser !== (await publicPartOf(office.credential)))
    throw new Error('This key does not fit its election. Choose another copy.');
  for (const [at, folder] of (office.trustees ?? []).entries())
    for (const [name, text] of Object.entries(stores[at] ?? {}))
      await keepFirst(`trustee/${folder}/${name}`, text);
  await keepFirst(`organiser/${office.id}`, office);
  return office.id;
}
