// The file of `blindsum serve --config`: the options of `createService` as JSON, which may have
// comments. It may hold tokens, so a message gives a place in it and never a value.
import { dirname, resolve } from 'node:path';
import { MAX_KEY_FILE_BYTES, textOfFile } from '../../core/key-source.js';
import { checkOptions, wrongType } from '../../runtime/arguments.js';
import { invalid, withPlace } from '../../runtime/errors.js';
import { readStart } from '../files.js';
import { holdsSecretText, secretIn } from '../secrets.js';
import { PLAIN_OPTIONS, readSettings, type ServiceOptions } from '../service/settings.js';
import { isObject, parseJson } from './json.js';

type Members = Record<string, unknown>;

/** Whether a value holds a null, which would read as a missing option and so lift a limit unnoticed. */
const holdsNull = (value: unknown): boolean =>
  typeof value === 'object' && (value === null || Object.values(value).some(holdsNull));

/** Reads a secret, which is given as a string or as `{ "env": NAME }`. */
function secretOf(value: unknown, name: string, place: string): unknown {
  if (!isObject(value)) return value;
  const { env, ...others } = value;
  if (typeof env !== 'string' || Object.keys(others).length > 0)
    throw invalid(`${place} must be a string, or {"env": "NAME"}.`);
  const secret = Object.hasOwn(process.env, env) && process.env[env];
  if (secret) return name === 'token' ? secret.trim() : secret;
  throw invalid(`${place}: The environment variable that it names is not set, or is empty.`);
}

/** Fetches secrets from the environment, and resolves paths against the file's folder. */
function resolved(members: unknown, folder: string, place: string): unknown {
  if (!isObject(members)) return members;
  const convert = (name: string, value: unknown): unknown => {
    if (['token', 'passphrase', 'redis', 'workerKey'].includes(name))
      return secretOf(value, name, place + name);
    if (name === 'key' || (name === 'table' && !isObject(value))) {
      if (typeof value !== 'string' || value === '')
        throw wrongType(place + name, "a file's path", value || undefined);
      return resolve(folder, value);
    }
    if ((name !== 'keys' && name !== 'tokens') || place !== '' || !isObject(value)) return value;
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
  const file = await readStart(path, MAX_KEY_FILE_BYTES + 1);
  try {
    if (file.length > MAX_KEY_FILE_BYTES)
      throw invalid(`${path} is too large to be a configuration.`, 'Check the path.');
    if (secretIn(file) || holdsSecretText(textOfFile(file)))
      throw invalid(`${path} holds a secret key.`, 'A configuration gives only the paths of keys.');
    return textOfFile(file);
  } finally {
    file.fill(0);
  }
}

/**
 * Merges the file's options with the flags, which override them, and checks the result. A failure
 * names the file.
 */
export async function readServiceConfig(
  path: string,
  flags: ServiceOptions,
): Promise<ServiceOptions> {
  const parsed = parseJson(await readText(path), path);
  return withPlace(path, () => {
    if (holdsNull(parsed)) throw invalid('No option takes null.', 'Leave it out.');
    const given = resolved(parsed, dirname(path), '') as ServiceOptions;
    checkOptions(given, PLAIN_OPTIONS);
    const options = { ...given, ...flags };
    readSettings(options);
    return options;
  });
}
