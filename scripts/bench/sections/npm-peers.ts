import { duration } from '../cells.js';
import { beside } from '../comparison.js';
import { hasChromium, inChromium } from '../in-chromium.js';
import { printRow, printTable } from '../report.js';

const TITLE = 'Beside the npm peers in Chromium';
const ROWS = [
  ['ElGamal `encrypt`', 'encrypt', 'zkEncrypt', 'zk-sdk'],
  ['ElGamal `encrypt`', 'encrypt', 'nobleEncrypt', 'noble'],
  ['ElGamal `encryptMany`, per item', 'encryptMany', 'zkEncrypt', 'zk-sdk'],
  ['ElGamal `sum` of 20,000', 'sum', 'nobleSum', 'noble'],
  ['ElGamal `decrypt`, 32 bits, 11 MB', 'decrypt', 'Z', 'Z'],
  ['Paillier `encrypt`', 'paillierEncrypt', 'peerEncrypt', 'paillier-bigint'],
  ['Paillier `sum` of 2,000', 'paillierSum', 'peerSum', 'paillier-bigint'],
  ['Paillier `decrypt`', 'paillierDecrypt', 'peerDecrypt', 'paillier-bigint'],
] as const;

export async function npmPeers(): Promise<void> {
  if (!hasChromium(TITLE)) return;
  await inChromium(async (measure) => {
    const figure = await measure('npmPeers');
    printTable(TITLE, ['job', 'blindsum', 'peer', 'ratio']);
    for (const [label, name, ...peer] of ROWS)
      printRow(label, duration(figure(name)), ...beside(figure, name, peer).slice(0, 2));
  });
}
