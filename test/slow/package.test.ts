import { execFile, spawnSync } from 'node:child_process';
import { cpSync, existsSync, globSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, readFile, rm, symlink, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { shipped } from '#libs/base';
import { launch, opsgate } from '#test/launcher';

const INSTALL_MS = 600_000;
const NPM = ['--prefer-offline', '--no-audit', '--no-fund'];

const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd })).stdout.trim();
const everyOnPath = (name) =>
  process.env.PATH!.split(delimiter).flatMap((folder) => (existsSync(join(folder, name)) ? join(folder, name) : []));
const oldNode = everyOnPath('node').find(
  (node) => Number.parseInt(spawnSync(node, ['-p', 'process.versions.node']).stdout.toString()) < 24,
);

const ROUTES = 'libs/sources/cloudflare/catalog/routes.generated.json';

let scratch, repository, url;
async function folder(name) {
  await mkdir(join(scratch, name), { recursive: true });
  return join(scratch, name);
}

/** Makes a folder a git repository, and returns its URL. */
async function commitAll(path) {
  await run(path, 'git', 'init');
  await run(path, 'git', 'add', '.');
  await run(path, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'All');
  return `git+file://${path}`;
}

// A repository of the files as they are now, with nothing installed or built.
beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'opsgate package '));
  repository = await folder('repository');
  const files = await run(shipped('.'), 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0')) {
    if (file && existsSync(shipped(file))) cpSync(shipped(file), join(repository, file));
  }
  url = await commitAll(repository);

  // The install from git proves that a bare clone builds. The folder itself borrows this checkout's packages and
  // routes, and its lockfile is dated back so that set-up takes them for current.
  await utimes(join(repository, 'package-lock.json'), 0, 0);
  await symlink(shipped('node_modules'), join(repository, 'node_modules'));
  await cp(shipped(ROUTES), join(repository, ROUTES));
}, INSTALL_MS);
afterAll(() => rm(scratch, { recursive: true, force: true }), INSTALL_MS);

let tarballInstall;
const fromTarball = () => (tarballInstall ??= installTarball());

async function installTarball() {
  const prefix = await folder('global');
  const tarball = await run(repository, 'npm', 'pack', '--silent', ...NPM, '--pack-destination', scratch);
  await run(scratch, 'npm', 'install', ...NPM, '--global', '--prefix', prefix, `./${tarball}`);
  return join(prefix, 'bin/opsgate');
}

async function fromGit() {
  const project = await folder('project');
  await writeFile(join(project, 'package.json'), '{}');
  await run(project, 'npm', 'install', ...NPM, url);
  return join(project, 'node_modules/.bin/opsgate');
}

test.for([
  { from: 'a tarball, globally', install: fromTarball },
  { from: 'a git URL, into a project', install: fromGit },
])('installed from $from, it answers and serves the console', { timeout: INSTALL_MS }, async ({ install }) => {
  const env = { OPSGATE_PORT: '0', XDG_CACHE_HOME: join(scratch, 'cache') };
  const place = { program: await install(), cwd: await mkdtemp(join(scratch, 'home-')), env };
  const up = await launch(['up', '--demo'], place);
  onTestFinished(async () => expect(await up.stop()).toBe(0));
  const printed = async (args, input?) => {
    const { stdout, stderr } = await opsgate(args, place, input);
    return stdout + stderr;
  };

  await expect.poll(() => up.printed.stdout).toContain(`\n  opsgate ask "list zones"`);
  expect(await printed(['ask', 'ssl mode example.com'])).toContain('recipe ssl.mode');
  expect(await printed(['ask', 'room A4BX'])).toContain('Room A4BX is PLAYING');
  expect(await printed(['ask', 'runbook for a stuck room'])).toContain('room-stuck-playing.md');
  expect(await printed(['ask', 'create an R2 bucket named first'])).toContain('\n$ opsgate approvals approve');
  expect(await printed(['run', '-'], 'return JSON.stringify(await search("dns records"))')).toContain('/dns_records');
  await expect.poll(() => printed(['audit', 'query', '{kind="outcome"}'])).toContain('ssl mode example.com');
  expect(await printed(['eval', '--list'])).toContain('dns-count');
  for (const path of ['/', '/console/main.js', '/console/main.css', '/console/icon.svg']) {
    expect((await fetch(up.url + path)).status, path).toBe(200);
  }
});

