// The evaluator's steps: a box of bids in a folder, and its side of the settlement.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { BidBox } from '../../../auction/index.js';
import { toText } from '../../../core/text.js';
import { BlindsumError, describeCause, unavailable } from '../../../runtime/errors.js';
import type { Channel } from '../../../two-party/channel.js';
import type { OutputOptions } from '../options.js';
import { printLines, writeText } from '../output.js';
import { checkOutput } from '../roles/outputs.js';
import { SubmissionFolder, submitAll } from '../roles/submissions.js';
import { remark, withProgress } from '../terminal.js';
import { type AuctionOptions, readAuction, timeoutOf } from './inputs.js';
import { pipeChannel } from './pipe-channel.js';
import { LIST_HEADER, listCsv, listRow, outcomeCsv } from './report.js';

interface Options {
  box: string;
}

const FOLDER = new SubmissionFolder('auction', 'auction', 'bids.log');
/** How long the key holder's command has to write its files and end, before it is killed. */
const GRACE_MS = 5000;

const withBidBox = (folder: string, work: (box: BidBox) => Promise<void>): Promise<void> =>
  FOLDER.use(
    folder,
    (auction) => readAuction({ auction }),
    async (auction, log) => work(await BidBox.open(auction, log)),
  );

/** Makes the bid box. Only its owner can read the folder, since the key holder could open what is in it. */
export async function open(options: Options & AuctionOptions): Promise<void> {
  await FOLDER.make(options.box, toText((await readAuction(options)).toBytes()), undefined, 0o700);
}

export function submit(paths: string[], options: Options): Promise<void> {
  return withBidBox(options.box, (box) =>
    submitAll(paths, {
      kinds: ['bid'],
      header: ['file', ...LIST_HEADER],
      code: 'INVALID_MESSAGE',
      submit: async ({ bytes }) => listRow(await box.submit(bytes)),
    }),
  );
}

export function list(options: Options): Promise<void> {
  return withBidBox(options.box, (box) => writeText([listCsv(box.list())], {}));
}

export function close(options: Options): Promise<void> {
  return withBidBox(options.box, async (box) => {
    await printLines(await box.close());
    remark(`Closed. Bids: ${box.list().length}.`);
  });
}

/** Talks to a program on its standard input and output. No shell sees its arguments. */
async function withProgram<T>(
  [program = '', ...args]: string[],
  talk: (channel: Channel) => Promise<T>,
): Promise<T> {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(child, 'spawn').catch((cause) => {
    const problem = `The key holder's command did not start (${describeCause(cause)}).`;
    throw unavailable(problem, 'Check what follows "--".', cause);
  });
  const ended = once(child, 'exit');
  const channel = pipeChannel(child.stdout, child.stdin);
  try {
    return await talk(channel);
  } finally {
    channel.close();
    const timer = setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
    await ended.finally(() => clearTimeout(timer));
    child.stdin.destroy();
  }
}

export async function settle(
  command: string[],
  options: Options & OutputOptions & { timeout: number },
): Promise<void> {
  await checkOutput(options);
  const timeout = timeoutOf(options);
  await withBidBox(options.box, async (box) => {
    if (box.state === 'open')
      throw new BlindsumError('WRONG_STATE', 'The auction is still open.', 'Run "close" first.');
    const outcome = await withProgram(command, (channel) =>
      withProgress('Settling', (watch) => box.settle(channel, { ...watch, timeout })),
    );
    await writeText([outcomeCsv(box.auction, outcome)], options);
  });
}
