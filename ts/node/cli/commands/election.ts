// The flags of `blindsum election`. Each role's code loads when it is called for.
import { type Command, Option } from 'commander';
import { RANKED_METHODS } from '../../../voting/ranked/methods.js';
import { addAmountFlags, addTableFlags } from '../csv/flags.js';
import { addOutputFlags, fileName, forceOption, required, wholeNumber } from '../options.js';
import { addRedisFlags } from '../redis.js';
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
  backupOption,
  credentialOption,
  goneOption,
  idOption,
  quorumOption,
  receiptOption,
  repeated,
  stateOption,
} from '../roles/flags.js';

const ROLES = {
  rehearsal: () => import('../election/rehearse.js'),
  credentials: () => import('../election/credentials.js'),
  manifest: () => import('../election/manifest.js'),
  organiser: () => import('../election/organiser.js'),
  trustee: () => import('../election/trustee.js'),
  voter: () => import('../election/voter.js'),
  box: () => import('../election/ballot-box.js'),
  record: () => import('../election/record.js'),
};

const HOST = "a server's address, or a folder";

const manifestOption = (): Option => required('-m, --manifest <file>', 'from "manifest"');
const addElectionFlags = (command: Command): Command =>
  addNetworkFlags(command.requiredOption('-e, --election <file>', 'from "open", or its board'));

const addCheckFlags = (command: Command): Command => addRedisFlags(command, 'check the ballots');
const addVoterListFlags = (command: Command): Command =>
  addTableFlags(command, 'the column of voters, and perhaps that of weights')
    .option('--name-column <name>', 'the column that tells voters apart', 'name')
    .option(
      '--weight-column <name>',
      'the column of weights (default: "weight", or 1 each without it)',
    )
    .option(
      '--budget-column <name>',
      'the column of the points that each may spread (default: "budget")',
    )
    .option(
      '-d, --decimals <count>',
      'digits after the point in a weight or a budget: 2 makes 84.97 into 8497',
      wholeNumber,
      0,
    );

function addChecks(election: Command): void {
  addAmountFlags(election.command('rehearse'))
    .description('play every role on plain ballots, and print the totals as CSV')
    .argument('[csv]', 'a header of options, then a ballot in each row (default: standard input)')
    .option('--min <points>', 'the fewest points on a ballot', wholeNumber, 0)
    .option('--max <points>', 'the most points on a ballot (default: no limit)', wholeNumber)
    .option('--max-points <points>', 'the most points for one option', wholeNumber, 1)
    .addOption(
      new Option(
        '--ranked <method>',
        'read a rank in each column and names in the cells, and print the rounds; --min and --max then count names',
      )
        .choices(RANKED_METHODS)
        .conflicts(['maxPoints', 'blankAsZero']),
    )
    .option('--seats <number>', 'how many win under --ranked stv (default: 1)', wholeNumber)
    .option(
      '--count-column <name>',
      'with --ranked, the column that says how many ballots a row stands for (default: count)',
    )
    .addOption(quorumOption())
    .option('-o, --out <file>', 'keep the record in this file', fileName)
    .addOption(forceOption())
    .action(async (path, options) => (await ROLES.rehearsal()).rehearse(path, options));
  addNetworkFlags(election.command('show'))
    .description('check a manifest or an election, and print its id and what it asks')
    .argument('[file]', 'its file or its board (default: standard input)')
    .action(async (path, options) => (await ROLES.organiser()).show(path, options));
  addStatus(election);
  addNetworkFlags(addCheckFlags(election.command('verify')))
    .description('check a published record from end to end, and print its id and result')
    .argument('[record]', 'its file or its board (default: standard input)')
    .addOption(idOption('election'))
    .option(
      '--code <code>',
      'fail unless the ballot with this tracking code counts; may be repeated',
      repeated,
    )
    .addOption(receiptOption())
    .option('--json', 'print JSON')
    .option('--rankings <file>', 'save the decrypted answers to a ranked question as CSV', fileName)
    .option(
      '--question <number>',
      'the question for --rankings, where there are several',
      wholeNumber,
    )
    .option('-o, --out <file>', "save a board's record in this file", fileName)
    .addOption(forceOption())
    .action(async (path, options) => (await ROLES.record()).verify(path, options));
}

function addOrganiser(election: Command): void {
  addCredential(
    election,
    "make a voter's or an organiser's own credential, or a trustee's invitation",
  );
  addOutputFlags(addVoterListFlags(election.command('credentials')))
    .description('make a credential for each voter in a CSV file, and write the public list')
    .argument('[csv]', 'a name, and perhaps a weight, in each row (default: standard input)')
    .requiredOption('--secrets <folder>', 'a new folder, for a secret file for each voter')
    .action(async (path, options) => (await ROLES.credentials()).makeMany(path, options));
  addNetworkFlags(addOutputFlags(addVoterListFlags(election.command('manifest'))))
    .description('fix the questions, voters and trustees of an election')
    .argument('[description]', 'JSON: title, questions, threshold (default: standard input)')
    .requiredOption('--voters <csv>', 'a public credential, and perhaps a weight, in each row')
    .requiredOption('--organiser <file>', 'the public credential that will close the election')
    .requiredOption(
      '--trustees <files...>',
      "each trustee's identity or public invitation, in order",
    )
    .option('-b, --box <host>', `${HOST}, which will sign the receipts (default: nobody does)`)
    .option('--publish-names', "put the voters' names on the roll, which is public")
    .action(async (path, options) => (await ROLES.manifest()).writeManifest(path, options));
  addNetworkFlags(election.command('publish'))
    .description('start the board of a manifest, for its trustees to follow, and print its address')
    .argument('[manifest]', '(default: standard input)')
    .requiredOption('-b, --box <host>', `${HOST}; a server's token is in BLINDSUM_TOKEN`)
    .action(async (path, options) => (await ROLES.organiser()).publish(path, options));
  addInvite(election, 'voter');
  addReplace(election);
  addClose(election);
  addCancel(election);
  addServe(election);
}

