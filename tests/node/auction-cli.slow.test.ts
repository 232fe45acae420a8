import { cpSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { commandLine } from '../support/election-cli.js';
import { CLI, execute, range, start } from '../support/helpers.js';

describe('blindsum auction rehearse', () => {
  const { run, refuses } = commandLine('auction', 'rehearse', '--bits', '12');
  const HEADER = 'auction,bidder,amount\n';
  const BIDS = `${HEADER}B,north,2.01\nA,east,5\nB,=south,7.5\nB,west,7.50\n`;

  it.each([
    ['--rule first-price --decimals 2', "B,'=south,7.50\nA,east,5.00\n"],
    ['--rule second-price --lowest --decimals 2', 'B,north,7.50\nA,east,5.00\n'],
    ['--rule second-price --reserve 6 --decimals 2', "B,'=south,7.50\nA,,\n"],
    [
      '--rule uniform-price --units 2 --reserve 0 --decimals 2',
      "B,'=south,2.01\nB,west,2.01\nA,east,0.00\n",
    ],
  ])('%s', async (flags, rows) => {
    expect(await run(flags, BIDS)).toBe(`auction,winner,price\n${rows}`);
  });

  it('keeps the order of many auctions, and says nothing else', async () => {
    const rows = range(20).map((lot) => `${lot},a,${lot}\n`);
    const flags = ['auction', 'rehearse', '--rule', 'first-price', '--bits', '5'];
    const input = HEADER + rows.join('');
    expect(await execute(process.execPath, [CLI, ...flags], { input })).toEqual({
      status: 0,
      stdout: `auction,winner,price\n${rows.join('')}`,
      stderr: '',
    });
  });

  it('takes names that look the same for one auction', async () => {
    const text = `${HEADER}Lot é,a,1\nLot\u00a0 e\u0301,b,3\nLot é\u200b,c,2\n`;
    expect(await run('--rule second-price', text)).toBe('auction,winner,price\nLot é,b,2\n');
  });

  it('reads a file as a spreadsheet saves it', async () => {
    const text =
      '\ufeffBids, May\r\n\r\nAmount;Note;Lot;BIDDER\r\n2,5;;1;a\r\n;;;\r\n0,1;x;1;b\r\n';
    expect(await run('--rule second-price --decimals 1 -c lot,bidder,amount', text)).toBe(
      'auction,winner,price\n1,a,0.1\n',
    );
  });

  it('lets a later amount show what an earlier separator means', async () => {
    const text = `${HEADER}1,a,"1,500"\n1,b,"1,117.50"\n`;
    expect(await run('--rule first-price --decimals 2 --bits 18', text)).toBe(
      'auction,winner,price\n1,a,1500.00\n',
    );
  });

  it.each([
    [`${HEADER}1,a,-1\n`, /row 2: An amount must be from 0 to 40\.95/],
    [`${HEADER}1,a,40.96\n`, /OUT_OF_RANGE/],
    [`${HEADER}1,a,1.2345\n`, /row 2, column "amount".*--decimals 4/],
    [`${HEADER}1,a,1,50\n`, /row 2: Cell 4/],
    [`${HEADER}1,,1\n`, /column "bidder": The cell is empty/],
    [`${HEADER}1,a,\n`, /The cell is empty\. Fill it in, or remove the row\.\n/],
    [`${HEADER}1,a,1\n1,A,2\n`, /row 3: This bidder has bid in this auction in row 2/],
    [`${HEADER}x,a,1\nX,b,2\n`, /row 3: This auction differs from that of row 2 only in/],
    [`${HEADER}x.,a,1\nｘ,b,2\n`, /row 3: This auction differs from that of row 2 only in/],
    [`${HEADER}1.63E+11,a,1\n`, /row 2: A spreadsheet has rounded/],
    [HEADER, /no bids/],
    ['1,a,1\n', /no column "auction".*Add a header/],
  ])('refuses %j', async (text, pattern) => {
    expect((await refuses('--rule first-price --decimals 2', pattern, text)).stdout).toBe('');
  });
});

describe('the roles of blindsum auction, as separate processes', () => {
  const { cwd, run, refuses, read, write } = commandLine();
  const hold = (state, ...flags) => [
    ...[process.execPath, CLI, 'auction', 'hold'],
    ...['-a', 'lot', '-k', 'k.key', '--state', state, ...flags],
  ];
  const settle = (box, command, ...flags) => [
    'auction',
    'settle',
    '-b',
    box,
    ...flags,
    '--',
    ...command,
  ];
  const script = (source) => [process.execPath, '-e', source];
  const OUTCOME = 'auction,winner,price\nClock,South,20.01\n';
  const codes = [];

  beforeAll(async () => {
    const names = ['North', 'South', 'East'];
    await Promise.all(
      ['keygen --out k', ...names.map((n) => `auction credential -o ${n}`)].map((l) => run(l)),
    );
    write(
      'bidders.csv',
      `name,credential\n${names.map((n) => `${n},${read(`${n}.pub`)}`).join('')}`,
    );
    await run(
      'auction create --title Clock --rule second-price --decimals 2 -k k.pub --bidders bidders.csv -o lot',
    );
    for (const [at, amount] of ['20.01', '10995116277,75\n', '3'].entries())
      codes.push(
        (await run(`auction bid -a lot --credential ${names[at]}.key -o ${at}.bid`, amount)).trim(),
      );
    await run('auction open -a lot -b box');
    await run('auction submit -b box 0.bid 1.bid');
    cpSync(join(cwd, 'box'), join(cwd, 'short'), { recursive: true });
  });

  it('takes each bidder once, and settles only after the close', async () => {
    await refuses('auction bid -a lot --credential East.key -o x 10995116277.76', /OUT_OF_RANGE/);
    await refuses(
      `auction bid -a lot --auction-id ${'0'.repeat(64)} --credential East.key -o x 1`,
      /KEY_MISMATCH/,
    );
    await run('auction bid -a lot --credential North.key -o again.bid 50');
    const { stdout, stderr } = await refuses(
      'auction submit -b box again.bid lot 2.bid',
      /took 1, and refused 2/,
    );
    expect(stdout).toBe(`file,place,bidder,code\n2.bid,3,East,${codes[2]}\n`);
    expect(stderr).toMatch(/Expected a bid, but this is an auction.*DUPLICATE_BID: again\.bid/s);
    await refuses(settle('box', hold('state')), /WRONG_STATE/);
    expect(statSync(join(cwd, 'box')).mode & 0o077).toBe(0);
    await Promise.all(['box', 'short'].map((box) => run(`auction close -b ${box}`)));
  });

  it('gives up on a key holder that is missing, silent, gone or talks nonsense', async () => {
    await refuses(settle('box', [join(cwd, 'no-such-program')]), /UNAVAILABLE.*did not start/);
    await refuses(
      settle('box', script('process.stdin.resume()'), '--timeout', '1'),
      /UNAVAILABLE.*silent/,
    );
    await refuses(settle('box', script('')), /UNAVAILABLE/);
    await refuses(settle('box', script('console.log("Welcome")')), /INVALID_MESSAGE.*greeting/);
  });

  it('has a key holder give up on a silent evaluator', async () => {
    const [program, ...args] = hold('idle', '--timeout', '1');
    const { status, stderr } = await start(program, args, { cwd, input: null }).ended;
    expect([status, stderr]).toEqual([1, expect.stringMatching(/UNAVAILABLE.*silent/)]);
  });

  it('settles after the key holder is killed halfway, and only that list', async () => {
    const dying = `
      const [program, ...args] = ${JSON.stringify(hold('state'))};
      const child = require('node:child_process').spawn(program, args, { stdio: [0, 'pipe', 2] });
      let size = 0;
      child.stdout.on('data', (bytes) =>
        (size += bytes.length) > 20000 ? child.kill('SIGKILL') : process.stdout.write(bytes));`;
    await refuses(settle('box', script(dying)), /UNAVAILABLE/);
    expect(readdirSync(join(cwd, 'state'))).toEqual([expect.stringMatching(/-list$/)]);
    await refuses(settle('short', hold('state')), /WRONG_STATE.*settles no other/);

    const listId = (await run('auction close -b box')).trim();
    const flags = ['--list-id', listId, '-o', 'outcome.csv', '--list', 'list.csv'];
    expect(await run(settle('box', hold('state', ...flags)))).toBe(OUTCOME);
    expect([read('outcome.csv'), read('list.csv')]).toEqual([
      OUTCOME,
      await run('auction list -b box'),
    ]);
    expect(read('list.csv')).toContain(`\n2,South,${codes[1]}\n`);
  });
});
