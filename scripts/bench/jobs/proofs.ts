import { generateKeys } from 'blindsum/elgamal';
import {
  encryptWithOpening,
  type Proved,
  prove,
  type Statement,
  verify,
  verifyMany,
  type Witness,
} from 'blindsum/proofs';
import { entrant, type Figures, race, repeat } from '../timing.js';

const BATCH = 64;

/** Those about one or two ciphertexts under ElGamal. */
type ProofType = Exclude<Statement['type'], 'discrete-log' | 'ranges'>;

export const PROOFS = {
  'secret-key': '`secret-key`',
  plaintext: '`plaintext`',
  set: '`set` of 2',
  range: '`range` of 32 bits',
  sum: '`sum` of 10, from 1 to 3',
  product: '`product`',
  equal: '`equal`',
  decryption: '`decryption`',
} satisfies Record<ProofType, string>;

type Keys = Awaited<ReturnType<typeof generateKeys>>;

/** A true statement about new ciphertexts. */
async function exampleOf(
  type: ProofType,
  { publicKey, secretKey }: Keys,
  otherKey: Keys['publicKey'],
): Promise<[Statement, Witness]> {
  const about = { publicKey, context: 'a benchmark' };
  const { ciphertext, opening } = await encryptWithOpening(publicKey, 1);
  switch (type) {
    case 'secret-key':
      return [{ type, ...about }, secretKey];
    case 'plaintext':
      return [{ type, ...about, ciphertext }, opening];
    case 'set':
      return [{ type, ...about, ciphertext, values: [0, 1] }, opening];
    case 'range':
      return [{ type, ...about, ciphertext, min: 0, max: 2 ** 32 - 1 }, opening];
    case 'sum': {
      const zeros = await Promise.all(repeat(9).map(() => encryptWithOpening(publicKey, 0)));
      const all = [{ ciphertext, opening }, ...zeros];
      const ciphertexts = all.map((each) => each.ciphertext);
      return [{ type, ...about, ciphertexts, min: 1, max: 3 }, all.map((each) => each.opening)];
    }
    case 'product':
      return [
        { type, ...about, factors: [ciphertext, ciphertext], product: ciphertext },
        [opening, opening, opening],
      ];
    case 'equal': {
      const other = await encryptWithOpening(otherKey, 1);
      return [
        { type, ...about, ciphertext, otherKey, otherCiphertext: other.ciphertext },
        [opening, other.opening],
      ];
    }
    case 'decryption':
      return [{ type, ...about, ciphertext, plaintext: 1 }, secretKey];
  }
}

export async function everyType(): Promise<Figures> {
  const [keys, other] = [await generateKeys(), await generateKeys()];
  const figures: Figures = {};
  for (const type of Object.keys(PROOFS) as ProofType[]) {
    const items: (Proved & { witness: Witness })[] = [];
    while (items.length < BATCH) {
      const [statement, witness] = await exampleOf(type, keys, other.publicKey);
      items.push({ statement, witness, proof: await prove(statement, witness) });
    }
    const some = items.slice(0, 21);
    const times = await race({
      [`${type}/prove`]: entrant(some, ({ statement, witness }) => prove(statement, witness)),
      [`${type}/alone`]: entrant(some, ({ statement, proof }) => verify(statement, proof)),
      [`${type}/batch`]: entrant(repeat(3), () => verifyMany(items), BATCH),
    });
    Object.assign(figures, times, { [`${type}/bytes`]: items[0]?.proof.length });
  }
  return figures;
}
