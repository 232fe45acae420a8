import type { KeyOperation, PublicKeyBackend } from '../../core/base-public-key.js';
import { concatenate } from '../../core/bytes.js';
import { CiphertextCodec } from '../../core/ciphertext.js';
import { COMPACT, type Group, type GroupName, maxTableBits, WORKING } from '../../core/groups.js';
import { FINGERPRINT_BYTES } from '../../core/header.js';
import { integerWriter } from '../../core/integers.js';
import { centredRange, choosePlaintexts, type Modularity } from '../../core/plaintexts.js';
import { sha256 } from '../../core/sha256.js';
import { openPoint } from '../../group/key-point.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { Engine } from '../../runtime/engine.js';
import type { Input } from '../../runtime/job.js';
import type { LoadedVariant } from './variant.js';

/** A public key's plain parts. */
export interface PublicComponents<Data = Uint8Array> extends Modularity {
  /** The group that the key is on. */
  group: GroupName;
  /** P = s·G, or H/s in twisted ElGamal, in the group's usual encoding: SEC 1 or RFC 9496. */
  point: Data;
}

export type Backend = PublicKeyBackend<PublicComponents<Bytes>>;

const UNDER_KEY: readonly KeyOperation[] = ['encrypt', 'rerandomize', 'add_plain', 'spend_zero'];

/** What the header of a key and of its ciphertexts says, given the public key's body. */
export function keyHeader(
  engine: Engine,
  scheme: number,
  group: number,
  body: Uint8Array,
): Backend['header'] {
  const digest = sha256(engine, concatenate([scheme, group], body));
  return { scheme, group, fingerprint: digest.slice(0, FINGERPRINT_BYTES) };
}

/** A guarded key encrypts only what some table can decrypt. */
export function plaintextsInGroup(
  scheme: string,
  group: Group,
  order: bigint,
  modular: boolean | undefined,
): ReturnType<typeof choosePlaintexts> {
  const max = (1n << BigInt(maxTableBits(group))) - 1n;
  const ranges = { guarded: { min: -max, max }, modular: centredRange(order) };
  return choosePlaintexts(scheme, ranges, modular);
}

/** The backend of the public key `point`, which it checks. */
export function createBackend(
  { variant, module, blindingTable }: LoadedVariant,
  point: Uint8Array,
  modular?: boolean,
): Backend {
  const { engine, group } = module;
  const { width = 2 } = variant;
  const { element, point: body, table } = openPoint(module, point);
  const { stated, ...space } = plaintextsInGroup(variant.name, group, module.order, modular);
  const header = { ...keyHeader(engine, variant.id, group.id, body), ...stated };

  const integers = (values: readonly bigint[]): Input => integerWriter(values, module.integerBytes);

  return {
    scheme: variant.name,
    engine,
    header,
    body,
    codec: new CiphertextCodec(header, [
      width * group.pointBytes[WORKING],
      width * group.pointBytes[COMPACT],
    ]),
    modulus: module.order,
    ...space,
    plaintexts: integers,
    weights: integers,
    components: () => ({ group: group.name, point: body.slice() }),
    job: (operation, operands) => ({
      // The curve checks a point in constant time, so a zero needs no way of its own.
      operation: operation === 'spend_zero' && group.family !== 'modp' ? 'add_plain' : operation,
      inputs: UNDER_KEY.includes(operation)
        ? [module.baseTable, element, table.get(), blindingTable, ...operands]
        : operands,
    }),
    prepare: table.prepare,
  };
}
