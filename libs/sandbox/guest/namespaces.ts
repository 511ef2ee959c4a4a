type Namespace = Record<string, unknown>;

const namespaces = new Map<string, Namespace>([['', globalThis]]);

/** Gives the program a value under a dotted name, such as `recipes.dns.list`. */
export function expose(path: string, value: unknown): void {
  const dot = path.lastIndexOf('.');
  const owner = path.slice(0, Math.max(dot, 0));
  // The property is defined rather than assigned, so that the proxy in `createNamespace` is never consulted.
  const descriptor = { value, enumerable: true, writable: true, configurable: true };
  Object.defineProperty(namespaces.get(owner) ?? createNamespace(owner), path.slice(dot + 1), descriptor);
}

/** Creates an object such as `recipes.dns`. Reading a missing member throws an error that lists the real members. */
function createNamespace(path: string): Namespace {
  const missing = new Proxy(
    {},
    {
      get(base, key): unknown {
        if (typeof key === 'symbol' || key in base || key === 'then' || key === 'toJSON') return Reflect.get(base, key);
        throw new ReferenceError(`${path}.${key} does not exist. ${path} has: ${Object.keys(namespace).join(', ')}`);
      },
    },
  );
  const namespace = Object.create(missing) as Namespace;
  namespaces.set(path, namespace);
  expose(path, namespace);
  return namespace;
}
