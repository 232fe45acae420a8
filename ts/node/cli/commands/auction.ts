// The flags of `blindsum auction`. Each role's code loads when it is called for.
import { type Command, Option } from 'commander';
import { addTableFlags } from '../csv/flags.js';
import { fileName, required, wholeNumber } from '../options.js';
import { idOption } from '../roles/flags.js';

const ROLES = {
  rehearsal: () => import('../auction/rehearse.js'),
  verifier: () => import('../auction/verify.js'),
};

function quorum(text: string): { threshold: number; count: number } {
  const [threshold = 0, count = 0] = text.split('/').map(Number);
  return { threshold, count };
}

const addTermFlags = (command: Command): Command =>
  command
    .addOption(
      required('--rule <rule>', 'what the winners pay').choices([
        'first-price',
        'second-price',
        'uniform-price',
      ]),
    )
    .option('--lowest', 'the lowest bid wins, as in a tender')
    .option('--units <count>', 'for uniform-price: how many bids win', wholeNumber, 1)
    .option('--reserve <amount>', 'the worst bid that can win, and the worst price')
    .option('--no-reserve', "have none, so that where no bid loses a winner's bid is the price")
    .option('--decimals <count>', 'digits after the point in every amount', wholeNumber, 0)
    .option(
      '--bits <count>',
      'of an amount in its smallest unit; fewer are faster',
      wholeNumber,
      40,
    );

function addChecks(auction: Command): void {
  const columns = 'the columns of the auction, the bidder and the amount';
  addTableFlags(addTermFlags(auction.command('rehearse')), columns)
    .description('play every role on plain bids, and print the winners and prices as CSV')
    .argument('[csv]', 'rows of auction,bidder,amount (default: standard input)')
    .option('--allow-zero', 'with --lowest, take a bid of zero as a bid')
    .addOption(
      new Option('--trustees <t/n>', 'it takes t of n to decrypt')
        .argParser(quorum)
        .default(quorum('2/3'), '2/3'),
    )
    .option('-o, --out <folder>', 'keep the record of each auction in this new folder', fileName)
    .action(async (path, options) => (await ROLES.rehearsal()).rehearse(path, options));
  auction
    .command('verify')
    .description('check a published record from end to end, and print the winners and the price')
    .argument('[record]', '(default: standard input)')
    .addOption(idOption('auction'))
    .option(
      '--code <code>',
      'fail unless the bid with this code took part; may be repeated',
      (code, earlier: string[] = []) => [...earlier, code],
    )
    .option('--json', 'print JSON')
    .action(async (path, options) => (await ROLES.verifier()).verify(path, options));
}

export function addAuction(program: Command): void {
  const auction = program
    .command('auction')
    .description(
      'run, rehearse or verify a sealed-bid auction that opens only its winners and price',
    );
  addChecks(auction.commandsGroup('Anyone:'));
}
