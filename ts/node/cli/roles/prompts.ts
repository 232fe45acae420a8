// Questions to the person who runs a command. A script answers each with a line of standard input.
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { aborted } from '../../../runtime/abort.js';
import { remark, signal } from '../terminal.js';

const { stdin } = process;

/** One chunk of a pipe may hold several answers, so all questions share one reader. */
let piped: AsyncIterator<string> | undefined;

async function pipedLine(): Promise<string | undefined> {
  piped ??= createInterface({ input: stdin, signal })[Symbol.asyncIterator]();
  stdin.ref?.(); // a file has no such method
  return (await piped.next().finally(() => stdin.unref?.())).value;
}

async function typedLine(isSecret: boolean): Promise<string | undefined> {
  // With `terminal`, the echo is readline's, and goes nowhere.
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: stdin, output, terminal: isSecret, signal });
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  try {
    return (await lines[Symbol.asyncIterator]().next()).value;
  } finally {
    lines.close();
  }
}

/** The answer, unless standard input has ended. A terminal does not show a secret one. */
export async function ask(
  question: string,
  { isSecret = false } = {},
): Promise<string | undefined> {
  const answer = stdin.isTTY ? typedLine(isSecret) : pipedLine();
  remark(question);
  const line = await answer;
  if (signal.aborted) throw aborted(signal);
  return line;
}

/** The word that was chosen. A person is asked until it is one of them, and a script only once. */
export async function choose<const Word extends string>(
  question: string,
  words: readonly Word[],
): Promise<Word | undefined> {
  for (;;) {
    const line = await ask(question);
    const word = words.find((one) => one === line?.trim().toLowerCase());
    if (word || line === undefined || !stdin.isTTY) return word;
  }
}