test(
  'a global install from a git URL, which npm would leave as a dead link, fails and names the remedy',
  async () => {
    // The package without its dependencies, which npm would unpack before it reports the failure.
    const [prefix, bare] = [await folder('refused'), await folder('bare')];
    const { name, version, bin, scripts } = JSON.parse(await readFile(shipped('package.json'), 'utf8'));
    await writeFile(join(bare, 'package.json'), JSON.stringify({ name, version, bin, scripts }));
    await cp(shipped('dev/scripts'), join(bare, 'dev/scripts'), { recursive: true });

    await expect(
      run(scratch, 'npm', 'install', ...NPM, '--global', '--prefix', prefix, await commitAll(bare)),
    ).rejects.toThrow('Pack it first');
    expect(await readdir(prefix, { recursive: true })).not.toContain('bin/opsgate');
  },
  INSTALL_MS,
);

describe('the tarball', () => {
  let program;
  beforeAll(async () => {
    program = await fromTarball();
  }, INSTALL_MS);

  /** Runs it with only these programs on PATH. */
  async function withOnly(programs) {
    const bin = await mkdtemp(join(scratch, 'bin-'));
    for (const [name, path] of Object.entries<string>(programs)) await symlink(path, join(bin, name));
    return opsgate(['up', '--demo'], { program, cwd: bin, env: { PATH: bin, OPSGATE_PORT: '0' } });
  }

  test('it holds no tests or sources, and the licences of what the console inlines', async () => {
    const installed = join(scratch, 'global/lib/node_modules/opsgate');
    const files = globSync('**', { cwd: installed, exclude: ['node_modules'] });
    expect(files.filter((file) => /\.tsx?$|\.test\.|^test\b/.test(file))).toEqual([]);
    expect(files).toEqual(expect.arrayContaining(['LICENSE', 'opsgate.schema.json', 'deploy/slack-manifest.yaml']));
    const notices = await readFile(join(installed, 'dist/package/NOTICES.txt'), 'utf8');
    for (const name of ['lucide-preact', 'preact']) expect(notices).toMatch(new RegExp(`^${name} `, 'm'));
    for (const name of ['zod', '@nats-io/nats-core'])
      expect(await readdir(join(installed, 'node_modules', name))).toContain('LICENSE');
  });

  test.each([
    ['nats-server', 'redis-server'],
    ['redis-server', 'nats-server'],
  ])('without %s it says so in one line', async (missing, present) => {
    const programs = { node: process.execPath, sh: '/bin/sh', [present]: everyOnPath(present)[0] };
    expect(await withOnly(programs)).toEqual({
      code: 1,
      stdout: '',
      stderr: `Install ${missing}, then run this again.\n`,
    });
  });

  test.skipIf(!oldNode)('on an old Node it says so in one line', async () => {
    expect(await withOnly({ node: oldNode })).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/^Install Node 24 or newer.*\n$/),
    });
  });

  test('the checkout that was packed rebuilds its own bundle when a source changes, and only then', async () => {
    const place = { program: join(repository, 'bin/opsgate'), cwd: await folder('elsewhere'), env: process.env };
    const [main, built] = [join(repository, 'cli/main.ts'), join(repository, 'dist/checkout/cli-main.js')];
    expect((await opsgate(['ask', 'help'], place)).stderr).toContain('"bin/opsgate up"');

    await writeFile(built, 'console.log("kept")');
    expect((await opsgate([], place)).stdout).toBe('kept\n');
    await writeFile(main, 'console.log("changed")');
    expect((await opsgate([], place)).stdout).toBe('changed\n');
  }, 120_000);
});
