// The benchmark's command line and what it writes. Nothing here depends on a time.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { schemes } from 'blindsum';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { atLeast, atMost, duration, ofPeer, ratio, stretch } from '../../scripts/bench/cells.js';
import { updatePages } from '../../scripts/bench/docs.js';
import { chooseSections, select } from '../../scripts/bench/filters.js';
import { printRow, printTable } from '../../scripts/bench/report.js';
import { readResults, startResults } from '../../scripts/bench/results.js';
import { runSections } from '../../scripts/bench/run.js';
import { summarise } from '../../scripts/bench/targets.js';
import { execute, ROOT, scratchFolder } from '../support/helpers.js';

const folder = scratchFolder();
const bench = (line, ...more) =>
  execute(
    process.execPath,
    ['--import=tsx', 'scripts/bench/main.ts', ...line.split(' '), ...more],
    { cwd: ROOT },
  );

describe('the command', () => {
  it('measures only what is asked for, and saves numbers with their units', async () => {
    const path = join(folder, 'narrow.json');
    const flags =
      '--quick --runtime node --scheme elgamal-multiplicative elgamal --operation multiply negate sizes --json';
    const { status, stdout } = await bench(flags, path);
    expect(status).toBe(0);
    const { machine, sections, ...rest } = readResults(path);
    expect(rest).toMatchObject({ quick: true, narrowed: true, targets: [] });
    expect(machine.node).toBe(process.versions.node);
    expect(sections).toMatchObject([{ name: 'schemes', status: 'done' }]);

    const timed = { unit: 'ms', value: expect.any(Number) };
    const [times, sizes, ...others] = sections[0].tables;
    expect(times).toMatchObject({
      headings: ['scheme', '`add`', '`negate`'],
      rows: [
        ['elgamal', timed, timed],
        ['elgamal-multiplicative', timed, ''],
      ],
    });
    expect(sizes.rows[0][1]).toEqual({ text: '145 B', value: 145, unit: 'bytes' });
    expect(others).toEqual([]);
    expect(stdout).toContain(`| elgamal | ${times.rows[0][1].text} |`);
  });

  it('refuses an unknown section, and names the known ones', async () => {
    const stderr = expect.stringMatching(/no section "constructor". The sections are arithmetic, /);
    expect(await bench('constructor')).toMatchObject({ status: 1, stdout: '', stderr });
  });
});

describe('filters', () => {
  const USUAL = ['paillier', 'schemes', 'download'];

  it('leave every scheme of the list in by default', () => {
    expect(select({}).variants).toEqual(expect.arrayContaining(schemes.map(({ name }) => name)));
  });

  it.each([
    [[], {}, USUAL],
    [[], { runtime: 'node' }, ['paillier', 'schemes']],
    [[], { runtime: 'chromium' }, ['schemes', 'download']],
    [[], { operation: ['add'] }, ['schemes']],
    [['download', 'paillier', 'download'], {}, ['download', 'paillier']],
  ])('turn %j with %j into %j', (named, filters, expected) => {
    expect(chooseSections(named, USUAL, filters)).toEqual(expected);
  });

  it('refuse what would run nothing, or go unheeded', () => {
    expect(() => select({ scheme: ['rsa'] })).toThrow(/no scheme "rsa". The schemes are elgamal, /);
    expect(() => select({ operation: ['sign'] })).toThrow(/no operation "sign"/);
    expect(() => chooseSections(['download'], USUAL, { runtime: 'node' })).toThrow(/does not run/);
    expect(() => chooseSections(['paillier'], USUAL, { scheme: ['cl'] })).toThrow(/narrow only/);
  });
});

describe('a run', () => {
  it('saves each section as it ends, goes on after a failure, and lists its targets', async () => {
    for (const stream of ['log', 'error']) vi.spyOn(console, stream).mockImplementation(() => {});
    onTestFinished(() => vi.restoreAllMocks());
    const path = join(folder, 'run.json');
    let savedMeanwhile = [];
    const work = Object.entries({
      broken: () => Promise.reject(new Error('A wrong answer.')),
      async sound() {
        savedMeanwhile = readResults(path).sections;
        printTable('Speed', ['job', 'peer', 'ratio', 'target']);
        printRow('add', ofPeer('noble', duration(1.23456)), ratio(3.999), atLeast(3.999, 4));
        printRow('sum', '', ratio(4), atLeast(4, 4));
        printRow('dot', '', ratio(2), stretch(atMost(2, 4)));
      },
    });
    const results = startResults({ quick: false, narrowed: false });
    expect(await runSections(work, results, path)).toBe(false);
    expect(savedMeanwhile).toMatchObject([{ status: 'failed', error: 'Error: A wrong answer.' }]);

    const { sections, targets } = readResults(path);
    expect(sections[1].tables[0].rows[0][1]).toMatchObject({ value: 1.23456, of: 'noble' });
    expect(targets).toMatchObject([
      { table: 'Speed', value: 3.999, relation: '≥', limit: 4, met: false },
      { row: 'sum', met: true },
      { row: 'dot', met: true, stretch: true },
    ]);
    expect(summarise(targets).split('\n')).toEqual([
      'Targets: 1 of 2 met.',
      '- Speed: add, beside noble: ratio 4×, ≥ 4×: MISSED',
      'Stretch targets: 1 of 1 met.',
    ]);
  });
});

describe('the docs', () => {
  const runOf = (title, figure, status = 'done') => {
    const headings = ['job', 'target', 'time', 'its target'];
    const rows = [2, 3].map((limit) => ['$&', atLeast(1, limit), figure, atMost(1, limit)]);
    return { sections: [{ status, tables: [{ title, headings, rows }] }] };
  };
  const pageOf = (title, table) =>
    `<!-- table: ${title} -->\n${table}\nProse.\n\n<!-- table: AB -->\n| x |\n|---|\n| 1 |\n`;
  const tableOf = (figure) => `| job | time |\n|---|---|\n| $& | ${figure} |\n`;

  it('take the last whole table of each title, without its targets', () => {
    const runs = [
      runOf('A', 'older'),
      runOf('A', duration(2)),
      runOf('A', 'half', 'failed'),
      runOf('B', ''),
      runOf('C', 'new'),
    ];
    const pages = [pageOf('A', tableOf('2.00 ms')), pageOf('C', tableOf('new'))];
    const update = { pages, written: ['A', 'C'], unplaced: ['B'] };
    expect(updatePages([pageOf('A', tableOf('old')), pageOf('C', '')], runs)).toEqual(update);
    expect(updatePages(pages, runs)).toEqual(update);
  });

  it.each(['quick', 'narrowed'])('take nothing from a %s run', (kind) => {
    expect(() => updatePages([''], [{ ...runOf('A', ''), [kind]: true }])).toThrow(/only whole/);
  });

  it.each(['benchmarks', 'papers'])('have tables and no verdict in %s.md', (name) => {
    const page = readFileSync(join(ROOT, `docs/${name}.md`), 'utf8');
    expect(page).toMatch(/<!-- table: .* -->\n\|/);
    expect(page).not.toMatch(/: (met|MISSED)\b/);
  });
});
