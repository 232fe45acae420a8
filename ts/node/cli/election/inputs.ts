// Reads the JSON of a manifest and of an election.
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import { Election, type ElectionJson, type Manifest, TrusteeError } from '../../../voting/index.js';
import { checkManifest } from '../../../voting/manifest.js';
import { isObject } from '../json.js';
import { readJsonAs } from '../roles/json-file.js';
import { sourceOf } from '../streams.js';
import { signal } from '../terminal.js';

export async function manifestIn(json: unknown): Promise<Manifest> {
  if (isObject(json) && 'version' in json && !('trackingCode' in json))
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

export const readManifest = (path: string | undefined): Promise<Manifest> =>
  readJsonAs(sourceOf(path), manifestIn);
