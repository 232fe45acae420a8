import { type Command, Option } from 'commander';
import { invalid } from '../../../runtime/errors.js';
import { type Scheme, schemes } from '../../../schemes/list.js';
import { checkWritable } from '../../files.js';
import { passphraseFromEnvironment } from '../../key-file.js';
import { formatOption, type KeyFormat, protectedEncoding, writeKey } from '../key-encoding.js';
import { readPublicKey } from '../keys.js';
import { fileName, forceOption, insecureOption, keyPairOption } from '../options.js';
import { generationOptions, schemeFlagOptions } from '../scheme-flags.js';
import { withProgress } from '../terminal.js';

interface Options extends Record<string, unknown> {
  out: string;
  scheme: string;
  parameters?: string;
  insecure?: boolean;
  format?: KeyFormat;
  protect?: boolean;
  force?: boolean;
}

/** The parameters of another key, whose public half is in a file. */
async function sharedParameters({ scheme, parameters, insecure }: Options): Promise<object> {
  if (parameters === undefined) return {};
  const key = scheme === 'cl' ? await readPublicKey({ key: parameters, insecure }) : undefined;
  if (key && 'parameters' in key) return { parameters: key.parameters };
  const hint = 'Pass --scheme cl, and the file of a public key of cl.';
  throw invalid('--parameters is for keys of cl.', hint);
}

async function keygen(options: Options): Promise<void> {
  const passphrase = passphraseFromEnvironment();
  const { out, scheme, protect = passphrase !== undefined, force: overwrite } = options;
  const { format = protect ? 'pem' : 'text' } = options;
  const wanted = { ...generationOptions(scheme, options), ...(await sharedParameters(options)) };
  const encoding = protect
    ? protectedEncoding(format, passphrase, 'BLINDSUM_PASSPHRASE')
    : { format };
  const [secretPath, publicPath] = [`${out}.key`, `${out}.pub`];
  for (const path of [secretPath, publicPath])
    await checkWritable(path, { overwrite, isKey: path === secretPath });
  const { generateKeys } = await (schemes.find(({ name }) => name === scheme) as Scheme).load();
  const { publicKey, secretKey } = await withProgress('Generating', (watch) =>
    generateKeys({ ...wanted, ...watch }),
  );
  try {
    // The secret goes first: a public key without it would take votes that nobody can read.
    await writeKey(secretPath, secretKey, encoding, { overwrite, secret: true, isKey: true });
    await writeKey(publicPath, publicKey, { format }, { overwrite });
  } finally {
    secretKey.dispose();
  }
  const kept = protect ? 'to keep secret, under BLINDSUM_PASSPHRASE' : 'to keep secret';
  console.error(
    `Wrote ${publicPath} (to share) and ${secretPath} (${kept}), fingerprint ${publicKey.fingerprint}.`,
  );
}

export function addKeygen(program: Command): void {
  const command = program
    .command('keygen')
    .description('make a key pair')
    .addOption(keyPairOption())
    .addOption(
      new Option('--scheme <name>', 'the scheme')
        .choices(schemes.map(({ name }) => name))
        .default('elgamal'),
    );
  for (const option of schemeFlagOptions()) command.addOption(option);
  command
    .option('--parameters <file>', 'cl: share the parameters of this public key', fileName)
    .addOption(insecureOption())
    .addOption(formatOption('text, or pem if BLINDSUM_PASSPHRASE is set'))
    .option('--protect', 'fail unless BLINDSUM_PASSPHRASE is set, which encrypts the secret key')
    .option('--no-protect', 'write it in the clear, even if that is set')
    .addOption(forceOption())
    .action(keygen);
}
