// What the bundle imports and when, as esbuild reports it, and the compile cache that keeps loading it quick.
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Metafile } from 'esbuild';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { bundledMain } from '#test/bundle';
import { opsgate } from '#test/launcher';
import lockfile from '../../package-lock.json' with { type: 'json' };
import manifest from '../../package.json' with { type: 'json' };

/** Loaded with `require` at its first use, which esbuild does not see. */
const REQUIRED_LATE = ['libphonenumber-js'];

let bundle: Metafile;
beforeAll(() => {
  bundle = JSON.parse(readFileSync(join(dirname(bundledMain()), 'meta.json'), 'utf8'));
});

function packagesIn(imports) {
  const paths = imports.filter(({ external, path }) => external && !path.startsWith('node:')).map(({ path }) => path);
  return [...new Set<string>(paths.map((path) => /^(@[^/]+\/)?[^/]+/.exec(path)![0]))].sort();
}

/** The packages that load as soon as these source files do. */
function loadedWith(...sources: string[]) {
  const files = Object.keys(bundle.outputs);
  const chunks = new Set(sources.map((source) => files.find((file) => bundle.outputs[file].entryPoint === source)!));
  const eagerImports = (chunk) => bundle.outputs[chunk].imports.filter(({ kind }) => kind !== 'dynamic-import');
  for (const chunk of chunks) for (const { external, path } of eagerImports(chunk)) if (!external) chunks.add(path);
  return packagesIn([...chunks].flatMap(eagerImports));
}

describe('packages', () => {
  const declared = Object.keys(manifest.dependencies);
  const imported = () => packagesIn(Object.values(bundle.outputs).flatMap(({ imports }) => imports));

  test('none is inlined', () => {
    expect(Object.keys(bundle.inputs).filter((path) => path.includes('node_modules'))).toEqual([]);
  });

  test('each one that the bundle imports is a dependency', () => {
    expect(imported().filter((name) => !declared.includes(name))).toEqual([]);
  });

  test('each dependency is imported, or is the peer of one that is', () => {
    const used = [...imported(), ...REQUIRED_LATE];
    const peers = used.flatMap((name) => Object.keys(lockfile.packages[`node_modules/${name}`].peerDependencies ?? {}));
    expect(declared.filter((name) => !used.includes(name) && !peers.includes(name))).toEqual([]);
  });

  test('the lockfile marks each dependency for production, and names no registry', () => {
    expect(declared.filter((name) => lockfile.packages[`node_modules/${name}`].dev)).toEqual([]);
    expect(Object.values(lockfile.packages).filter((entry) => 'resolved' in entry)).toEqual([]);
  });

  test('`opsgate ask` loads only the parser of its arguments', () => {
    expect(loadedWith('cli/main.ts', 'cli/commands/index.ts', 'cli/commands/ask.ts')).toEqual(['commander']);
  });

  const LARGE = /^(@slack\/|@modelcontextprotocol\/|@octokit\/|(cloudflare|fastify|graphql|kysely|mysql2|openai|pg)$)/;
  test.each([
    ['ingest', ['fastify']],
    ['classifier', []],
    ['query', []],
    ['approval', []],
    ['audit', ['fastify', 'kysely']],
  ])('of the large ones, the %s service starts with %j', (service, expected) => {
    const loaded = loadedWith('cli/commands/serve.ts', `services/${service}/main.ts`);
    expect(loaded.filter((name) => LARGE.test(name))).toEqual(expected);
  });
});

describe('the compile cache', () => {
  let cwd, cache;
  beforeEach(() => {
    cwd = mkdtempSync(join(tmpdir(), 'opsgate-cache-'));
    cache = join(cwd, 'opsgate');
    return () => rmSync(cwd, { recursive: true });
  });
  const help = () => opsgate(['--help'], { cwd, env: { XDG_CACHE_HOME: cwd } });

  test('is filled in a folder that only its user may open', async () => {
    expect(await help()).toMatchObject({ code: 0, stderr: '' });
    expect(statSync(cache).mode & 0o777).toBe(0o700);
    expect(readdirSync(cache, { recursive: true }).length).toBeGreaterThan(1);
  });

  test('is not used when others may write to it', async () => {
    mkdirSync(cache);
    chmodSync(cache, 0o777);
    expect(await help()).toMatchObject({ code: 0, stderr: '' });
    expect(readdirSync(cache)).toEqual([]);
  });

  test('is done without when its folder cannot be made', async () => {
    writeFileSync(cache, '');
    expect(await help()).toMatchObject({ code: 0, stderr: '' });
  });
});
