// The file of `blindsum serve --config`: the options of `createService` as JSON, which may have
// comments. It may hold tokens, so a message gives a place in it and never a value.
import { dirname, resolve } from 'node:path';
import { ChunkReader } from '../../core/chunk-reader.js';
import { invalid, located } from '../../core/failures.js';
import { MAX_KEY_FILE_BYTES, textOfFile } from '../../core/key-source.js';
import { checkOptions, wrongType } from '../../runtime/arguments.js';
import { readChunks } from '../files.js';
import { holdsSecretText, secretIn } from '../secrets.js';
import { PLAIN_OPTIONS, readSettings, type ServiceOptions } from '../service/settings.js';
import { parseJson } from './json.js';

type Members = Record<string, unknown>;

const isMembers = (value: unknown): value is Members =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** As a missing option, it would lift a limit in silence. */
const holdsNull = (value: unknown): boolean =>
  typeof value === 'object' && (value === null || Object.values(value).some(holdsNull));

/** A secret is a string, or `{ "env": NAME }`. */
function secretOf(value: unknown, place: string): unknown {
  if (!isMembers(value)) return value;
  const { env, ...others } = value;
  if (typeof env !== 'string' || Object.keys(others).length > 0)
    throw invalid(`${place} must be a string, or {"env": "NAME"}.`);
  const secret = Object.hasOwn(process.env, env) && process.env[env];
  if (secret) return place.endsWith('token') ? secret.trim() : secret;
  throw invalid(`${place}: The environment variable that it names is not set, or is empty.`);
}

/** The same members, with secrets fetched and with paths that start at the file's folder. */
function resolved(members: unknown, folder: string, place: string): unknown {
  if (!isMembers(members)) return members;
  const convert = (name: string, value: unknown): unknown => {
    if (['token', 'passphrase', 'redis', 'workerKey'].includes(name))
      return secretOf(value, place + name);
    if (name === 'key' || (name === 'table' && !isMembers(value))) {
      if (typeof value !== 'string' || value === '')
        throw wrongType(place + name, "a file's path", value || undefined);
      return resolve(folder, value);
    }
    if ((name !== 'keys' && name !== 'tokens') || place !== '' || !isMembers(value)) return value;
    return mapMembers(value, (own, entry) => resolved(entry, folder, `${name}.${own}.`));
  };
  return mapMembers(members, convert);
}

function mapMembers(members: Members, convert: (name: string, value: unknown) => unknown): Members {
  return Object.fromEntries(
    Object.entries(members).map(([name, value]) => [name, convert(name, value)]),
  );
}

async function readText(path: string): Promise<string> {
  const reader = new ChunkReader(readChunks(path));
  const file = await reader.read(MAX_KEY_FILE_BYTES + 1).finally(() => reader.close());
  try {
    if (file.length > MAX_KEY_FILE_BYTES)
      throw invalid(`${path} is too large to be a configuration.`, 'Check the path.');
    if (secretIn(file) || holdsSecretText(textOfFile(file)))
      throw invalid(`${path} holds a secret key. A configuration gives only the paths of keys.`);
    return textOfFile(file);
  } finally {
    file.fill(0);
  }
}

/** The file's options under those of the flags, checked together. A failure names the file. */
export async function readServiceConfig(
  path: string,
  flags: ServiceOptions,
): Promise<ServiceOptions> {
  const parsed = parseJson(await readText(path), path);
  try {
    if (holdsNull(parsed)) throw invalid('No option takes null.', 'Leave it out.');
    const given = resolved(parsed, dirname(path), '') as ServiceOptions;
    checkOptions(given, PLAIN_OPTIONS);
    const options = { ...given, ...flags };
    readSettings(options);
    return options;
  } catch (error) {
    throw located(error, path);
  }
}
