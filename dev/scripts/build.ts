// Bundles opsgate's own code into `dist/<name>/`, where <name> is the argument. Packages stay outside the bundle, so
// that a user's `npm audit` sees them and their `overrides` can patch them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { z } from 'zod';
import { bundledName, shipped } from '#libs/base';
import { narrowBarrels } from './build-barrels.ts';

/** Whatever is started as a process or a thread. They share chunks, and each loads only those that it reaches. */
const PROGRAMS = ['cli/main.ts', 'demo/game/postgres/backend.ts', 'services/audit/reading/worker.ts'];
/** The sandbox's child process. It is built alone, so that it carries nothing that only the others use. */
const RUNNER = 'libs/sandbox/runner/main.ts';
/** Runs inside QuickJS, which cannot import, so it is one file. */
const GUEST = 'libs/sandbox/guest/main.ts';

/** Turns imports of Node's modules into `require`. An import evaluates every export: `node:http` would load undici. */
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

/** Leaves packages as imports. Marking them free of side effects lets esbuild drop the imports that nothing uses. */
const externalPackages: Plugin = {
  name: 'external-packages',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.#/][^:]*$/ }, ({ path, kind }) =>
      kind === 'entry-point' ? undefined : { path, external: true, sideEffects: false },
    );
  },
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
  plugins: [lazyBuiltins, externalPackages, narrowBarrels],
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
  // V8 holds each script's text in memory, at twice the size if a comment is not Latin-1. Names stay for stack traces.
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

// The tests read this to see what went into the bundle, and what each part of it imports.
const metafile = {
  inputs: Object.fromEntries(builds.flatMap((each) => Object.entries(each.metafile.inputs))),
  outputs: Object.fromEntries(builds.flatMap((each) => Object.entries(each.metafile.outputs))),
};
writeFileSync(join(common.outdir, 'meta.json'), JSON.stringify(metafile));
