// Calls whose memory grows after their threads have started.
import { configure } from 'blindsum';
import { generateKeys } from 'blindsum/paillier';

configure({ threads: 2 });
const { publicKey, secretKey } = await generateKeys({ bits: 2048 });
const totals = [];
for (const count of [50, 200]) {
  const values = Array.from({ length: count }, (_, i) => i + 1);
  const squares = await publicKey.dot(await publicKey.encryptMany(values), values);
  totals.push(String(await secretKey.decrypt(squares)));
}
console.log(JSON.stringify(totals));
