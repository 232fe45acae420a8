import { atLeast, duration, ratio } from '../cells.js';
import { measure } from '../measure.js';
import { printRow, printTable } from '../report.js';

const ROWS: [label: string, name: string, peer?: string, target?: number][] = [
  ['`decrypt`, 32 bits, 11 MB', 'decrypt', 'Z', 300],
  ['`fromRaw`, then that', 'decryptRaw', 'Z'],
  ['`encrypt`', 'encrypt', 'zkEncrypt'],
  ['`encrypt`, then `toRaw`', 'encryptRaw', 'zkEncryptRaw'],
  ['`encryptMany`, per item', 'encryptMany', 'zkEncrypt'],
  ['`add`', 'add'],
  ['`sum`, per item', 'sum'],
];

export async function twistedElGamal(): Promise<void> {
  const figure = await measure('twistedElGamal');
  const headings = ['job', 'ristretto255', 'zk-sdk', 'ratio', 'target', 'secp256k1'];
  printTable('Twisted ElGamal', headings);
  for (const [label, name, peer, target] of ROWS) {
    const own = figure(`ristretto255/${name}`);
    const gain = peer ? figure(peer) / own : 0;
    const beside = peer ? [duration(figure(peer)), ratio(gain)] : ['', ''];
    const verdict = target ? atLeast(gain, target) : '';
    printRow(label, duration(own), ...beside, verdict, duration(figure(`secp256k1/${name}`)));
  }
}
