// What is timed. Each job runs in a process of its own, which loads no other job's code.
import { PAPER_JOBS } from '../papers/jobs.js';
import type { Figures } from '../timing.js';
import { PORTABLE_JOBS } from './portable.js';

const elgamal = () => import('./elgamal.js');

/** `subject` is a name, a path or JSON, for the jobs that need one. */
export const JOBS = {
  ...PORTABLE_JOBS,
  arithmetic: async () => (await elgamal()).arithmetic(),
  arithmeticAlone: async () => (await elgamal()).arithmeticAlone(),
  writeTable: async (path) => (await elgamal()).writeTable(path),
  search: async (path) => (await elgamal()).search(path),
  searchAlone: async (path) => (await elgamal()).searchAlone(path),
  candidates: async () => (await import('./candidates.js')).besideProducts(),
  threadedBatches: async () => (await elgamal()).threadedBatches(),
  threadedSearch: async () => (await elgamal()).threadedSearch(),
  memory: async () => (await import('./memory.js')).millionOperations(),
  kangarooBuild: async (bits) => (await import('./kangaroo.js')).build(bits),
  kangarooSearch: async (bits) => (await import('./kangaroo.js')).besidePeer(bits),
  kangarooOnce: async (bits) => (await import('./kangaroo.js')).once(bits),
  twistedElGamal: async () => (await import('./twisted-elgamal.js')).besideSdk(),
  paillier: async () => (await import('./paillier.js')).besidePeers(),
  paillierAlone: async () => (await import('./paillier.js')).alone(),
  paillierProofs: async () => (await import('./paillier-proofs.js')).proofsAndTrustees(),
  joyeLibert: async () => (await import('./joye-libert.js')).decryption(),
  classGroups: async () => (await import('./class-groups.js')).besidePeers(),
  classGroups192: async () => (await import('./class-groups.js')).besidePaillier(),
  classGroupsHalves: async () => (await import('./class-groups.js')).oneEncryption(),
  learning: async (subject) => (await import('./learning.js')).learning(subject),
  bgn: async () => (await import('./bgn.js')).besideNoble(),
  bgnAlone: async () => (await import('./bgn.js')).alone(),
  bgnTables: async () => (await import('./bgn.js')).tables(),
  transfers: async (group) => (await import('./payments.js')).transfers(group),
  ballots: async () => (await import('./ballots.js')).besideNoble(),
  threadedBallots: async () => (await import('./ballots.js')).threaded(),
  intake: async (place) => (await import('./intake.js')).overHttp(place),
  fillBoards: async (folder) => (await import('./growth.js')).fill(folder),
  oneMore: async (folder) => (await import('./growth.js')).oneMore(folder),
  boxCommands: async (folder) => (await import('./box-commands.js')).boxCommands(folder),
  writeRecords: async (folder) => (await import('./records.js')).writeRecords(folder),
  verifyRecord: async (path) => (await import('./records.js')).verify(path),
  tallyRecord: async (path) => (await import('./records.js')).tally(path),
  shuffle: async () => (await import('./shuffle.js')).besideNoble(),
  shuffleGrowth: async () => (await import('./shuffle.js')).growth(),
  threadedShuffle: async () => (await import('./shuffle.js')).threaded(),
  comparison: async () => (await import('./protocols.js')).comparison(),
  auction: async (subject) => (await import('./auctions.js')).settlement(subject),
  releaseAuction: async (bids) => (await import('./auctions.js')).releaseSettlement(bids),
  proofs: async () => (await import('./proofs.js')).everyType(),
  ...PAPER_JOBS,
} satisfies Record<string, (subject: string) => Promise<Figures>>;
