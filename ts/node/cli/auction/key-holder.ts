// The key holder's step. Standard input and output carry the protocol, so results go to files.
import { settleAsKeyHolder } from '../../../auction/index.js';
import { readCode } from '../../../board/fields.js';
import type { SecretKey } from '../../../core/secret-key.js';
import { invalid } from '../../../runtime/errors.js';
import { folderStore } from '../../folder-store.js';
import { readSecretKey } from '../keys.js';
import type { KeyOptions, OutputOptions } from '../options.js';
import { writeText } from '../output.js';
import { checkOutput } from '../roles/outputs.js';
import { signal } from '../terminal.js';
import { type AuctionOptions, readAuction, timeoutOf } from './inputs.js';
import { pipeChannel } from './pipe-channel.js';
import { listCsv, outcomeCsv } from './report.js';

interface Options extends AuctionOptions, KeyOptions, OutputOptions {
  state: string;
  listId?: string;
  list?: string;
  timeout: number;
}

/** How long the evaluator has to read the last output. */
const EXIT_DELAY_MS = 2000;

export async function hold(options: Options): Promise<void> {
  if (process.stdin.isTTY || process.stdout.isTTY) {
    const problem = 'This talks to the evaluator.';
    throw invalid(problem, 'Run it from "blindsum auction settle -- COMMAND".');
  }
  const listFile = options.list === undefined ? undefined : { ...options, out: options.list };
  for (const output of [options, listFile ?? {}]) await checkOutput(output);
  const settings = {
    store: folderStore(options.state),
    listId: options.listId === undefined ? undefined : readCode(options.listId, '--list-id'),
    timeout: timeoutOf(options),
    signal,
  };
  const auction = await readAuction(options);
  const secretKey = (await readSecretKey(options)) as SecretKey;
  const channel = pipeChannel(process.stdin, process.stdout);
  try {
    const outcome = await settleAsKeyHolder(channel, auction, secretKey, settings);
    if (options.out) await writeText([outcomeCsv(auction, outcome)], options);
    if (listFile) await writeText([listCsv(outcome.bids)], listFile);
  } finally {
    secretKey.dispose();
    channel.close();
    // Output that a stalled evaluator never reads would keep the process alive.
    setTimeout(() => process.exit(), EXIT_DELAY_MS).unref();
  }
}
