// `blindsum serve` on loopback at twice its capacity.
import { spawn } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, type IncomingMessage, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type PublicKey, toText } from 'blindsum';
import { generateKeys } from 'blindsum/elgamal';
import { ROOT } from '../../run.js';
import { atMost, count, duration, megabytes, ratio, showing } from '../cells.js';
import { printRow, printTable } from '../report.js';
import { median, sized } from '../timing.js';

const TABLE = { bits: 36, maxBytes: 11e6 };
const BATCH = 10;
/** Small enough to fill within seconds, on a slow machine too. */
const MAX_QUEUE = 128;
const DIFFERENT_REQUESTS = 200;
const CAPACITY_SECONDS = 5;
const CAPACITY_CALLERS = 8;
/** Of the peak memory, once the queue has filled and the heap has settled. */
const MAX_GROWTH = 1.1;
const TOKENS = { bulk: randomUUID(), probe: randomUUID() };

interface Question {
  body: string;
  answer: string;
}
type Outcome = 'right' | 'wrong' | 'refused' | 'other';

// With a timeout it heeds the server's, and uses no idle connection just as that closes.
const agent = new Agent({ keepAlive: true, timeout: 60_000 });

async function question(publicKey: PublicKey, length: number): Promise<Question> {
  const values = Array.from({ length }, () => randomInt(1 - 2 ** TABLE.bits, 2 ** TABLE.bits));
  return {
    body: JSON.stringify({ ciphertexts: (await publicKey.encryptMany(values)).map(toText) }),
    answer: JSON.stringify({ plaintexts: values.map(String) }),
  };
}

async function send(url: string, token: string, body?: string): Promise<IncomingMessage> {
  const headers = { authorization: `Bearer ${token}` };
  const sent = request(url, { agent, headers, method: body ? 'POST' : 'GET' }).end(body);
  return (await once(sent, 'response'))[0];
}

async function ask(url: string, token: string, { body, answer }: Question): Promise<Outcome> {
  try {
    const response = await send(`${url}/v1/decrypt`, token, body);
    const got = await text(response);
    if (response.statusCode === 200) return got === answer ? 'right' : 'wrong';
    return response.statusCode === 429 && response.headers['retry-after'] ? 'refused' : 'other';
  } catch {
    return 'other';
  }
}

async function residentBytes(url: string): Promise<number> {
  const metrics = await text(await send(`${url}/metrics`, TOKENS.probe));
  return Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1]);
}

/** Answers a second, for callers that each wait for one answer before they ask again. */
async function capacityOf(askOne: () => Promise<Outcome>, seconds: number): Promise<number> {
  const start = performance.now();
  let answered = 0;
  const caller = async (): Promise<void> => {
    for (; performance.now() - start < 1000 * seconds; answered++)
      if ((await askOne()) !== 'right') throw new Error('A request failed below capacity.');
  };
  await Promise.all(Array.from({ length: CAPACITY_CALLERS }, caller));
  return (1000 * answered) / (performance.now() - start);
}

async function overload(
  url: string,
  publicKey: PublicKey,
  title: string,
  seconds: number,
): Promise<void> {
  const questions: Question[] = [];
  while (questions.length < DIFFERENT_REQUESTS) questions.push(await question(publicKey, BATCH));
  const askOne = (): Promise<Outcome> =>
    ask(url, TOKENS.bulk, questions[randomInt(questions.length)] as Question);
  await capacityOf(askOne, 1);
  const capacity = await capacityOf(askOne, sized(CAPACITY_SECONDS, 1));

  const counts = { right: 0, wrong: 0, refused: 0, other: 0 };
  const start = performance.now();
  const elapsed = (): number => (performance.now() - start) / 1000;
  const waits: number[] = [];
  const peaks = [0, 0, 0];
  const probe = async (): Promise<void> => {
    for (; elapsed() < seconds; await sleep(200)) {
      const third = Math.min(2, Math.floor((3 * elapsed()) / seconds));
      peaks[third] = Math.max(peaks[third] ?? 0, await residentBytes(url));
      const single = await question(publicKey, 1);
      const asked = performance.now();
      const outcome = await ask(url, TOKENS.probe, single);
      waits.push(performance.now() - asked);
      if (outcome !== 'right') counts[outcome === 'wrong' ? 'wrong' : 'other']++;
    }
  };
  const open = new Set<Promise<unknown>>([probe()]);
  let sent = 0;
  for (; elapsed() < seconds; await sleep(5)) {
    for (const due = 2 * capacity * elapsed(); sent < due; sent++) {
      const call = askOne().then((outcome) => {
        counts[outcome]++;
        open.delete(call);
      });
      open.add(call);
    }
  }
  const rate = counts.right / elapsed();
  await Promise.all(open);

  const perSecond = showing('per second', (value) => `${value.toFixed(0)} requests a second`);
  const growth = (peaks[2] as number) / (peaks[1] as number);
  printTable(title, ['what', 'figure', 'target']);
  printRow('capacity', perSecond(capacity), '');
  printRow('requests sent', count(sent), '');
  printRow('answered', count(counts.right), '');
  printRow('refused with 429', count(counts.refused), '');
  printRow('answers a second, against capacity', ratio(rate / capacity), '');
  printRow('wrong answers', count(counts.wrong), atMost(counts.wrong, 0, count));
  printRow('other failures', count(counts.other), atMost(counts.other, 0, count));
  for (const [third, name] of ['first', 'middle', 'last'].entries())
    printRow(`peak memory in the ${name} third`, megabytes(peaks[third] as number), '');
  printRow('the last peak against the middle one', ratio(growth), atMost(growth, MAX_GROWTH));
  printRow('one value for another token, median', duration(median(waits)), '');
  printRow('the same, longest', duration(Math.max(...waits)), '');
}

async function underLoad(title: string, seconds: number): Promise<void> {
  const { publicKey, secretKey } = await generateKeys();
  const folder = mkdtempSync(join(tmpdir(), 'blindsum-bench-'));
  const scope = { keys: ['default'], operations: ['decrypt', 'metrics'] };
  const tokens = {
    bulk: { token: TOKENS.bulk, ...scope },
    probe: { token: TOKENS.probe, ...scope },
  };
  writeFileSync(join(folder, 'k.key'), secretKey.toBytes());
  writeFileSync(
    join(folder, 'config'),
    JSON.stringify({ key: 'k.key', table: TABLE, tokens, maxQueue: MAX_QUEUE }),
  );
  const flags = ['--config', join(folder, 'config'), '--port', '0', '--threads', '1'];
  const child = spawn(process.execPath, [join(ROOT, 'dist/node/cli/main.js'), 'serve', ...flags], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    let url = '';
    for await (const line of createInterface(child.stdout)) {
      if (line === 'Ready.') return await overload(url, publicKey, title, seconds);
      url = line.replace('Listening on ', '');
    }
    throw new Error('The service did not start.');
  } finally {
    agent.destroy();
    child.kill();
    rmSync(folder, { recursive: true });
  }
}

export const service = (): Promise<void> => underLoad('The service for 30 seconds', sized(30, 3));

export const serviceLong = (): Promise<void> =>
  underLoad('The service for ten minutes', sized(600, 3));
