/** Remembers what an async function gave for each key. A failure is forgotten, and so retried. */
export function memoizeAsync<K, V>(
  make: (key: K) => Promise<V>,
  known = new Map<K, Promise<V>>(),
): (key: K) => Promise<V> {
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      value = make(key);
      known.set(key, value);
      value.catch(() => known.delete(key));
    }
    return value;
  };
}
