import { realpath } from 'node:fs/promises';
import type { Command } from 'commander';
import { SecretKey } from '../../../core/secret-key.js';
import { invalid } from '../../../runtime/errors.js';
import { passphraseFromEnvironment, withKeyFile } from '../../key-file.js';
import { formatOption, type KeyFormat, protectedEncoding, writeKey } from '../key-encoding.js';
import { fileName, forceOption, insecureOption, type KeyOptions, keyOption } from '../options.js';

interface Options extends KeyOptions {
  out: string;
  format?: KeyFormat;
  public?: boolean;
  protect?: boolean;
  force?: boolean;
}

const isSameFile = (a: string, b: string): Promise<boolean> =>
  Promise.all([realpath(a), realpath(b)]).then(
    ([first, second]) => first === second,
    () => false,
  );

async function convert(options: Options): Promise<void> {
  const { anyKeyIn } = await import('../any-key.js');
  const { key: source, ...origin } = await withKeyFile(options.key, (file) =>
    anyKeyIn(file, options),
  );
  try {
    const publicKey = source instanceof SecretKey ? source.publicKey : source;
    const key = options.public ? publicKey : source;
    // If the digits were an x-only point, they would be public, and anyone could use them as the secret.
    if (origin.format === 'hex' && key !== source) {
      throw invalid(
        'These 64 hex digits may be a secret key or an x-only public key.',
        'For a secret key, convert it without --public first. For a public key, put 02 before the digits.',
      );
    }
    const secret = key instanceof SecretKey;
    const passphrase = process.env.BLINDSUM_NEW_PASSPHRASE || passphraseFromEnvironment();
    const {
      out,
      format = origin.format === 'der' ? 'der' : 'pem',
      protect = secret && passphrase !== undefined,
    } = options;
    if (protect && !secret)
      throw invalid('A public key takes no passphrase.', 'Leave out --protect.');
    const encoding = protect
      ? protectedEncoding(format, passphrase, 'BLINDSUM_NEW_PASSPHRASE')
      : { format };
    const isInPlace = await isSameFile(options.key, out);
    if (isInPlace && (origin.isForeign || key !== source)) {
      const problem = `Could not write ${out}: it would lose the file that it is made from.`;
      throw invalid(problem, 'Choose another name.');
    }
    // The only secret key that it may replace is the one that it has just read.
    await writeKey(out, key, encoding, { overwrite: options.force, secret, isKey: isInPlace });
    const state = secret
      ? `a secret key ${protect ? 'under a' : 'with no'} passphrase`
      : 'a public key';
    const identity = `${publicKey.scheme}, fingerprint ${publicKey.fingerprint}`;
    console.error(`Wrote ${out}: ${state}, as ${format} (${identity}).`);
  } finally {
    if (source instanceof SecretKey) source.dispose();
  }
}

export function addConvert(program: Command): void {
  program
    .command('convert')
    .description("change a key file's format or passphrase, or read another program's key")
    .addOption(keyOption('public or secret'))
    .requiredOption('-o, --out <file>', 'the new file; with --force it may be the same', fileName)
    .addOption(formatOption('der for a DER file, otherwise pem'))
    .option('--public', 'write the public half of a secret key')
    .option(
      '--protect',
      'fail unless BLINDSUM_NEW_PASSPHRASE or BLINDSUM_PASSPHRASE can encrypt it',
    )
    .option('--no-protect', 'write it in the clear, even if one of those is set')
    .addOption(insecureOption())
    .addOption(forceOption())
    .action(convert);
}
