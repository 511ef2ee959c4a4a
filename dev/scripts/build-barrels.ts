// An esbuild plugin that keeps start-up quick although libraries are imported through their index.ts.
//
// When esbuild splits a bundle, whoever imports an index file loads all that the index re-exports. `opsgate ask` would
// load NATS and Redis clients for one function of libs/runtime. So each importer gets its own copy of the index, which
// re-exports only the names that it asked for.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, relative } from 'node:path';
import type { Plugin } from 'esbuild';
import { shipped } from '#libs/base';

/** An import or a re-export of names: whether it is of types alone, the names, and where they come from. */
const STATEMENT = /^(?:import|export) (type )?\{([^}]*)\} from '([^']+)';$/gm;
const COMMENT = /^\s*\/\/.*|\/\*[^]*?\*\//gm;

interface Binding {
  /** The name in the module that it comes from. */
  name: string;
  alias: string;
  from: string;
}

function valueBindings(source: string): Binding[] {
  return [...source.matchAll(STATEMENT)].flatMap(([, typesOnly, list = '', from = '']) =>
    (typesOnly ? [] : list.split(',')).flatMap((each) => {
      const [, name, alias] = /^\s*(\w+)(?: as (\w+))?\s*$/.exec(each) ?? [];
      return name ? { name, alias: alias ?? name, from } : [];
    }),
  );
}

/** A file with code of its own must not be copied, or that code would run once for each copy. */
const onlyReExports = (source: string): boolean =>
  !/^import /m.test(source) && source.replaceAll(STATEMENT, '').replaceAll(COMMENT, '').trim() === '';

export const narrowBarrels: Plugin = {
  name: 'narrow-barrels',
  setup(bundler) {
    const copies = new Map<string, { contents: string; resolveDir: string }>();

    bundler.onResolve({ filter: /^#|^\..*\/(index|operator)\.ts$/ }, ({ path, kind, importer, resolveDir }) => {
      if (kind !== 'import-statement') return undefined;
      const file = createRequire(`${resolveDir}/`).resolve(path);
      const barrel = readFileSync(file, 'utf8');
      const source = copies.get(importer)?.contents ?? readFileSync(importer, 'utf8');
      const importsAll = source.replaceAll(STATEMENT, '').includes(`from '${path}'`);
      if (importsAll || !onlyReExports(barrel)) return undefined;

      const wanted = valueBindings(source).flatMap(({ name, from }) => (from === path ? name : []));
      const lines = valueBindings(barrel)
        .filter(({ alias }) => wanted.includes(alias))
        .map(({ name, alias, from }) => `export { ${name} as ${alias} } from '${from}';`);
      const id = `${relative(shipped('.'), file)}?${wanted.join()}`;
      copies.set(id, { contents: lines.join('\n'), resolveDir: dirname(file) });
      return { path: id, namespace: 'barrel', sideEffects: false };
    });
    bundler.onLoad({ filter: /./, namespace: 'barrel' }, ({ path }) => copies.get(path));
  },
};
