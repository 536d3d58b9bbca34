// Caches of pure functions.

/** Caches a function of a frozen object. A result is kept for as long as its argument lives. */
export function memoizeByIdentity<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}

/** Caches a function of a string. Nothing is ever evicted, so use it only within one command. */
export function memoizeByText<T>(
  compute: (key: string) => T,
  shouldCache: (result: T) => boolean = () => true,
): (key: string) => T {
  const results = new Map<string, T>();
  return (key) => {
    if (results.has(key)) return results.get(key) as T;
    const result = compute(key);
    if (shouldCache(result)) results.set(key, result);
    return result;
  };
}
