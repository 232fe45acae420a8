/**
 * Keeps what `prepare` works out for a key beside that key, from its first use on. Keys then have
 * only the original's public fields, so they survive being copied or wrapped in a Proxy.
 */
export function perKey<Key extends object, Prepared>(
  prepare: (key: Key) => Prepared,
): (key: Key) => Prepared {
  const known = new WeakMap<Key, Prepared>();
  return (key) => {
    let prepared = known.get(key);
    if (prepared === undefined) {
      prepared = prepare(key);
      known.set(key, prepared);
    }
    return prepared;
  };
}
