import { atMost, duration, ofPeer, showing } from '../cells.js';
import { beside, PEER_HEADINGS, type Peer } from '../comparison.js';
import { type Answer, measure } from '../measure.js';
import { printRow, printSkipped, printTable } from '../report.js';

const CLASSIC = 'our classic Paillier';
const bits = showing('bits', (length) => `${length} bits`);
const excess = showing(
  'ratio',
  (share) => `${share < 1 ? '' : '+'}${(100 * (share - 1)).toFixed(1)}%`,
);

function row(label: string, figure: Answer, name: string, peer?: Peer): void {
  const present = peer && figure.has(peer[0]) ? peer : undefined;
  printRow(label, duration(figure(name)), ...beside(figure, name, present));
}

export async function classGroups(): Promise<void> {
  printTable('Class groups', PEER_HEADINGS);
  const figure = await measure('classGroups');
  row('a form to a 1,000-bit power', figure, 'power', ['pari', 'native PARI/GP', 1]);
  row('`encrypt`', figure, 'encrypt', ['peerEncrypt', 'paillier-bigint', 12]);
  row('`decrypt`', figure, 'decrypt', ['peerDecrypt', 'paillier-bigint', 2.5]);
  const stronger = await measure('classGroups192');
  row('`encrypt`, 192-bit security', stronger, 'encrypt', ['paillierEncrypt', CLASSIC, 1]);
  row('`decrypt`, 192-bit security', stronger, 'decrypt', ['paillierDecrypt', CLASSIC, 1]);
  row(
    '`encryptMany` of one, two threads',
    await measure('classGroupsHalves', { threads: 2 }),
    'encrypt',
  );
  row('`prove`, `plaintext`', figure, 'prove');
  row('`verify`, `plaintext`', figure, 'verify');

  for (const [label, name, paper] of [
    ['compressed ciphertext body', 'bits', 3509],
    ['the same, compact', 'compactBits', 3125],
  ] as const) {
    const share = figure(name) / paper;
    printRow(
      label,
      bits(figure(name)),
      ofPeer("the paper's", bits(paper)),
      excess(share),
      atMost(share, 1.02, excess),
    );
  }
  if (!figure.has('pari')) printSkipped('PARI/GP', '`gp` is not on PATH');
}
