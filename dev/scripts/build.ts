// Bundles the product into `dist/<name>/`, where <name> is the argument.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { z } from 'zod';
import { bundledName, shipped } from '#libs/base';
import manifest from '../../package.json' with { type: 'json' };

/** Whatever is started as a process or a thread. They share chunks, and each loads only those that it reaches. */
const PROGRAMS = ['cli/main.ts', 'demo/game/postgres/backend.ts', 'services/audit/reading/worker.ts'];
/** Alone, so that it carries nothing that only the others use. */
const RUNNER = 'libs/sandbox/runner/main.ts';
/** Runs in QuickJS. */
const GUEST = 'libs/sandbox/guest/main.ts';

/** Importing one of Node's modules evaluates all that it exports: `node:http` would load a WebSocket client. */
const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin', sideEffects: false } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};

/** `z.locales` would keep zod's messages in fifty languages in every process. */
const withoutZodLocales: Plugin = {
  name: 'without-zod-locales',
  setup: (bundler) => bundler.onLoad({ filter: /\/zod\/v4\/locales\/index\.js$/ }, () => ({ contents: 'export {};' })),
};

const named = (...sources: string[]): BuildOptions['entryPoints'] =>
  sources.map((source) => ({ in: source, out: bundledName(source) }));

const common = {
  absWorkingDir: shipped('.'),
  outdir: shipped(`dist/${z.string().parse(process.argv[2])}`),
  bundle: true,
  format: 'esm',
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

const forNode = {
  ...common,
  platform: 'node',
  target: 'node24',
  // These read files or start workers from their own folders.
  external: Object.keys(manifest.dependencies),
  plugins: [lazyBuiltins, withoutZodLocales],
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
  // V8 keeps the text of a script, at twice the size if one comment is not Latin-1. Names stay, for stack traces.
  minifyWhitespace: true,
  legalComments: 'none',
  lineLimit: 200,
  sourcemap: true,
  sourcesContent: false,
} satisfies BuildOptions;

const builds = await Promise.all([
  build({ ...forNode, entryPoints: named(...PROGRAMS), splitting: true }),
  build({ ...forNode, entryPoints: named(RUNNER) }),
  build({ ...common, entryPoints: named(GUEST), platform: 'neutral' }),
]);
const inputs = builds.flatMap(({ metafile }) => Object.entries(metafile.inputs));
writeFileSync(join(common.outdir, 'meta.json'), JSON.stringify({ inputs: Object.fromEntries(inputs) }));
