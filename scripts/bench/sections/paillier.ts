import { HEADINGS, type Peer, printComparison } from '../comparison.js';
import { onBothBuilds } from '../measure.js';
import { PEER_KEYS } from '../peers/paillier-bigint.js';
import { printSkipped, printTable } from '../report.js';

const PEER = 'paillier-bigint';
const GMP_SEC = 'GMP in constant time';

export async function paillier(): Promise<void> {
  const builds = await onBothBuilds('paillier', 'paillierAlone');
  const row = (label: string, name: string, ...peers: Peer[]): void =>
    printComparison(label, name, builds, peers);

  printTable('Paillier', HEADINGS);
  row(
    '`decrypt`',
    'decrypt',
    ['peerDecrypt', PEER, 5],
    ['gmpDecrypt', 'GMP', 1 / 2],
    ['gmpDecrypt', 'GMP', 1 / 1.5, 'stretch'],
    ['gmpDecryptSec', GMP_SEC, 1 / 1.5, 'stretch'],
  );
  row('`encrypt`', 'encrypt', ['peerEncrypt', PEER, 25]);
  row('`encrypt`, classic', 'encryptClassic', ['peerEncrypt', PEER, 2.5]);
  row('`secretKey.encrypt`', 'ownerEncrypt', ['peerEncrypt', PEER]);
  row('`secretKey.encrypt`, classic', 'ownerEncryptClassic', ['peerEncrypt', PEER]);
  row(`\`generateKeys\`, median of 20 (the peer's of ${PEER_KEYS})`, 'keygen', [
    'peerKeygen',
    PEER,
    5,
  ]);
  row('`sum` of 10,000', 'sum', ['peerSum', PEER, 1]);
  row('`dot` of 10,000 with 32-bit weights, per item', 'dot', ['peerDot', PEER, 8]);
  row('`dot` of 10,000 with 12-bit weights, per item', 'shortDot');
  for (const [name, label] of [
    ['3072', '3072-bit modulus, 1536-bit exponent'],
    ['6144', '6144-bit modulus, 3072-bit exponent'],
    ['6144²', '6144-bit n², 3072-bit exponent'],
  ]) {
    const peers: Peer[] = [
      [`plainPower${name}`, 'V8 BigInt, bit by bit', 3],
      [`v8Power${name}`, 'V8 BigInt, windowed', 3],
      [`gmpPower${name}`, 'GMP'],
      [`gmpPowerSec${name}`, GMP_SEC],
    ];
    printComparison(`power, ${label}`, `power${name}`, builds, peers, 2);
  }
  if (!builds[0].has('gmpDecrypt'))
    printSkipped('GMP', 'the Python of BLINDSUM_PYTHON or PATH has no gmpy2');
}
