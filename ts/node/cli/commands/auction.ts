// The flags of `blindsum auction`. Each role's code loads when it is called for.
import { type Command, Option } from 'commander';
import { addTableFlags } from '../csv/flags.js';
import {
  addOutputFlags,
  fileName,
  forceOption,
  keyOption,
  required,
  wholeNumber,
} from '../options.js';
import { addCredential, idOption } from '../roles/flags.js';

const ROLES = {
  rehearsal: () => import('../auction/rehearse.js'),
  seller: () => import('../auction/seller.js'),
  bidder: () => import('../auction/bidder.js'),
  evaluator: () => import('../auction/evaluator.js'),
  keyHolder: () => import('../auction/key-holder.js'),
};

const auctionOption = (): Option => required('-a, --auction <file>', 'from "create"');
const timeoutOption = (): Option =>
  new Option('--timeout <seconds>', 'the longest wait for the other party')
    .argParser(wholeNumber)
    .default(120);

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
    .option('--decimals <count>', 'digits after the point in every amount', wholeNumber, 0)
    .option(
      '--bits <count>',
      'of an amount in its smallest unit; fewer are faster',
      wholeNumber,
      40,
    );

function addChecks(auction: Command): void {
  const columns = 'the columns of the auction, the bidder and the amount';
  addOutputFlags(addTableFlags(addTermFlags(auction.command('rehearse')), columns))
    .description('play every role on plain bids, and print the winners and prices as CSV')
    .argument('[csv]', 'rows of auction,bidder,amount (default: standard input)')
    .option('--allow-zero', 'with --lowest, take a bid of zero as a bid')
    .action(async (path, options) => (await ROLES.rehearsal()).rehearse(path, options));
  auction
    .command('show')
    .description('check an auction, and print its id and its terms')
    .argument('[file]', '(default: standard input)')
    .action(async (path) => (await ROLES.seller()).show(path));
}

function addSeller(auction: Command): void {
  const columns = "the columns of the bidders' names and credentials";
  addOutputFlags(addTableFlags(addTermFlags(auction.command('create')), columns))
    .description('fix the terms of an auction')
    .requiredOption('--title <text>', 'what is for sale')
    .addOption(keyOption("key holder's public"))
    .option('--bidders <csv>', 'a name and a public credential in each row (default: anyone)')
    .action(async (options) => (await ROLES.seller()).create(options));
}

function addBidder(auction: Command): void {
  addCredential(auction, "make a bidder's credential");
  auction
    .command('bid')
    .description("seal an amount for the evaluator, and print the bid's code")
    .argument('[amount]', "(default: standard input, which stays out of the shell's history)")
    .addOption(auctionOption())
    .addOption(idOption('auction'))
    .requiredOption('--credential <file>', "the bidder's secret credential")
    .option('--name <name>', 'public, and needed unless the auction lists its bidders')
    .requiredOption('-o, --out <file>', 'the bid', fileName)
    .addOption(forceOption())
    .action(async (amount, options) => (await ROLES.bidder()).bid(amount, options));
}

function addEvaluator(auction: Command): void {
  const step = (name: string): Command =>
    auction.command(name).requiredOption('-b, --box <folder>', 'the box of bids');
  step('open')
    .description('make an empty box in a new folder')
    .addOption(auctionOption())
    .addOption(idOption('auction'))
    .action(async (options) => (await ROLES.evaluator()).open(options));
  step('submit')
    .description('check bids, store them durably, and print a receipt for each')
    .argument('[files...]', '(default: standard input)')
    .action(async (paths, options) => (await ROLES.evaluator()).submit(paths, options));
  step('list')
    .description("print the bids' places, names and codes as CSV")
    .action(async (options) => (await ROLES.evaluator()).list(options));
  step('close')
    .description('take no more bids, for good, and print the id of the list')
    .action(async (options) => (await ROLES.evaluator()).close(options));
  addOutputFlags(step('settle'))
    .description('settle with the key holder, and print the winners and the price as CSV')
    .argument('<command...>', 'after --, what reaches "hold": such as ssh HOST')
    .addOption(timeoutOption())
    .action(async (command, options) => (await ROLES.evaluator()).settle(command, options));
}

function addKeyHolder(auction: Command): void {
  auction
    .command('hold')
    .description('answer "settle" on standard input and output')
    .addOption(auctionOption())
    .addOption(idOption('auction'))
    .addOption(keyOption('secret'))
    .requiredOption('--state <folder>', 'its memory of what it has settled')
    .option('--list-id <id>', 'refuse any list of bids but the one with this id')
    .addOption(timeoutOption())
    .option('-o, --out <file>', 'write the winners and the price here', fileName)
    .option('--list <file>', 'write the bids that took part here', fileName)
    .addOption(forceOption())
    .action(async (options) => (await ROLES.keyHolder()).hold(options));
}

export function addAuction(program: Command): void {
  const auction = program
    .command('auction')
    .description('run or rehearse a sealed-bid auction that opens only its winners and price');
  addChecks(auction.commandsGroup('Anyone:'));
  addSeller(auction.commandsGroup('Seller:'));
  addBidder(auction.commandsGroup('Bidders:'));
  addEvaluator(auction.commandsGroup('Evaluator:'));
  addKeyHolder(auction.commandsGroup('Key holder:'));
}
