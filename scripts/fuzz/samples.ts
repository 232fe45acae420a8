// Writes valid things for the targets to start from, beyond the frozen fixtures. For those in C they
// are inputs of real jobs, caught on their way to the core. For TypeScript they are small keys.
import { createCipheriv } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { configure, schemes, toText } from 'blindsum';
import * as cl from 'blindsum/cl';
import { DlogTable } from 'blindsum/dlog';
import * as elgamal from 'blindsum/elgamal';
import { Ledger, Wallet } from 'blindsum/payments';
import { toDer } from 'blindsum/pem';
import { encryptWithOpening, prove, verify } from 'blindsum/proofs';
import { generateSigningKeys } from 'blindsum/signatures';
import * as twisted from 'blindsum/twisted-elgamal';
import { modpPrime } from '../../dist/core/modp-primes.js';
import { Engine, type Part } from '../../dist/runtime/engine.js';
import { Block } from '../../dist/runtime/heap.js';
import { type Call, snapshot } from '../../dist/runtime/job.js';
import { optionsOf } from '../../dist/schemes/list.js';

const CURVES = ['secp256k1', 'ristretto255'] as const;
const CLASS_GROUPS: Record<string, Parameters<typeof cl.generateKeys>[0]> = {
  prime: { q: 2 ** 31 - 1, bits: 128 },
  compact: { q: 65_537, k: 2, compact: true, bits: 128 },
  binary: { variant: 'hsm-2k', k: 24, bits: 256 },
  product: { variant: 'variant-plus', primes: [1009, 1013], t: 2, bits: 128 },
};

const [folder = ''] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });

configure({ threads: 1 });
// The same samples each time, so that a corpus and a finding stay of use.
const stream = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16));
crypto.getRandomValues = <T>(array: T): T => {
  const { buffer, byteOffset, byteLength } = array as ArrayBufferView;
  new Uint8Array(buffer, byteOffset, byteLength).set(stream.update(Buffer.alloc(byteLength)));
  return array;
};

const lastInputs = new Map<string, (Uint8Array | undefined)[]>();
const { run } = Engine.prototype;
Engine.prototype.run = function <T>(call: Call<T>, part: Part): Promise<T> {
  const copies = (call.inputs ?? [])
    .map(snapshot)
    .map((input) => (input instanceof Block ? input.view().slice() : input));
  lastInputs.set(call.operation, copies);
  return run.call(this, call, part) as Promise<T>;
};

/** Saves the inputs of the last such job, under the names that their places have in `parts`. */
function save(name: string, operation: string, parts: string[]): void {
  for (const [place, part] of parts.entries()) {
    const bytes = lastInputs.get(operation)?.[place];
    if (bytes && part) writeFileSync(join(folder, `${name}.${part}`), bytes);
  }
}

for (const bits of [2048, 3072, 8192] as const) {
  const prime = Buffer.from(modpPrime(bits).toString(16), 'hex').reverse();
  writeFileSync(join(folder, `ffdhe${bits}.prime`), prime);
}

for (const [name, options] of Object.entries(CLASS_GROUPS)) {
  const { publicKey, secretKey } = await cl.generateKeys({ ...options, insecure: true });
  await secretKey.decrypt(publicKey.encrypt(-5));
  save(`cl-${name}`, 'decrypt', ['key', '', 'ciphertext', 'secret']);
}

for (const group of [...CURVES, 'ffdhe2048'] as const) {
  const name = group === 'ffdhe2048' ? 'elgamal-modp' : `elgamal-${group}`;
  const { publicKey, secretKey } = await elgamal.generateKeys({ group });
  const { ciphertext, opening } = await encryptWithOpening(publicKey, 2);
  const about = { publicKey, ciphertext, context: null };
  const decryption = { ...about, type: 'decryption', plaintext: 2 } as const;
  await verify(decryption, await prove(decryption, secretKey));
  save(name, 'weigh_vartime', ['relation', 'record']);
  if (group === 'ffdhe2048') continue;
  const range = { ...about, type: 'range', min: 0, max: 5 } as const;
  await verify(range, await prove(range, opening));
  save(name, 'weigh_vartime', ['other-relation', 'other-record']);
}

