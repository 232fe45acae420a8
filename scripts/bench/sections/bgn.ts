import { duration, ratio } from '../cells.js';
import { measure, onBothBuilds } from '../measure.js';
import { printRow, printTable } from '../report.js';

const ROWS = {
  encrypt: '`encrypt`',
  add: '`add`',
  sum: '`sum`, per item',
  multiply: '`multiply`',
  innerProduct: '`innerProduct`, per pair',
  addProducts: '`add` of products',
  decrypt: '`decrypt` of a small value',
  decryptProduct: '`decrypt` of a small product',
};

export async function bgn(): Promise<void> {
  const [simd, scalar] = await onBothBuilds('bgn', 'bgnAlone');
  printTable('BGN', ['operation', 'blindsum', 'without SIMD', 'noble', 'ratio']);
  for (const [name, label] of Object.entries(ROWS)) {
    const peer = simd(`noble ${name}`);
    printRow(
      label,
      duration(simd(name)),
      duration(scalar(name)),
      duration(peer),
      ratio(peer / simd(name)),
    );
  }
  printRow('adding points that are decoded already', '', '', duration(simd('noble unchecked')), '');

  const figure = await measure('bgnTables');
  printTable("BGN's tables", ['group', 'build', '`decrypt`']);
  for (const group of ['bls12-381-g1', 'bls12-381-gt'])
    printRow(group, duration(figure(`build ${group}`)), duration(figure(group)));
}
