// Bundles the product into `dist/<name>/`, where <name> is the argument.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { z } from 'zod';
import { bundledName, shipped } from '#libs/shipped';
import manifest from '../package.json' with { type: 'json' };

/** Whatever is started as a process or a thread. */
const PROGRAMS = [
  'cli/main.ts',
  'demo/main.ts',
  'demo/game/postgres/backend.ts',
  'libs/sandbox/runner/main.ts',
  'services/audit/reading/worker.ts',
];
const GUEST = 'libs/sandbox/guest/main.ts';

const named = (sources: string[]): BuildOptions['entryPoints'] =>
  sources.map((source) => ({ in: source, out: bundledName(source) }));

const common = {
  absWorkingDir: shipped('.'),
  outdir: shipped(`dist/${z.string().parse(process.argv[2])}`),
  bundle: true,
  format: 'esm',
  logLevel: 'warning',
} satisfies BuildOptions;

const [, { metafile }] = await Promise.all([
  build({ ...common, entryPoints: named([GUEST]), platform: 'neutral' }),
  build({
    ...common,
    entryPoints: named(PROGRAMS),
    platform: 'node',
    target: 'node24',
    splitting: true,
    metafile: true,
    // These read WebAssembly or start workers from their own folders.
    external: Object.keys(manifest.dependencies),
    // Inlined CommonJS packages require Node's modules.
    banner: { js: "const require = process.getBuiltinModule?.('module').createRequire(import.meta.url);" },
  }),
]);
writeFileSync(join(common.outdir, 'meta.json'), JSON.stringify(metafile));
