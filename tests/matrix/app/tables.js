// Builds tables until the engine has optimised the code for that, and searches them.
import { createHash } from 'node:crypto';
import { configure } from 'blindsum';
import * as dgk from 'blindsum/dgk';
import { DlogTable } from 'blindsum/dlog';
import * as elgamal from 'blindsum/elgamal';

configure({ threads: 1 }); // so that entries are stored in one order

const values = [];
for (const { publicKey, secretKey } of [
  await elgamal.generateKeys(),
  await dgk.generateKeys({ bits: 768, insecure: true }),
]) {
  const ciphertexts = await publicKey.encryptMany(
    Array.from({ length: 100 }, (_, i) => 100_000 + i),
  );
  values.push(String((await secretKey.decryptMany(ciphertexts)).reduce((sum, m) => sum + m)));
}

const hashes = [];
for (const options of [{}, { group: 'ristretto255' }, { bits: 30, method: 'kangaroo' }]) {
  const table = await DlogTable.create({ maxBytes: 1e6, ...options });
  hashes.push(createHash('sha256').update(table.toBytes()).digest('hex'));
  table.dispose();
}
console.log(JSON.stringify({ values, hashes }));