for (const group of CURVES) {
  const newKeys = (): ReturnType<typeof twisted.generateKeys> => twisted.generateKeys({ group });
  const [auditor, payer, payee] = [await newKeys(), await newKeys(), await newKeys()];
  const ledger = await Ledger.create({ auditor: auditor.publicKey });
  const wallet = await Wallet.open(ledger.terms, payer.secretKey);
  await ledger.apply(await wallet.register());
  await ledger.apply(await (await Wallet.open(ledger.terms, payee.secretKey)).register());
  await ledger.issue(payer.publicKey, 9);
  await ledger.apply(await wallet.collect(ledger.account(payer.publicKey)));
  const account = ledger.account(payer.publicKey);
  await ledger.apply(await wallet.transfer({ account, to: payee.publicKey, amount: 4 }));
  save(`payments-${group}`, 'weigh_vartime', ['generators', 'record']);
}

for (const group of CURVES) {
  const { publicKey } = await elgamal.generateKeys({ group });
  const { ciphertext, opening } = await encryptWithOpening(publicKey, 2);
  const range = { type: 'range', publicKey, ciphertext, min: 0, max: 999, context: null } as const;
  await verify(range, await prove(range, opening));
  save(`range-${group}`, 'aggregate_weigh_vartime', ['circuit', 'record']);
  // The last sum is the verifier's, whose terms start with its generators: U, W and four more.
  const [circuit] = lastInputs.get('aggregate_weigh_vartime') as [Uint8Array];
  const [terms] = lastInputs.get('dot_parts') as [Uint8Array];
  const length = new DataView(circuit.buffer).getUint32(32, true);
  writeFileSync(
    join(folder, `range-${group}.generators`),
    terms.subarray(0, 64 * (2 * length + 4)),
  );
}

function saveJson(name: string, value: unknown): void {
  const asText = (_: string, part: unknown): unknown =>
    part instanceof Uint8Array ? toText(part) : part;
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(value, asText));
}

const SMALL = { bits: 512, insecure: true };
const VARIANTS: Record<string, object[]> = {
  elgamal: [{}, { group: 'ristretto255' }, { group: 'ffdhe2048' }],
  'elgamal-multiplicative': [{ security: 112 }],
  paillier: [SMALL, { ...SMALL, variant: 'subgroup', s: 2, bits: 768 }],
  'joye-libert': [SMALL, { ...SMALL, shape: 'multiprime', slots: 2, bits: 768, modular: true }],
  cl: Object.values(CLASS_GROUPS).map((options) => ({ ...options, insecure: true })),
};
const keys: Record<string, Uint8Array> = {};
const ciphertexts: Record<string, Uint8Array> = {};
for (const { name, load } of schemes) {
  const usual = optionsOf(name).includes('bits') ? SMALL : {};
  for (const [index, options] of (VARIANTS[name] ?? [usual]).entries()) {
    const { publicKey, secretKey } = await (await load()).generateKeys(options);
    const label = index === 0 ? name : `${name} ${index}`;
    keys[label] = secretKey.toBytes();
    ciphertexts[label] = publicKey.encrypt(1);
  }
}
saveJson('keys', keys);
saveJson('ciphertexts', ciphertexts);

const { secretKey } = await elgamal.generateKeys();
saveJson('encrypted', await toDer(secretKey, { passphrase: 'sample', iterations: 1000 }));

const signatures: Record<string, object> = {};
for (const options of [SMALL, { scheme: 'elgamal', security: 112 }] as const) {
  const { signingKey, verifyingKey } = await generateSigningKeys(options);
  signatures['scheme' in options ? options.scheme : 'paillier'] = {
    signingKey: signingKey.toBytes(),
    verifyingKey: verifyingKey.toBytes(),
    signature: await signingKey.sign(''),
  };
}
saveJson('signatures', signatures);

const append = (piece: Uint8Array): void => saveJson('other-part', piece);
await DlogTable.buildPart({ bits: 20, part: 2, parts: 2, journal: { read: () => [], append } });
