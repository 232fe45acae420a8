// A whole program for a recommendation: it makes the keys, encrypts, combines, decrypts and prints.
import type { Needs, Recommendation } from 'blindsum';

interface Example {
  values: string;
  /** An expression over `ciphertexts`. */
  combine: string;
  result: number;
}

function literal(options: object): string {
  const fields = Object.entries(options).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? `'${value}'` : value}`,
  );
  return `{ ${fields.join(', ')} }`;
}

/** Two values that fit the needs, and what the operation makes of them. */
function exampleFor({ operation = 'add', valueBits }: Needs): Example {
  const [a, b] = Number(valueBits) >= 5 ? [20, 22] : [1, 1];
  const examples: Record<typeof operation, [combine: string, result: number]> = {
    add: ['sum(ciphertexts)', a + b],
    'inner-product': ['innerProduct(ciphertexts, ciphertexts)', a * a + b * b],
    xor: ['combine(ciphertexts)', a ^ b],
    multiply: ['combine(ciphertexts)', a * b],
  };
  const [method, result] = examples[operation];
  return { values: `[${a}, ${b}]`, combine: `await publicKey.${method}`, result };
}

const tableImport = ({ table }: Recommendation): string =>
  table ? "import { DlogTable } from 'blindsum/dlog';\n" : '';
const tableLine = ({ table }: Recommendation): string =>
  table ? `const table = await DlogTable.create(${literal(table)});\n` : '';
const tableArgument = ({ table }: Recommendation): string => (table ? ', { table }' : '');

function forOneHolder(advice: Recommendation, { values, combine, result }: Example): string {
  return `import { generateKeys } from 'blindsum/${advice.scheme}';
${tableImport(advice)}
const { publicKey, secretKey } = await generateKeys(${literal(advice.options)});
const ciphertexts = await publicKey.encryptMany(${values});
const result = ${combine};
${tableLine(advice)}console.log(await secretKey.decrypt(result${tableArgument(advice)})); // ${result}n
`;
}

/** Trustees never call `generateKeys`, which would give one party the whole key. */
function keyGeneration(trustee: string, options: object | undefined, more = ''): string {
  return `// In real use, each trustee is on a machine of their own.
const open = () => ${trustee}.open(memoryStore()${options ? `, ${literal(options)}` : ''});
const trustees = await Promise.all([open(), open(), open()]);
const all = (step) => Promise.all(trustees.map(step));
const identities = trustees.map((one) => one.identity);
const setup = { threshold: 2, trustees: identities, context: 'my survey'${more} };
const deals = await all((one) => one.deal(setup));
const confirmations = await all((one) => one.confirm(setup, deals));
const [key] = await all((one) => one.finish(setup, deals, confirmations));
const { publicKey } = key;`;
}

const decryptionShares = (of: string): string => `const shares = await Promise.all(
  trustees.slice(0, 2).map((one) => one.decryptionShare(key, ${of})),
);`;

function forElGamalTrustees(advice: Recommendation, { values, combine, result }: Example): string {
  return `import { memoryStore, Trustee } from 'blindsum/threshold';
${tableImport(advice)}
${keyGeneration('Trustee', advice.options)}

const ciphertexts = await publicKey.encryptMany(${values});
const totals = [${combine}];
${decryptionShares('totals')}
${tableLine(advice)}console.log(await key.combine(totals, shares${tableArgument(advice)})); // [ ${result}n ]
`;
}

function forClTrustees({ options }: Recommendation, example: Example, security: number): string {
  const identities = security > 128 ? { group: 'ffdhe8192' } : undefined;
  return `import { generateParameters } from 'blindsum/cl';
import { encryptWithOpening, prove } from 'blindsum/proofs';
import { ClTrustee, memoryStore } from 'blindsum/threshold';

const parameters = await generateParameters(${literal(options)});
${keyGeneration('ClTrustee', identities, ', parameters')}

// The trustees check a proof for each value, and work out the sum themselves.
const [ciphertexts, proofs, context] = [[], [], 'my survey'];
for (const value of ${example.values}) {
  const { ciphertext, opening } = await encryptWithOpening(publicKey, value);
  ciphertexts.push(ciphertext);
  proofs.push(await prove({ type: 'plaintext', publicKey, ciphertext, context }, opening));
}
const evidence = { proofs, contexts: context, weights: [[1, 1]] };
${decryptionShares('ciphertexts, evidence')}
console.log(await key.combine(ciphertexts, shares, evidence)); // [ ${example.result}n ]
`;
}

export function codeFor(advice: Recommendation, needs: Needs): string {
  const example = exampleFor(needs);
  if (!needs.threshold) return forOneHolder(advice, example);
  return advice.scheme === 'cl'
    ? forClTrustees(advice, example, needs.security ?? 128)
    : forElGamalTrustees(advice, example);
}
