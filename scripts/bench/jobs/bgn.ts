// BGN at both levels, alone or beside the same scheme on noble.
import { generateKeys } from 'blindsum/bgn';
import { DlogTable } from 'blindsum/dlog';
import { addPoints, nobleBgn, readFresh } from '../peers/bgn.js';
import {
  checked,
  type Entrant,
  entrant,
  expectSame,
  type Figures,
  race,
  repeat,
  thinned,
  uniformValues,
} from '../timing.js';

const TERMS = 32;
const PEER_TERMS = 8;

async function ours(): Promise<Record<string, Entrant>> {
  const { publicKey: key, secretKey } = await generateKeys();
  const [a, b] = [key.encrypt(6), key.encrypt(7)];
  const product = key.multiply(a, b);
  const [left, right] = [repeat(TERMS).map(() => a), repeat(TERMS).map(() => b)];
  const giving = (m: number, work: () => Uint8Array | Promise<Uint8Array>, items = 1): Entrant =>
    checked(
      repeat(items > 1 ? 9 : 42),
      work,
      async (c) => expectSame(await secretKey.decrypt(c), BigInt(m)),
      items,
    );
  const decrypting = (c: Uint8Array, m: bigint): Entrant =>
    checked(
      repeat(42),
      () => secretKey.decrypt(c),
      (result) => expectSame(result, m),
    );
  return {
    encrypt: giving(6, () => key.encrypt(6)),
    add: giving(13, () => key.add(a, b)),
    sum: giving(6 * TERMS, () => key.sum(left), TERMS),
    multiply: giving(42, () => key.multiply(a, b)),
    innerProduct: giving(42 * TERMS, () => key.innerProduct(left, right), TERMS),
    addProducts: giving(84, () => key.add(product, product)),
    decrypt: decrypting(a, 6n),
    decryptProduct: decrypting(product, 42n),
  };
}

function nobles(): Record<string, Entrant> {
  const peer = nobleBgn(42 * PEER_TERMS);
  const [a, b] = [peer.encrypt(6n), peer.encrypt(7n)];
  const product = peer.innerProduct([a], [b]);
  const [left, right] = [repeat(PEER_TERMS).map(() => a), repeat(PEER_TERMS).map(() => b)];
  const points = readFresh(a);
  const giving = (m: number, work: () => Uint8Array, items = 1): Entrant => {
    const check = (c: Uint8Array): void =>
      expectSame(c.length === a.length ? peer.decrypt(c) : peer.decryptProduct(c), BigInt(m));
    return checked(repeat(items > 1 ? 3 : 7), work, check, items);
  };
  return {
    'noble encrypt': giving(6, () => peer.encrypt(6n)),
    'noble add': giving(13, () => peer.add(a, b)),
    'noble sum': entrant(repeat(3), () => left.map(readFresh).reduce(addPoints), PEER_TERMS),
    'noble multiply': giving(42, () => peer.innerProduct([a], [b])),
    'noble innerProduct': giving(42 * PEER_TERMS, () => peer.innerProduct(left, right), PEER_TERMS),
    'noble addProducts': giving(84, () => peer.addProducts(product, product)),
    'noble decrypt': entrant(repeat(7), () => expectSame(peer.decrypt(a), 6n)),
    'noble decryptProduct': entrant(repeat(7), () => expectSame(peer.decryptProduct(product), 42n)),
    'noble unchecked': entrant(repeat(99), () => addPoints(points, points)),
  };
}

export const besideNoble = async (): Promise<Figures> => race({ ...(await ours()), ...nobles() });
export const alone = async (): Promise<Figures> => race(thinned(await ours()));

/** Building a table of 32 bits in each group, and decrypting with it. */
export async function tables(): Promise<Figures> {
  const { publicKey, secretKey } = await generateKeys();
  const values = uniformValues(32, 21);
  const figures: Figures = {};
  for (const group of ['bls12-381-g1', 'bls12-381-gt'] as const) {
    const start = performance.now();
    const table = await DlogTable.create({ group });
    figures[`build ${group}`] = performance.now() - start;
    const pairs = values.map((m) => {
      const c = publicKey.encrypt(m);
      return { m, c: group === 'bls12-381-gt' ? publicKey.lift(c) : c };
    });
    const decrypting = checked(
      pairs,
      ({ c }) => secretKey.decrypt(c, { table }),
      (result, { m }) => expectSame(result, m),
    );
    Object.assign(figures, await race({ [group]: decrypting }));
    table.dispose();
  }
  return figures;
}
