// `npm run bench`: every target beside its figure. `npm run bench -- --help` has the flags.
import { benchmark } from './command.js';
import { LARGE_PAPERS, PAPERS } from './papers/sections.js';
import { auctions } from './sections/auctions.js';
import { bgn } from './sections/bgn.js';
import { boardGrowth, boardIntake, boardVoter } from './sections/boards.js';
import { candidates } from './sections/candidates.js';
import { classGroups } from './sections/class-groups.js';
import { commandLine } from './sections/command-line.js';
import { download } from './sections/download.js';
import { dropIn } from './sections/drop-in.js';
import { arithmetic, decryption, threads } from './sections/elgamal.js';
import { joyeLibert } from './sections/joye-libert.js';
import { kangaroo, kangaroo64 } from './sections/kangaroo.js';
import { learning, learningMnist } from './sections/learning.js';
import { memory } from './sections/memory.js';
import { npmPeers } from './sections/npm-peers.js';
import { paillier } from './sections/paillier.js';
import { paillierProofs } from './sections/paillier-proofs.js';
import { payments } from './sections/payments.js';
import { protocols } from './sections/protocols.js';
import { ranked } from './sections/ranked.js';
import { readyTables } from './sections/ready-tables.js';
import { everyScheme } from './sections/schemes.js';
import { service, serviceLong } from './sections/service.js';
import { shuffle } from './sections/shuffle.js';
import { slowDevices } from './sections/slow-devices.js';
import { surveyGrowth, surveys } from './sections/surveys.js';
import { twistedElGamal } from './sections/twisted-elgamal.js';
import { vectors } from './sections/vectors.js';
import { voting } from './sections/voting.js';
import { workers } from './sections/workers.js';
import type { Section } from './selection.js';

const SECTIONS: Record<string, Section> = {
  arithmetic,
  decryption,
  candidates,
  threads,
  memory,
  kangaroo,
  'ready-tables': readyTables,
  'twisted-elgamal': twistedElGamal,
  paillier,
  'paillier-bigint': dropIn,
  'paillier-proofs': paillierProofs,
  'joye-libert': joyeLibert,
  'class-groups': classGroups,
  bgn,
  schemes: everyScheme,
  'npm-peers': npmPeers,
  vectors,
  learning,
  payments,
  voting,
  'board-intake': boardIntake,
  shuffle,
  'slow-devices': slowDevices,
  protocols,
  auctions,
  surveys,
  service,
  workers,
  download,
  ...PAPERS,
};

/** These run only when they are named. */
const LONG_SECTIONS: Record<string, Section> = {
  'board-voter': boardVoter,
  'board-growth': boardGrowth,
  'command-line': commandLine,
  'kangaroo-64': kangaroo64,
  'learning-mnist': learningMnist,
  ranked,
  'service-long': serviceLong,
  'survey-growth': surveyGrowth,
  ...LARGE_PAPERS,
};

await benchmark(SECTIONS, LONG_SECTIONS);
