/** Adds properties that are made on first use and are ordinary, writable properties from then on. */
export function lazily<Base extends object, Parts>(
  base: Base,
  makers: { [Name in keyof Parts]: () => Parts[Name] },
): Base & Parts {
  for (const [name, make] of Object.entries<() => unknown>(makers)) {
    const set = (value: unknown): unknown => {
      Object.defineProperty(base, name, { value, writable: true });
      return value;
    };
    Object.defineProperty(base, name, { configurable: true, enumerable: true, get: () => set(make()), set });
  }
  return base as Base & Parts;
}
