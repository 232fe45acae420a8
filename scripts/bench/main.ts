// `npm run bench`: every target beside its figure, as Markdown. It takes about 40 minutes and 1 GB.
// Name sections to run only those, as in `npm run bench -- arithmetic threads`.
import { availableParallelism, cpus } from 'node:os';
import { LARGE_PAPERS, PAPERS } from './papers/sections.js';
import { auctions } from './sections/auctions.js';
import { bgn } from './sections/bgn.js';
import { classGroups } from './sections/class-groups.js';
import { download } from './sections/download.js';
import { arithmetic, decryption, threads } from './sections/elgamal.js';
import { joyeLibert } from './sections/joye-libert.js';
import { kangaroo, kangaroo64 } from './sections/kangaroo.js';
import { learning, learningMnist } from './sections/learning.js';
import { memory } from './sections/memory.js';
import { paillier } from './sections/paillier.js';
import { payments } from './sections/payments.js';
import { protocols } from './sections/protocols.js';
import { everyScheme } from './sections/schemes.js';
import { service } from './sections/service.js';
import { slowDevices } from './sections/slow-devices.js';
import { twistedElGamal } from './sections/twisted-elgamal.js';
import { voting } from './sections/voting.js';
import { workers } from './sections/workers.js';

const SECTIONS: Record<string, () => Promise<void>> = {
  arithmetic,
  decryption,
  threads,
  memory,
  kangaroo,
  'twisted-elgamal': twistedElGamal,
  paillier,
  'joye-libert': joyeLibert,
  'class-groups': classGroups,
  bgn,
  schemes: everyScheme,
  learning,
  payments,
  voting,
  'slow-devices': slowDevices,
  protocols,
  auctions,
  service,
  workers,
  download,
  ...PAPERS,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
// These take long, and so run only when they are named.
Object.assign(
  SECTIONS,
  { 'kangaroo-64': kangaroo64, 'learning-mnist': learningMnist },
  LARGE_PAPERS,
);
if (!wanted.every((name) => name in SECTIONS))
  throw new Error(`The sections are ${Object.keys(SECTIONS).join(', ')}.`);
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
for (const name of wanted) await SECTIONS[name]?.();
