// The flags of `blindsum election`. Each role's code loads when it is called for.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { addAmountFlags, addTableFlags } from '../csv/flags.js';
import { addOutputFlags, fileName, forceOption, required, wholeNumber } from '../options.js';
import { addRedisFlags } from '../redis.js';
import { addCredential, idOption } from '../roles/flags.js';

const ROLES = {
  rehearsal: () => import('../election/rehearse.js'),
  credentials: () => import('../election/credentials.js'),
  organiser: () => import('../election/organiser.js'),
  trustee: () => import('../election/trustee.js'),
  voter: () => import('../election/voter.js'),
  box: () => import('../election/ballot-box.js'),
  record: () => import('../election/record.js'),
};

const manifestOption = (): Option => required('-m, --manifest <file>', 'from "manifest"');
const electionOption = (): Option => required('-e, --election <file>', 'from "open"');

const addCheckFlags = (command: Command): Command => addRedisFlags(command, 'check the ballots');
const addVoterListFlags = (command: Command): Command =>
  addTableFlags(command, 'the column of voters, and perhaps that of weights')
    .option(
      '--weight-column <name>',
      'the column of weights (default: "weight", or 1 each without it)',
    )
    .option(
      '-d, --decimals <count>',
      'digits after the point in a weight: 2 makes 84.97 into 8497',
      wholeNumber,
      0,
    );

function quorum(text: string): { threshold: number; count: number } {
  const [, threshold = 0, count = 0] = /^(\d{1,3})\/(\d{1,3})$/.exec(text)?.map(Number) ?? [];
  if (threshold >= 1 && threshold <= count) return { threshold, count };
  throw new InvalidArgumentError('It must be like 2/3: how many it takes, of how many there are.');
}

function addChecks(election: Command): void {
  addAmountFlags(election.command('rehearse'))
    .description('play every role on plain ballots, and print the totals as CSV')
    .argument('[csv]', 'a header of options, then a ballot in each row (default: standard input)')
    .option('--min <points>', 'the fewest points on a ballot', wholeNumber, 0)
    .option('--max <points>', 'the most points on a ballot (default: no limit)', wholeNumber)
    .option('--max-points <points>', 'the most points for one option', wholeNumber, 1)
    .addOption(
      new Option('--trustees <t/n>', 'it takes t of n to decrypt')
        .argParser(quorum)
        .default(quorum('2/3'), '2/3'),
    )
    .option('-o, --out <file>', 'keep the record in this file', fileName)
    .addOption(forceOption())
    .action(async (path, options) => (await ROLES.rehearsal()).rehearse(path, options));
  addCheckFlags(election.command('verify'))
    .description('check a published record from end to end, and print its id and result')
    .argument('[record]', '(default: standard input)')
    .addOption(idOption('election'))
    .option(
      '--code <code>',
      'fail unless this tracking code is in the record; may be repeated',
      (code, earlier: string[] = []) => [...earlier, code],
    )
    .option('--json', 'print JSON')
    .action(async (path, options) => (await ROLES.record()).verify(path, options));
  election
    .command('show')
    .description('check a manifest or an election, and print its id and what it asks')
    .argument('[file]', '(default: standard input)')
    .action(async (path) => (await ROLES.organiser()).show(path));
}

function addOrganiser(election: Command): void {
  addCredential(election, "make a voter's or an organiser's own credential");
  addOutputFlags(addVoterListFlags(election.command('credentials')))
    .description('make a credential for each voter in a CSV file, and write the public list')
    .argument('[csv]', 'a name, and perhaps a weight, in each row (default: standard input)')
    .requiredOption('--secrets <folder>', 'a new folder, for a secret file for each voter')
    .option('--name-column <name>', 'the column that tells voters apart', 'name')
    .action(async (path, options) => (await ROLES.credentials()).makeMany(path, options));
  addOutputFlags(addVoterListFlags(election.command('manifest')))
    .description('fix the questions, voters and trustees of an election')
    .argument('[description]', 'JSON: title, questions, threshold (default: standard input)')
    .requiredOption('--voters <csv>', 'a public credential, and perhaps a weight, in each row')
    .requiredOption('--organiser <file>', 'the public credential that will close the election')
    .requiredOption('--trustees <files...>', "each trustee's identity, in order")
    .action(async (path, options) => (await ROLES.organiser()).writeManifest(path, options));
  addOutputFlags(election.command('open'))
    .description("check the trustees' messages, and write the election for the voters")
    .argument('<messages...>', 'every deal and confirmation')
    .addOption(manifestOption())
    .option('-b, --box <folder>', 'also make an empty ballot box in this new folder')
    .action(async (paths, options) => (await ROLES.organiser()).open(paths, options));
  addCheckFlags(election.command('tally'))
    .description('decrypt the totals with the shares, and write the record to publish')
    .argument('<closed>', 'from "close"')
    .argument('<shares...>', 'from "decrypt", of enough trustees')
    .requiredOption('-o, --out <file>', 'the record', fileName)
    .addOption(forceOption())
    .action(async (path, shares, options) => (await ROLES.record()).tally(path, shares, options));
}

