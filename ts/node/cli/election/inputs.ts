import { BlindsumError, formatPath, invalid, withPlace } from '../../../runtime/errors.js';
import { Election, type ElectionJson, type Manifest, TrusteeError } from '../../../voting/index.js';
import { checkManifest } from '../../../voting/manifest.js';
import { holdsSecretText } from '../../secrets.js';
import { decodeSource, type Source } from '../../text.js';
import { isObject, parseJson } from '../json.js';
import { bounded, checkId } from '../roles/files.js';
import { sourceOf } from '../streams.js';
import { signal } from '../terminal.js';

export const RECORD_START = /^\s*\{\s*"type":\s*"manifest"/;

async function readJson(source: Source): Promise<unknown> {
  const { name } = source;
  let text = '';
  for await (const piece of decodeSource({ name, chunks: bounded(source) })) {
    if (piece.includes('\ufffd'))
      throw invalid(`${name} is not valid UTF-8 text.`, 'Save it as UTF-8, or get it again.');
    text += piece;
  }
  if (RECORD_START.test(text))
    throw invalid(`${name} is an election's record.`, '"blindsum election verify" reads those.');
  try {
    return parseJson(text, name);
  } catch (error) {
    // Valid JSON is not searched: a long list of credentials may hold a secret's start by chance.
    throw holdsSecretText(text) ? invalid(`${name} holds a secret.`, 'Name another file.') : error;
  }
}

export async function manifestIn(json: unknown): Promise<Manifest> {
  if (isObject(json) && 'version' in json)
    return (await checkManifest(json as unknown as Manifest)).manifest;
  const problem = 'This is not a manifest.';
  throw invalid(problem, 'Name the file that "blindsum election manifest" wrote.');
}

export async function electionIn(json: unknown): Promise<Election> {
  if (!(isObject(json) && 'deals' in json))
    throw invalid('This is not an election.', 'Name the file that "blindsum election open" wrote.');
  return Election.fromJSON(json as unknown as ElectionJson, { signal }).catch((error) => {
    if (!(error instanceof TrusteeError) || error.cheated) throw error;
    // The trustees' messages were good when it was written, and they sign every letter of it.
    const problem = 'The election is not as its trustees signed it.';
    const hint = 'Get the file again, and do not edit it.';
    throw new BlindsumError(error.code, problem, { hint, cause: error });
  });
}

export async function readJsonAs<T>(
  source: Source,
  convert: (json: unknown) => Promise<T> | T,
): Promise<T> {
  const json = await readJson(source);
  return withPlace(source.name, () => convert(json)).catch((error) => {
    // A field of the file keeps its name, even if the command has a flag of that name.
    throw error instanceof BlindsumError ? error.renamed(formatPath) : error;
  });
}

export const readManifest = (path: string): Promise<Manifest> =>
  readJsonAs(sourceOf(path), manifestIn);

export interface ElectionOptions {
  election: string;
  electionId?: string;
}

export async function readElection(options: ElectionOptions): Promise<Election> {
  const election = await readJsonAs(sourceOf(options.election), electionIn);
  checkId('election', election.id, options.electionId);
  return election;
}
