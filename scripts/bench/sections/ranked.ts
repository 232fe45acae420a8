// The mayoral election of Minneapolis in 2017, by the commands that a user would run.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../run.js';
import { duration, megabytes } from '../cells.js';
import { withFolder } from '../folder.js';
import { printRow, printSkipped, printTable } from '../report.js';
import { expectSame, pace } from '../timing.js';

const TITLE = 'Minneapolis 2017';
const DATA = join(ROOT, '../shared/data/minneapolis-2017.csv');
const LAST_ROUND = '18,Jacob Frey,46704\n18,Raymond Dehn,34970\n';
/** A quick run takes only the last rows, each of which is one ballot. */
const QUICK_ROWS = 100;
const REPORT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

/** Runs `blindsum election …`, prints its row, and gives its output. */
async function timed(label: string, ...args: string[]): Promise<string> {
  const command = ['--import', REPORT_USAGE, join(ROOT, 'dist/node/cli/main.js'), 'election'];
  const start = performance.now();
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [...command, ...args]);
  const time = performance.now() - start;
  const usage: NodeJS.ResourceUsage = JSON.parse(stderr.trimEnd().split('\n').at(-1) ?? '');
  const processorTime = (usage.userCPUTime + usage.systemCPUTime) / 1000;
  printRow(label, duration(time), duration(processorTime), megabytes(usage.maxRSS * 1024));
  return stdout;
}

export async function ranked(): Promise<void> {
  if (!existsSync(DATA)) return printSkipped(TITLE, 'its ballots are not in ../shared');
  await withFolder(async (folder) => {
    const [ballots, record, decrypted] = ['ballots.csv', 'record.jsonl', 'decrypted.csv'].map(
      (name) => join(folder, name),
    ) as [string, string, string];
    const [header, ...all] = readFileSync(DATA, 'utf8').trimEnd().split(/\r?\n/);
    const rows = pace.quick ? all.slice(-QUICK_ROWS) : all;
    writeFileSync(ballots, [header, ...rows].join('\n'));

    printTable(TITLE, ['job', 'time', 'processor time', 'peak memory']);
    const flags = ['--ranked', 'irv', '--trustees', '2/4', '--out', record];
    const rounds = await timed('`election rehearse`: every role', 'rehearse', ballots, ...flags);
    await timed('`election verify`', 'verify', record, '--rankings', decrypted);
    printRow('the size of the record', '', '', megabytes(statSync(record).size));

    const opened = readFileSync(decrypted, 'utf8').trimEnd().split('\n').slice(1);
    expectSame(opened.sort().join('\n'), rows.toSorted().join('\n'));
    if (!pace.quick) expectSame(rounds.slice(-LAST_ROUND.length), LAST_ROUND);
  });
}
