// An analyst's file through the commands themselves.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeXlsx } from 'hucre/xlsx';
import { ROOT } from '../../run.js';
import { duration, megabytes } from '../cells.js';
import { withFolder } from '../folder.js';
import { printRow, printTable } from '../report.js';
import { expectSame, sized } from '../timing.js';

const REGIONS = 20;
const HEADER = ['id', 'Region', 'Salary', 'Bonus'];
/** Has a process print what it has used, as it ends. */
const METER =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

function run(cwd: string, line: string, expectedStatus = 0): NodeJS.ResourceUsage {
  const cli = join(ROOT, 'dist/node/cli/main.js');
  const args = ['--import', METER, cli, ...line.split(' '), '--threads', '1'];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  if (status !== expectedStatus) throw new Error(`"${line}" ended with ${status}: ${stderr}`);
  return JSON.parse(stderr.trim().split('\n').at(-1) as string);
}

/** Writes a payroll as CSV and as a workbook, and gives each region's salaries in cents. */
async function writePayroll(folder: string, length: number): Promise<number[]> {
  const totals = Array.from({ length: REGIONS }, () => 0);
  const rows = Array.from({ length }, (_, at) => {
    const [region, cents] = [at % REGIONS, 3e6 + ((at * at * 7919) % 5_999_993)];
    totals[region] = (totals[region] ?? 0) + cents;
    return [at + 1, `Region ${region}`, cents / 100, at % 7 ? (cents % 99_991) / 100 : 'N/A'];
  });
  const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });
  const lines = rows.map((row) =>
    row.map((cell, at) => (at > 1 && cell !== 'N/A' ? `"${dollars.format(Number(cell))}"` : cell)),
  );
  writeFileSync(join(folder, 'pay.csv'), [HEADER, ...lines].join('\n'));
  const sheets = [{ name: 'Pay', rows: [HEADER, ...rows] }];
  writeFileSync(join(folder, 'pay.xlsx'), await writeXlsx({ sheets }));
  return totals;
}

export const commandLine = (): Promise<void> =>
  withFolder(async (folder) => {
    const totals = await writePayroll(folder, sized(200_000, 200));
    run(folder, 'keygen --out k');
    run(folder, `table --bits ${sized(40, 32)} --max-bytes 8MB --out table`);
    printTable('A payroll by region', ['step', 'time', 'peak memory']);
    const step = (label: string, line: string, status?: number): void => {
      const { userCPUTime, systemCPUTime, maxRSS } = run(folder, line, status);
      printRow(label, duration((userCPUTime + systemCPUTime) / 1000), megabytes(1024 * maxRSS));
    };
    const encrypt = 'encrypt --key k.pub --by Region --decimals 2 --force --out box';
    step('listing the faults, without `--na`', `${encrypt} pay.csv`, 1);
    for (const format of ['csv', 'xlsx']) {
      step(`\`encrypt\`, from .${format}`, `${encrypt} --na N/A pay.${format}`);
      const check = format === 'xlsx' ? step : (_: string, line: string) => run(folder, line);
      check('`sum`', 'sum --key k.pub box --force --out total');
      check('`decrypt`', 'decrypt --key k.key --table table --stats sum total --force --out sums');
      const [, ...rows] = readFileSync(join(folder, 'sums'), 'utf8').trim().split('\n');
      expectSame(rows.map((row) => row.split(',')[1]?.replace('.', '')).join(), totals.join());
    }
  });