function addVoter(election: Command): void {
  const ballot = (name: string, out: string): Command =>
    election
      .command(name)
      .argument('<answers>', 'a JSON list, such as ["red", ["ash", "oak"], {"pond": 3}]')
      .addOption(idOption('election'))
      .addOption(credentialOption("the voter's"))
      .option('--cast', 'cast the ballot without asking')
      .requiredOption('-o, --out <file>', `the ${out}, or the audit`, fileName)
      .addOption(forceOption());
  addBoxFlags(ballot('vote', 'receipt'))
    .description('"encrypt" and "cast" in one step, which saves the receipt')
    .action(async (path, options) => (await ROLES.voter()).vote(path, options));
  addElectionFlags(ballot('encrypt', 'ballot'))
    .description('encrypt answers, print the tracking code, and then ask: cast or audit?')
    .option(
      '--sequence <count>',
      'how many of your ballots the box has, if it is not asked',
      wholeNumber,
    )
    .option('--budget <points>', 'your budget on the roll, if the box is not asked', wholeNumber)
    .action(async (path, options) => (await ROLES.voter()).encrypt(path, options));
  addElectionFlags(election.command('check-audit'))
    .description('on another device, print what an audited ballot held')
    .argument('[audit]', '(default: standard input)')
    .addOption(idOption('election'))
    .requiredOption('--code <code>', 'the tracking code that was printed')
    .action(async (path, options) => (await ROLES.voter()).check(path, options));
  addFind(election);
  addComplain(election);
}

function addStepsByFile(election: Command): void {
  const step = (name: string): Command =>
    addOutputFlags(election.command(name).addOption(stateOption()));
  step('identity')
    .description("write the public half of a trustee's key for its next election")
    .action(async (options) => (await ROLES.trustee()).identity(options));
  step('deal')
    .description("sign a manifest, and write this trustee's part of its key")
    .addOption(manifestOption())
    .addOption(idOption('manifest'))
    .addOption(backupOption('first save the key here, under a passphrase'))
    .action(async (options) => (await ROLES.trustee()).deal(options));
  step('confirm')
    .description("check every trustee's deal, and sign them")
    .argument('<deals...>', 'its own included')
    .addOption(manifestOption())
    .option('--complaint <file>', 'for the evidence, if a dealer cheats', fileName, 'complaint')
    .action(async (paths, options) => (await ROLES.trustee()).confirm(paths, options));
  election
    .command('judge')
    .description('say who cheated: the dealer, or the trustee who complains')
    .argument('<messages...>', 'the complaint, and every deal')
    .addOption(manifestOption())
    .action(async (paths, options) => (await ROLES.trustee()).judge(paths, options));
  addNetworkFlags(addOutputFlags(election.command('open')))
    .description("check the trustees' messages, and write the election for the voters")
    .argument('<messages...>', 'every deal and confirmation')
    .addOption(manifestOption())
    .option('-b, --box <host>', `also open its ballot box: ${HOST}`)
    .action(async (paths, options) => (await ROLES.organiser()).open(paths, options));
  addCheckFlags(addBoxFlags(election.command('cast')))
    .description('have the box check ballots and store them durably, and print a row for each')
    .argument('[files...]', '(default: standard input)')
    .option('--receipts <folder>', 'save each receipt in this folder, as CODE.json')
    .action(async (paths, options) => (await ROLES.box()).cast(paths, options));
  step('endorse')
    .description('check a closed record, and sign that this trustee will open no other')
    .argument('[closed]', 'from "close" (default: standard input)')
    .addOption(receiptOption())
    .action(async (path, options) => (await ROLES.trustee()).endorse(path, options));
  addElectionFlags(step('decrypt'))
    .description("write this trustee's share in opening the totals that it endorsed")
    .argument('<endorsements...>', 'as many as "show" says are needed')
    .addOption(goneOption())
    .action(async (paths, options) => (await ROLES.trustee()).decrypt(paths, options));
  addCheckFlags(election.command('tally'))
    .description('decrypt the totals with the shares, and write the record to publish')
    .argument('<closed>', 'from "close"')
    .argument('<shares...>', 'from "decrypt", of enough trustees')
    .requiredOption('-o, --out <file>', 'the record', fileName)
    .addOption(forceOption())
    .action(async (path, shares, options) => (await ROLES.record()).tally(path, shares, options));
}

export function addElection(program: Command): void {
  const election = program
    .command('election')
    .description('run, rehearse or verify an election with proofs and trustees');
  addChecks(election.commandsGroup('Anyone:'));
  addOrganiser(election.commandsGroup('Organiser:'));
  addFollow(election.commandsGroup('Trustees:'));
  addVoter(election.commandsGroup('Voters:'));
  addStepsByFile(election.commandsGroup('Step by step, where messages travel as files:'));
}
