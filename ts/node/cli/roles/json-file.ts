// Reads the JSON files that people type or pass on.
import { BlindsumError, formatPath, invalid, withPlace } from '../../../runtime/errors.js';
import { holdsSecretText } from '../../secrets.js';
import { decodeSource, type Source } from '../../text.js';
import { parseJson } from '../json.js';
import { bounded } from './files.js';

export const RECORD_START = /^\s*\{\s*"type":\s*"(terms|manifest)"/;

async function readJson(source: Source): Promise<unknown> {
  const { name } = source;
  let text = '';
  for await (const piece of decodeSource({ name, chunks: bounded(source) })) {
    if (piece.includes('\ufffd'))
      throw invalid(`${name} is not valid UTF-8 text.`, 'Save it as UTF-8, or get it again.');
    text += piece;
  }
  if (RECORD_START.test(text))
    throw invalid(`${name} is a record.`, '"blindsum election verify" reads those of elections.');
  try {
    return parseJson(text, name);
  } catch (error) {
    // Valid JSON is not searched: a long list of credentials may hold a secret's start by chance.
    throw holdsSecretText(text) ? invalid(`${name} holds a secret.`, 'Name another file.') : error;
  }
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
