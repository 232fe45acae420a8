// The keys that the first release could not write, whose samples are in tests/fixtures/v2/keys.
import { inspect } from 'blindsum';
import { EVERY_VARIANT, smallKeys } from '../support/keys.js';

/** A guarded DGK key keeps the header of version 1, since its long u tells it apart. */
const isLater = ({ publicKey }) =>
  inspect(publicKey.toBytes()).version > 1 || (publicKey.scheme === 'dgk' && !publicKey.modular);

function unlessRefused(error) {
  if (error.code !== 'INVALID_ARGUMENT') throw error;
}

/** New keys of each such variant whose label is wanted. Not every scheme has both kinds of key. */
export async function laterKeys(isWanted) {
  const found = [];
  for (const variant of EVERY_VARIANT) {
    for (const modular of [true, false]) {
      const options = { ...variant.options, modular };
      const label = `${variant.name} ${JSON.stringify(options)}`;
      const keys = isWanted(label) && (await smallKeys(variant.name, options).catch(unlessRefused));
      if (keys && isLater(keys)) found.push({ label, keys });
    }
  }
  return found;
}
