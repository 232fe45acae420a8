// `npm run learn -- data.csv`: trains a model between two parties that each get some of a file's
// columns, and reports its accuracy and its cost.
import { resolve } from 'node:path';
import { BlindsumError } from 'blindsum';
import { Command, Option } from 'commander';
import { type Layout, readDataset } from './dataset.js';
import { rehearse } from './rehearse.js';
import { type Choices, MODELS, readSettings, SCHEMES } from './settings.js';

const list = (text: string): string[] => text.split(',').map((name) => name.trim());

async function learn(file: string, options: Choices & Layout): Promise<void> {
  // npm runs a script in the package's folder, and says where it was called.
  const dataset = await readDataset(resolve(process.env.INIT_CWD ?? '.', file), options);
  const { guest, host, truth } = dataset;
  const widest = Math.max(guest.training.length, host.training.length);
  const settings = readSettings({ batch: Math.max(64, 3 * widest), ...options });
  console.log(`Rows: ${guest.labels.length} to train on, ${truth.length} held out`);
  console.log(
    `Features: ${guest.training.length} with the guest, ${host.training.length} with the host`,
  );
  console.log(`Model: ${settings.model} on ${settings.scheme}, ${settings.iterations} iterations`);

  const { correct, msPerIteration, bytesPerIteration } = await rehearse(
    settings,
    dataset,
    (done) => {
      const progress = done < settings.iterations ? `Iteration ${done + 1}` : '';
      if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${progress}`);
    },
  );
  const percent = ((100 * correct) / truth.length).toFixed(1);
  console.log(`Accuracy: ${percent}%, ${correct} of ${truth.length}`);
  console.log(
    `Each iteration: ${Math.round(bytesPerIteration)} bytes, ${Math.round(msPerIteration)} ms of processor time`,
  );
}

await new Command('npm run learn --')
  .description('Vertical federated learning between two parties, on the columns of one file.')
  .argument('<file>', 'a CSV file of numeric features and a label with two values')
  .option('--label <column>', 'by name or number (default: the last)')
  .option('--host <columns>', "the host's features (default: the second half)", list)
  .option('--ignore <columns>', 'columns that are no features, such as an id', list)
  .option('--header-row <number>', 'where the header is, if it cannot be told', Number)
  .option('--no-header', 'the first row is data, if that cannot be told')
  .option('--first-row <number>', 'where the data starts, if it cannot be told', Number)
  .option('--encoding <name>', 'such as windows-1252 (default: UTF-8)')
  .option('--separator <character>', 'between cells, if it cannot be told')
  .option('--decimal-mark <mark>', '"." or ",", if it cannot be told')
  .addOption(new Option('--model <name>', 'default: vflwc').choices(MODELS))
  .addOption(new Option('--scheme <name>', 'default: elgamal').choices(SCHEMES))
  .option('--key-bits <bits>', 'of a Paillier key (default: 3072)', Number)
  .option('--iterations <count>', 'steps (default: 40) or trees (default: 10)', Number)
  .option('--rate <number>', 'the learning rate (default: 0.2, or for trees 0.3)', Number)
  .option('--batch <rows>', 'rows in a step (default: 64, or three for each feature)', Number)
  .option('--depth <levels>', 'of a tree (default: 3)', Number)
  .option('--bins <count>', 'for each feature of a tree (default: 16)', Number)
  .option('--precision <bits>', 'after the point, in encrypted values (default: 16)', Number)
  .option('--no-packing', 'one value in each ciphertext')
  .action(learn)
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof BlindsumError)) throw error;
    console.error(`${error.code}: ${error.message}`);
    process.exitCode = 1;
  });
