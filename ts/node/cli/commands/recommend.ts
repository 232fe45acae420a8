import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Needs, OPERATIONS, PROOF_TYPES } from '../../../recommend/needs.js';
import { explainRecommendation } from '../../../recommend/recommend.js';
import { byteSize, flagOf, wholeNumber } from '../options.js';
import { printLines } from '../output.js';

const EXAMPLE = `
Without --threshold, the first line is what follows --scheme in "blindsum keygen":
  blindsum keygen --out k --scheme $(blindsum recommend --value-bits 64 --additions 1000 | head -n 1)`;

const flagsOf = (options: object): string =>
  Object.entries(options)
    .map(([name, value]) => `${flagOf(name)} ${value}`)
    .join(' ');

function longCount(text: string): bigint {
  if (/^\d+$/.test(text)) return BigInt(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

function printRecommendation({ json, ...needs }: Needs & { json?: boolean }): Promise<void> {
  const { recommendation, sentences } = explainRecommendation(needs);
  if (json) return printLines(JSON.stringify(recommendation));
  const { scheme, options, table } = recommendation;
  const lines = [`${scheme} ${flagsOf(options)}`, ...sentences];
  if (table) lines.push(`Build the table with: blindsum table ${flagsOf(table)} --out FILE`);
  return printLines(...lines);
}

export function addRecommend(program: Command): void {
  program
    .command('recommend')
    .description('name the scheme and options that suit a job, and say why')
    .requiredOption('--value-bits <count>', "every value's size is below 2^count", wholeNumber)
    .requiredOption('--additions <count>', 'in one total: one less than its terms', longCount)
    .option('--security <bits>', '112, 128 (default), 192 or 256', wholeNumber)
    .addOption(
      new Option('--operation <name>', 'what to compute (default: add)').choices(OPERATIONS),
    )
    .option('--weight-bits <count>', 'each term is scaled by a factor below 2^count', wholeNumber)
    .option('--decryptions <count>', 'totals that will be decrypted (default: 100)', wholeNumber)
    .option('--max-table-bytes <size>', 'such as 50MB, or 0 for none (default: 720MB)', byteSize)
    .option('--proofs <types>', `any of ${PROOF_TYPES.join(', ')}, with commas`, (text) =>
      text.split(',').map((type) => type.trim()),
    )
    .addOption(
      new Option(
        '--threshold [dealer]',
        'trustees share the key; "dealer" lets its maker see it',
      ).choices(['dealer']),
    )
    .option('--constant-time', "decryption's time must depend on no secret")
    .option('--interop', 'the keys must pass to python-paillier and paillier-bigint')
    .option('--json', 'print JSON')
    .addHelpText('after', EXAMPLE)
    .action(printRecommendation);
}
