// What every cell runs: three modules, each for long enough to use threads, and then every entry.
import { capabilities, configure } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import * as elgamal from 'blindsum/elgamal';
import * as paillier from 'blindsum/paillier';
import { encryptWithOpening, prove, verify } from 'blindsum/proofs';
import * as ristretto255 from 'blindsum/tables/ristretto255';
import * as secp256k1 from 'blindsum/tables/secp256k1';
import { entries } from './entries.js';

// `capabilities` speaks of one module. The others show their build by the memory that they make.
const memories = new Set();
WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct(Memory, [limits]) {
    memories.add(limits.shared ? 'shared' : 'plain');
    return new Memory(limits);
  },
});

const upTo = (count) => Array.from({ length: count }, (_, i) => i + 1);

async function withElGamal() {
  const { publicKey, secretKey } = await elgamal.generateKeys();
  const total = await publicKey.sum(await publicKey.encryptMany(upTo(1000)));
  const table = await DlogTable.create({ bits: 36, maxBytes: 1e6 });
  const value = await secretKey.decrypt(publicKey.scale(total, -100_000), { table });
  table.dispose();

  const { ciphertext, opening } = await encryptWithOpening(publicKey, 7);
  const statement = { type: 'range', publicKey, ciphertext, min: 0, max: 9, context: 'a' };
  const proof = await prove(statement, opening);
  await verify(statement, proof);
  const copied = await verify({ ...statement, context: 'b' }, proof).catch(({ code }) => code);
  return [String(value), copied];
}

async function withReadyTable(group, { loadTable }) {
  const { publicKey, secretKey } = await elgamal.generateKeys({ group });
  const table = await loadTable();
  const value = await secretKey.decrypt(publicKey.encrypt(2e14), { table });
  table.dispose();
  return String(value);
}

async function withPaillier() {
  const { publicKey, secretKey } = await paillier.generateKeys({ bits: 768, insecure: true });
  const squares = await publicKey.dot(await publicKey.encryptMany(upTo(50)), upTo(50));
  return String(await secretKey.decrypt(publicKey.scale(squares, 10n ** 20n)));
}

export async function work() {
  configure({ threads: 2 });
  const exported = {};
  for (const [name, load] of entries) exported[name] = Object.keys(await load()).sort();
  return {
    elgamal: await withElGamal(),
    paillier: await withPaillier(),
    ready: [
      await withReadyTable('secp256k1', secp256k1),
      await withReadyTable('ristretto255', ristretto255),
    ],
    exported,
    memories: [...memories],
    ...(await capabilities()),
  };
}
