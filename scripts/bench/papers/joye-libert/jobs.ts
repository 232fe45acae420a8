// A row of Table 6. As in the paper, a multiprime key splits the message between its primes,
// and there is no guard band.
import { generateKeys, importSecretKey } from 'blindsum/joye-libert';
import { checked, type Figures, race, repeat } from '../../timing.js';
import { cachedKey, type Security } from '../keys.js';
import { cipherOf, expectWorking, roundTrip, signedValues } from '../round-trip.js';

export interface Shape {
  security: Security;
  shape: 'balanced' | 'unbalanced' | 'multiprime';
  slots: number;
  primeBits: number;
}

/** Making a key is timed only at 128-bit security. */
export async function shape(options: Shape): Promise<Figures> {
  const { security, slots } = options;
  const messageBits = Math.ceil(security / slots);
  const generate = () => generateKeys({ ...options, messageBits, modular: true });
  const secretKey = await importSecretKey(
    await cachedKey(['joye-libert', security, options.shape, slots], generate),
  );
  const making =
    security === 128
      ? await race({ setup: checked(repeat(7), generate, (keys) => expectWorking(keys.secretKey)) })
      : {};
  await cipherOf(secretKey);
  const figures = await roundTrip<bigint[]>(
    {
      encrypt: (ms) => secretKey.publicKey.encryptSlots(ms),
      decrypt: (c) => secretKey.decryptSlots(c),
    },
    repeat(41).map(() => signedValues(messageBits, slots)),
  );
  return { ...making, ...figures };
}
