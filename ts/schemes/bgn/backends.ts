// A key's two levels. Each is a whole additive scheme, with a ciphertext of its own.
import type { KeyOperation, PublicKeyBackend } from '../../core/base-public-key.js';
import { pieces, sameBytes } from '../../core/bytes.js';
import { CiphertextCodec } from '../../core/ciphertext.js';
import { COMPACT, WORKING } from '../../core/groups.js';
import { integerWriter } from '../../core/integers.js';
import type { Modularity } from '../../core/plaintexts.js';
import { toHex } from '../../core/text.js';
import type { Bytes } from '../../runtime/arguments.js';
import { copied } from '../../runtime/engine.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { Input } from '../../runtime/job.js';
import { keyHeader, plaintextsInGroup } from '../elgamal/public-key.js';
import { type BgnModule, G1, G2_POINT_BYTES, GT, ON_PRODUCTS, ORDER, SCHEME } from './module.js';

/** A public key's plain parts. */
export interface PublicComponents<Data = Uint8Array> extends Modularity {
  /** The point s·P, in Zcash's encoding. Importers take it compressed or not. */
  g1Point: Data;
  /** The point t·Q, in Zcash's encoding. Importers take it compressed or not. */
  g2Point: Data;
}

type Backend = PublicKeyBackend<PublicComponents<Bytes>>;

export interface Levels {
  module: BgnModule;
  fresh: Backend;
  products: Backend;
}

export const PUBLIC_KEY_BYTES = G1.pointBytes[COMPACT] + G2_POINT_BYTES[COMPACT];

export function splitPublicKey(body: Uint8Array): PublicComponents<Bytes> {
  const end = G1.pointBytes[COMPACT];
  return { g1Point: body.slice(0, end), g2Point: body.slice(end) };
}

/**
 * The key of products: -e(sP, tQ), e(sP, Q) and e(P, tQ). If the last two are equal then s = t, and
 * anyone decrypts, since e(S, Q) - e(R, tQ) = m·e(P, Q).
 */
function pairedKey({ engine, targetBytes }: BgnModule, key: Uint8Array): Bytes {
  const output = 3 * targetBytes;
  const paired = engine.call({ operation: 'pair_key', inputs: [key], output, read: copied });
  const [, ofS, ofT] = pieces(paired, targetBytes);
  if (!sameBytes(ofS as Uint8Array, ofT as Uint8Array)) return paired;
  throw new BlindsumError(
    'INVALID_KEY',
    'The key has the same secret in G1 and G2, so anyone could decrypt.',
    'Draw the two independently, as generateKeys does.',
  );
}

/** The levels of a public key, which it checks. */
export function createLevels(
  module: BgnModule,
  { g1Point, g2Point }: PublicComponents,
  modular: boolean | undefined,
): Levels {
  const { engine, keyBytes } = module;
  const decoded = engine.call({
    operation: 'decode_public',
    inputs: [g1Point, g2Point],
    output: keyBytes + PUBLIC_KEY_BYTES,
    read: copied,
  });
  const [key, body] = [decoded.subarray(0, keyBytes), decoded.subarray(keyBytes)];
  const paired = pairedKey(module, key);
  const tables = module.keyTables.tableFor(toHex(body), (activity) =>
    module.buildTables(key, activity),
  );
  const { stated, ...space } = plaintextsInGroup(SCHEME.name, G1, ORDER, modular);
  const header = { ...keyHeader(engine, SCHEME.id, G1.id, body), ...stated };
  const integers = (values: readonly bigint[]): Input => integerWriter(values, module.integerBytes);

  const fresh: Backend = {
    scheme: SCHEME.name,
    engine,
    header,
    body,
    codec: new CiphertextCodec(header, [
      2 * (G1.pointBytes[WORKING] + G2_POINT_BYTES[WORKING]),
      2 * PUBLIC_KEY_BYTES,
    ]),
    modulus: ORDER,
    ...space,
    plaintexts: integers,
    weights: integers,
    components: () => splitPublicKey(body),
    job: (operation, operands) => {
      const keyTables = isRandom(operation) ? tables.get() : undefined;
      return { operation, inputs: [module.baseTables, key, keyTables, undefined, ...operands] };
    },
    prepare: tables.prepare,
  };

  const products: Backend = {
    ...fresh,
    codec: new CiphertextCodec({ ...header, group: GT.id }, [
      4 * GT.pointBytes[WORKING],
      4 * GT.pointBytes[COMPACT],
    ]),
    job: (operation, operands) => {
      const own = isRandom(operation) ? paired : undefined;
      return { operation, inputs: [module.targetTable, own, undefined, ON_PRODUCTS, ...operands] };
    },
  };
  return { module, fresh, products };
}

function isRandom(operation: KeyOperation): boolean {
  return operation === 'encrypt' || operation === 'rerandomize';
}
