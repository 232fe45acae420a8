import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { commandLine } from '../support/election-cli.js';
import { FIXTURES } from '../support/fixtures.js';
import { CLI, execute, range } from '../support/helpers.js';

process.env.BLINDSUM_PASSPHRASE = 'a passphrase for a test';

describe('blindsum auction rehearse', () => {
  const { run, refuses } = commandLine('auction', 'rehearse', '--bits', '12', '--trustees', '1/1');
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
    const flags = ['auction', 'rehearse', '--rule', 'first-price', '--trustees', '1/1'];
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

describe('blindsum auction verify', () => {
  const { cwd, run, refuses, read, write } = commandLine('auction');

  it('checks each record of a rehearsal, and names the line that was changed', async () => {
    const bids = 'auction,bidder,amount\nOld clock,Ann,3\nOld clock,Bob,5\n../x,Cy,1\n';
    await refuses('rehearse --rule second-price --out result.csv', /new folder/, bids);
    expect(await run('rehearse --rule second-price --trustees 2/4 --out records', bids)).toBe(
      'auction,winner,price\nOld clock,Bob,3\n../x,Cy,1\n',
    );
    expect(readdirSync(join(cwd, 'records'))).toEqual(['1-old-clock.jsonl', '2-x.jsonl']);
    const record = read('records/1-old-clock.jsonl');
    expect(await run('verify', record)).toBe('auction,winner,price\nOld clock,Bob,3\n');
    expect(JSON.parse(await run('verify --json records/2-x.jsonl'))).toMatchObject({
      price: '1',
      reason: 'no-losing-bid',
    });
    write('forged', record.replace('"price":"3"', '"price":"4"'));
    const { stdout } = await refuses('verify forged', /forged: Line \d+ \(result\): result\.price/);
    expect(stdout).toBe('');
    await refuses(`verify --code ${'0'.repeat(64)}`, /no bid with the code/, record);
  });
});

/** Has two trustees follow the board in the folder `lot`, each in a process of its own. */
function trusteesOf({ run }) {
  return (flags = '') =>
    Promise.all(
      ['ash', 'elm'].map((name) =>
        run(`trustee lot --yes --state ${name} --invitation ${name}.key${flags}`),
      ),
    );
}
const PARTIES =
  '--box lot --organiser seller.pub --threshold 2 --complaint-seconds 0 --trustees ash.pub elm.pub';
const fingerprintIn = ([output]) => /fingerprint: (\w+)/.exec(output)[1];

describe('the roles of blindsum auction, as separate processes', () => {
  const line = commandLine('auction');
  const { cwd, run, refuses, read, write } = line;
  const follow = trusteesOf(line);
  const CREATE = `create --title Clock --rule second-price --decimals 2 --bits 12 ${PARTIES}`;

  beforeAll(async () => {
    const names = ['North', 'South', 'East'];
    await Promise.all(
      [...names, 'seller', 'ash', 'elm'].map((name) => run(`credential -o ${name}`)),
    );
    const rows = (list) =>
      `name,credential\n${list.map((name) => `${name},${read(`${name}.pub`)}`).join('')}`;
    write('bidders.csv', rows(names));
    write('twice.csv', rows(['North', 'North']));
  });

  it('refuses terms that leave something unsaid, and leaves no folder', async () => {
    await refuses(CREATE, /needs --reserve.*--no-reserve/);
    await refuses(`${CREATE} --no-reserve --closes-at 2020-01-01T00:00Z`, /has passed/);
    await refuses(
      `${CREATE} --no-reserve --bidders twice.csv`,
      /twice\.csv, row 3: .*twice\.csv, row 2/,
    );
    expect(existsSync(join(cwd, 'lot'))).toBe(false);
  });

  it('holds an auction from its terms to its verified record', async () => {
    expect(await run(`${CREATE} --reserve 5 --currency EUR --bidders bidders.csv`)).toBe('lot\n');
    const id = fingerprintIn(await follow(' --until-open'));
    expect(await run('show lot')).toMatch(new RegExp(`^auction: ${id}\\n.*reserve: 5.00\\n`, 's'));

    const bid = (name, flags = '') =>
      `bid -b lot --auction-id ${id} --credential ${name}.key -o ${name}.receipt${flags}`;
    await refuses(bid('East'), /OUT_OF_RANGE/, '40.96');
    await refuses(bid('East'), /below the reserve/, '4.99');
    await refuses(bid('seller'), /UNAUTHORIZED/, '9');
    await refuses(bid('East').replace(id, '0'.repeat(64)), /KEY_MISMATCH/, '9');
    await run(bid('East', ' --even-if-it-cannot-win'), '4.99');
    await run(bid('North', ' 20.01'));
    const code = (await run(bid('South'), '40,95\n')).trim();
    await refuses(bid('North', ' --force 30'), /DUPLICATE_BID/);

    await refuses('close -b lot --credential North.key', /UNAUTHORIZED/);
    await run('close -b lot --credential seller.key');
    await follow();
    expect(await run('find North.receipt -b lot')).toBe('counted\n');
    const outcome = 'auction,winner,price\nClock,South,20.01\n';
    expect(await run('verify lot --receipt North.receipt --out record')).toBe(outcome);
    expect(await run(`verify record --auction-id ${id} --code ${code}`)).toBe(outcome);
  });
});

describe('an auction that version 1 stored', () => {
  const line = commandLine('auction');
  const { cwd, run, refuses } = line;
  const follow = trusteesOf(line);
  const OUTCOME = 'auction,winner,price\nClock,North,7.25\n';
  cpSync(join(FIXTURES, 'auction'), cwd, { recursive: true });

  it('shows its bids and its outcome', async () => {
    expect(await run('list --box box')).toMatch(/^place,bidder,code\n1,North,/);
    expect(await run('outcome --box box --state holder')).toBe(OUTCOME);
    await refuses('outcome --box box --state mistyped', /no outcome/);
    await refuses('close --box box', /auction resume/);
  });

  it('is finished by trustees, once its holder has dealt them the key', async () => {
    const settled = readdirSync(join(cwd, 'holder')).find((name) => name.endsWith('-outcome'));
    rmSync(join(cwd, 'holder', settled));
    await Promise.all(['seller', 'ash', 'elm'].map((name) => run(`credential -o ${name}`)));
    await run(`resume box ${PARTIES}`);
    const id = fingerprintIn(await follow(' --until-open'));
    await run(`deal-key -b lot --auction-id ${id} -a box/auction -k holder.key --state holder`);
    await run('submit -b lot', await run('list --box box --bids'));
    await run('close -b lot --credential seller.key');
    await follow();
    expect(await run('verify lot')).toBe(OUTCOME);
  });
});
