import { bytes, duration } from '../cells.js';
import { measure } from '../measure.js';
import { printRow, printTable } from '../report.js';

const ROWS = {
  opening: '`encryptWithOpening`',
  plaintext: '`plaintext`',
  set: '`set` of 2',
  decryption: '`decryption`',
  deal: 'one deal',
  confirmation: 'a confirmation',
  'shares of 1': 'a decryption share; `combine` of two',
  'shares of 10': 'the same of ten ciphertexts',
};

export async function paillierProofs(): Promise<void> {
  const figure = await measure('paillierProofs');
  printTable("Paillier's proofs and trustees", ['what', 'make', 'check', 'size']);
  for (const [name, label] of Object.entries(ROWS)) {
    const cells = Object.entries({ make: duration, check: duration, bytes }).map(([part, show]) =>
      figure.has(`${name}/${part}`) ? show(figure(`${name}/${part}`)) : '',
    );
    printRow(label, ...cells);
  }
}