function addTrustee(election: Command): void {
  const step = (name: string): Command =>
    addOutputFlags(
      election.command(name).requiredOption('--state <folder>', "the trustee's own folder"),
    );
  step('identity')
    .description('make a trustee in a folder, unless it has one, and write its public identity')
    .action(async (options) => (await ROLES.trustee()).identity(options));
  step('deal')
    .description("sign a manifest, and write this trustee's part of its key")
    .addOption(manifestOption())
    .addOption(idOption('manifest'))
    .action(async (options) => (await ROLES.trustee()).deal(options));
  step('confirm')
    .description("check every trustee's deal, and sign them")
    .argument('<deals...>', 'its own included')
    .addOption(manifestOption())
    .option('--complaint <file>', 'for the evidence, if a dealer cheats', fileName, 'complaint')
    .action(async (paths, options) => (await ROLES.trustee()).confirm(paths, options));
  step('endorse')
    .description('check a closed record, and sign that this trustee will open no other')
    .argument('[closed]', 'from "close" (default: standard input)')
    .action(async (path, options) => (await ROLES.trustee()).endorse(path, options));
  step('decrypt')
    .description("write this trustee's share in opening the totals that it endorsed")
    .argument('<endorsements...>', 'of as many trustees as the threshold, and of over half')
    .addOption(electionOption())
    .action(async (paths, options) => (await ROLES.trustee()).decrypt(paths, options));
  election
    .command('judge')
    .description('say who cheated: the dealer, or the trustee who complains')
    .argument('<messages...>', 'the complaint, and every deal')
    .addOption(manifestOption())
    .action(async (paths, options) => (await ROLES.trustee()).judge(paths, options));
}

function addVoter(election: Command): void {
  election
    .command('encrypt')
    .description('encrypt answers, print the tracking code, and then ask: cast or audit?')
    .argument('<answers>', 'a JSON list, such as ["red", ["ash", "oak"], {"pond": 3}]')
    .addOption(electionOption())
    .addOption(idOption('election'))
    .requiredOption('--credential <file>', "the voter's secret credential")
    .option('--cast', 'write the ballot without asking')
    .requiredOption('-o, --out <file>', 'the ballot, or the audit', fileName)
    .addOption(forceOption())
    .action(async (path, options) => (await ROLES.voter()).encrypt(path, options));
  election
    .command('check-audit')
    .description('on another device, print what an audited ballot held')
    .argument('[audit]', '(default: standard input)')
    .addOption(electionOption())
    .addOption(idOption('election'))
    .requiredOption('--code <code>', 'the tracking code that "encrypt" printed')
    .action(async (path, options) => (await ROLES.voter()).check(path, options));
}

function addBallotBox(election: Command): void {
  const step = (name: string): Command =>
    election.command(name).requiredOption('-b, --box <folder>', 'from "open --box"');
  addCheckFlags(step('cast'))
    .description('check ballots and audits, store them durably, and print a receipt for each')
    .argument('[files...]', '(default: standard input)')
    .action(async (paths, options) => (await ROLES.box()).cast(paths, options));
  step('find')
    .description('say what became of a ballot: counted, replaced or audited')
    .argument('<code>', 'its tracking code')
    .action(async (code, options) => (await ROLES.box()).find(code, options));
  addOutputFlags(step('close'))
    .description('take no more ballots, for good, and write the closed record for the trustees')
    .requiredOption('--credential <file>', "the organiser's secret credential")
    .action(async (options) => (await ROLES.box()).close(options));
}

export function addElection(program: Command): void {
  const election = program
    .command('election')
    .description('run, rehearse or verify an election with proofs and trustees');
  addChecks(election.commandsGroup('Anyone:'));
  addOrganiser(election.commandsGroup('Organiser:'));
  addTrustee(election.commandsGroup('Trustees:'));
  addVoter(election.commandsGroup('Voters:'));
  addBallotBox(election.commandsGroup('Ballot box:'));
}
