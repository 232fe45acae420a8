// The flags of `blindsum auction`. Each role's code loads when it is called for.
import type { Command } from 'commander';
import { addTableFlags } from '../csv/flags.js';
import { fileName, forceOption, keyOption, required, wholeNumber } from '../options.js';
import {
  addCancel,
  addClose,
  addComplain,
  addFind,
  addFollow,
  addInvite,
  addReplace,
  addServe,
  addStatus,
} from '../roles/commands.js';
import {
  addBoxFlags,
  addCredential,
  addNetworkFlags,
  BOARD,
  credentialOption,
  idOption,
  quorumOption,
  receiptOption,
  repeated,
} from '../roles/flags.js';

const ROLES = {
  rehearsal: () => import('../auction/rehearse.js'),
  verifier: () => import('../auction/verify.js'),
  seller: () => import('../auction/seller.js'),
  bidder: () => import('../auction/bidder.js'),
  stored: () => import('../auction/stored.js'),
};

const BITS = 'of an amount in its smallest unit; fewer are faster';

const addPricingFlags = (command: Command): Command =>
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
    .option('--decimals <count>', 'digits after the point in every amount', wholeNumber, 0);

const addPartyFlags = (command: Command): Command =>
  addNetworkFlags(command)
    .requiredOption(
      '-b, --box <host>',
      "a new folder, or a server's address with its token in BLINDSUM_TOKEN",
    )
    .requiredOption('--organiser <file>', "the seller's public credential")
    .requiredOption('--trustees <files...>', "each trustee's public invitation, in order")
    .option('--trustee-names <names...>', 'what each trustee is called')
    .requiredOption('--threshold <count>', 'how many trustees it takes to settle', wholeNumber)
    .option(
      '--complaint-seconds <count>',
      'how long trustees wait after the close (default: 3600)',
      wholeNumber,
    );

function addChecks(auction: Command): void {
  const columns = 'the columns of the auction, the bidder and the amount';
  addTableFlags(addPricingFlags(auction.command('rehearse')), columns)
    .description('play every role on plain bids, and print the winners and prices as CSV')
    .argument('[csv]', 'rows of auction,bidder,amount (default: standard input)')
    .option('--bits <count>', `${BITS} (default: as few as hold every amount)`, wholeNumber)
    .option('--allow-zero', 'with --lowest, take a bid of zero as a bid')
    .addOption(quorumOption())
    .option('-o, --out <folder>', 'keep the record of each auction in this new folder', fileName)
    .action(async (path, options) => (await ROLES.rehearsal()).rehearse(path, options));
  addNetworkFlags(auction.command('show'))
    .description('check an auction, and print its id and its terms')
    .argument('<board>', BOARD)
    .action(async (board, options) => (await ROLES.seller()).show(board, options));
  addStatus(auction);
  addNetworkFlags(auction.command('verify'))
    .description('check a published record from end to end, and print the winners and the price')
    .argument('[record]', 'its file or its board (default: standard input)')
    .addOption(idOption('auction'))
    .option(
      '--code <code>',
      'fail unless the bid with this code took part; may be repeated',
      repeated,
    )
    .addOption(receiptOption())
    .option('--json', 'print JSON')
    .option('-o, --out <file>', "save a board's record in this file", fileName)
    .addOption(forceOption())
    .action(async (path, options) => (await ROLES.verifier()).verify(path, options));
}

function addSeller(auction: Command): void {
  addCredential(auction, "make a bidder's or a seller's own credential, or a trustee's invitation");
  const columns = "the columns of the bidders' names and credentials";
  addTableFlags(addPartyFlags(addPricingFlags(auction.command('create'))), columns)
    .description("fix an auction's terms, start its board, and print its address")
    .requiredOption('--title <text>', 'what is for sale')
    .option('--description <text>', 'more about it')
    .option('--currency <text>', 'what amounts are in')
    .option('--bits <count>', BITS, wholeNumber, 40)
    .option('--bidders <csv>', 'a name and a public credential in each row (default: anyone)')
    .option('--closes-at <time>', 'such as 2030-05-01T18:00+02:00 (default: when the seller says)')
    .option('--may-close-early', 'let the seller close before that time')
    .action(async (options) => (await ROLES.seller()).create(options));
  addInvite(auction, 'bidder');
  addReplace(auction);
  addClose(auction);
  addCancel(auction);
  addServe(auction);
}

function addBidder(auction: Command): void {
  addBoxFlags(auction.command('bid'))
    .description("seal an amount, send it, save the receipt, and print the bid's code")
    .argument('[amount]', "(default: standard input, which stays out of the shell's history)")
    .addOption(idOption('auction'))
    .addOption(credentialOption("the bidder's"))
    .option('--name <name>', 'public, and needed unless the auction lists its bidders')
    .option('--even-if-it-cannot-win', 'send a bid that does not meet the reserve')
    .requiredOption('-o, --out <file>', 'the receipt', fileName)
    .addOption(forceOption())
    .action(async (amount, options) => (await ROLES.bidder()).bid(amount, options));
  addBoxFlags(auction.command('submit'))
    .description('send sealed bids from files, in order, and print a row for each')
    .argument('[files...]', '(default: standard input)')
    .option('--receipts <folder>', 'save each receipt in this folder, as CODE.json')
    .action(async (paths, options) => (await ROLES.bidder()).submit(paths, options));
  addFind(auction);
  addComplain(auction);
}

function addStored(auction: Command): void {
  const reading = (name: string): Command =>
    auction.command(name).requiredOption('-b, --box <folder>', 'the stored box of bids');
  const state = "the key holder's folder";
  reading('list')
    .description("print a stored box's places, names and codes as CSV")
    .option('--bids', 'print the sealed bids instead, for "submit"')
    .action(async (options) => (await ROLES.stored()).list(options));
  reading('outcome')
    .description('print the winners and the price of a stored auction that was settled')
    .requiredOption('--state <folder>', state)
    .action(async (options) => (await ROLES.stored()).outcome(options));
  addPartyFlags(auction.command('resume'))
    .description('start a board that finishes a stored auction, and print its address')
    .argument('<stored>', 'the folder of its box')
    .argument('[bids...]', 'bids that an open box had not taken yet')
    .action(async (folder, paths, options) =>
      (await ROLES.stored()).resume(folder, paths, options),
    );
  addBoxFlags(auction.command('deal-key'))
    .description("share the holder's key among the trustees of the board that finishes its auction")
    .requiredOption('-a, --auction <file>', 'the stored auction')
    .requiredOption('--auction-id <id>', "the fingerprint that the board's trustees announced")
    .addOption(keyOption('secret'))
    .requiredOption('--state <folder>', state)
    .option('--list-id <id>', 'refuse any list of bids but the one with this id')
    .action(async (options) => (await ROLES.stored()).dealKey(options));
}

export function addAuction(program: Command): void {
  const auction = program
    .command('auction')
    .description(
      'run, rehearse or verify a sealed-bid auction that opens only its winners and price',
    );
  addChecks(auction.commandsGroup('Anyone:'));
  addSeller(auction.commandsGroup('Seller:'));
  addFollow(auction.commandsGroup('Trustees:'));
  addBidder(auction.commandsGroup('Bidders:'));
  addStored(auction.commandsGroup("An auction that 0.1.0 stored, under one holder's key:"));
}
