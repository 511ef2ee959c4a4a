import { existsSync, globSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join, matchesGlob } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { shipped } from '#libs/base';
import { SERVICES } from '#libs/runtime';
import { bundledMain } from '#test/bundle';
import { composeProject } from '#test/compose/project';
import manifest from '../../../package.json' with { type: 'json' };

const AWKWARD = String.raw`p$a$$\${HOME} #"s" \n\\ 한글=`;
const HOLDERS = {
  OPSGATE_SECRET: [],
  OPSGATE_ADMIN_KEY: ['ingest'],
  SLACK_SIGNING_SECRET: ['ingest'],
  GITHUB_WRITE_TOKEN: ['approval'],
  LOKI_PASSWORD: ['query'],
  CLOUDFLARE_READ_TOKEN: ['approval', 'query'],
  CLOUDFLARE_WRITE_TOKEN: ['approval'],
};
const secretOf = (name) => `${name.toLowerCase()}-${AWKWARD}`;
const ENV =
  Object.keys(HOLDERS)
    .map((name) => `${name}='${secretOf(name)}'\r\n`)
    .join('') + 'LLM_BASE_URL=https://models.example.com/v1\nLLM_API_KEY=the-model-key\nLLM_MODEL=any # a $comment\n';

const modeOf = (path) => statSync(path).mode & 0o777;
const filesUnder = (folder) =>
  globSync('**/{*,.*}', { cwd: folder }).filter((path) => statSync(join(folder, path)).isFile());

describe('with every kind of secret and file', () => {
  let project, written, services;
  const mountOf = (name) => services[name].volumes.find(({ type }) => type === 'bind').source;
  const seenBy = (name) => [
    ...Object.values(services[name].environment),
    ...filesUnder(mountOf(name)).map((path) => readFileSync(join(mountOf(name), path), 'utf8')),
  ];
  /** Leaving out the operator's container, which is given everything. */
  const holdersOf = (secret) =>
    Object.keys(services).filter((name) => name !== 'operator' && seenBy(name).some((text) => text.includes(secret)));

  beforeAll(async () => {
    project = composeProject({
      '.env': `${ENV}RUNBOOKS_DIR=pages\nREDIS_TLS_KEY=client.key\nHTTPS_PROXY=http://proxy.example.com:3128\n`,
      'client.key': 'a private key',
      'team/notes/guide.md': 'A room is a game.',
      'team/id_rsa': 'not a note',
      'pages/a/b.md': '# A page',
      'pages/.git/c.md': '# Hidden',
      'private.md': '# Not a runbook',
    });
    symlinkSync('../private.md', join(project.cwd, 'pages/linked.md'));
    const umask = process.umask(0o077);
    const shell = {
      LOKI_TOKEN: `it's\n"two" $lines`,
      NODE_OPTIONS: '--no-warnings',
      TMPDIR: project.cwd,
      UNRELATED: '1',
    };
    written = await project.cli(['compose'], shell).finally(() => process.umask(umask));
    ({ services } = await project.config('monitoring', 'operator'));
  });
  afterAll(() => project[Symbol.dispose]());

  test('a missing policy file is no fault, and is said', () => {
    expect(written).toMatchObject({ stdout: expect.stringContaining('There is no opsgate.yaml') });
    expect(services.query.environment).not.toHaveProperty('OPSGATE_CONFIG');
  });

  test('monitoring and the operator start only under their profiles', async () => {
    const started = [...SERVICES, 'provision', 'nats', 'redis', 'postgres'];
    expect(Object.keys((await project.config()).services).sort()).toEqual(started.sort());
    expect(Object.keys(services).sort()).toEqual([...started, 'grafana', 'operator', 'prometheus'].sort());
  });

  test.each(Object.entries(HOLDERS))('%s reaches %j alone, unchanged', (name, holders) => {
    expect(holdersOf(secretOf(name).slice(0, name.length + 1))).toEqual(holders);
    for (const holder of [...holders, 'operator']) expect(services[holder].environment[name]).toBe(secretOf(name));
  });

  test("no container holds another's password or key", () => {
    const passwordOf = (name, variable) => new URL(services[name].environment[variable]).password;
    for (const name of [...SERVICES, 'provision'])
      expect(holdersOf(passwordOf(name, 'NATS_URL'))).toEqual([name, 'nats'].sort());
    for (const name of SERVICES) expect(holdersOf(passwordOf(name, 'REDIS_URL'))).toEqual([name]);
    expect(holdersOf(passwordOf('audit', 'AUDIT_DATABASE_URL'))).toEqual(['audit', 'postgres']);
    expect(holdersOf('the-model-key')).toEqual(['classifier', 'query']);
    for (const [name, variable] of [
      ['ingest', 'OPSGATE_KEY_SIGNING'],
      ['approval', 'OPSGATE_KEY_PLANS'],
      ['audit', 'OPSGATE_KEY_CHAIN'],
      ['redis', 'REDISCLI_AUTH'],
      ['postgres', 'POSTGRES_PASSWORD'],
      ['grafana', 'GF_SECURITY_ADMIN_PASSWORD'],
    ])
      expect(holdersOf(services[name].environment[variable])).toEqual([name]);
  });

  test("the shell gives its secrets, and not its machine's settings", () => {
    const { environment } = services.query;
    expect(environment).toMatchObject({ LOKI_TOKEN: `it's\n"two" $lines`, NO_PROXY: 'ingest,audit,127.0.0.1' });
    for (const name of ['NODE_OPTIONS', 'TMPDIR', 'UNRELATED', 'PATH'])
      for (const holder of ['query', 'operator']) expect(services[holder].environment).not.toHaveProperty(name);
  });

  test('a container gets copies of the files that it reads, and no others', () => {
    const shared = ['opsgate_team_dir/notes/guide.md', 'redis_tls_key'];
    expect(filesUnder(mountOf('query')).sort()).toEqual([...shared, 'runbooks_dir/a/b.md']);
    expect(filesUnder(mountOf('approval')).sort()).toEqual(shared);
    expect(services.query.environment.REDIS_TLS_KEY).toBe('/etc/opsgate/redis_tls_key');
  });

  test("the folder is closed to the machine's users, and each mount is open to its container's", () => {
    expect(modeOf(join(project.cwd, '.opsgate/compose'))).toBe(0o700);
    for (const name of Object.keys(services)) {
      expect(modeOf(`${mountOf(name)}.env`)).toBe(0o600);
      for (const path of [mountOf(name), ...globSync(`${mountOf(name)}/**`)])
        expect(modeOf(path), path).toBe(statSync(path).isFile() ? 0o644 : 0o755);
    }
  });

  test('every container is confined, and publishes on loopback alone', () => {
    for (const [name, service] of Object.entries(services)) {
      expect(service, name).toMatchObject({
        read_only: true,
        cap_drop: ['ALL'],
        image: expect.not.stringMatching(/[.:].*\//),
      });
      expect(service.restart === 'no' || 'healthcheck' in service, name).toBe(true);
      for (const { type, read_only } of service.volumes) expect(type === 'volume' || read_only, name).toBe(true);
      for (const { host_ip } of service.ports ?? []) expect(host_ip, name).toBe('127.0.0.1');
    }
    const published = Object.keys(services).filter((name) => services[name].ports || services[name].container_name);
    expect(published).toEqual(['audit', 'grafana', 'ingest', 'prometheus']);
    expect(services.provision.build).toEqual({ context: project.cwd, dockerfile: 'Dockerfile' });
  });
});

test('a second run keeps what was generated, and changes only the containers that an edit concerns', async () => {
  using project = composeProject({ '.env': 'RUNBOOKS_DIR=pages', 'pages/old.md': '# Old' });
  const path = (name) => join(project.cwd, '.opsgate', name);
  await project.cli(['compose']);
  const [passwords, mounted] = [
    readFileSync(path('compose/passwords.json'), 'utf8'),
    statSync(path('compose/query')).ino,
  ];
  expect((await project.cli(['compose'])).stdout).toContain('is up to date');

  rmSync(join(project.cwd, 'pages/old.md'));
  expect((await project.cli(['compose'])).stdout).toContain('for query, operator.');
  expect(globSync('**/*', { cwd: path('compose/query') })).toEqual(['runbooks_dir']);
  expect(statSync(path('compose/query')).ino).toBe(mounted);

  await project.cli(['rotate']);
  expect((await project.cli(['compose'])).stdout).toContain('nats, redis, grafana.');
  expect(readFileSync(path('compose/approval.env'), 'utf8')).toContain('OPSGATE_KEY_PLANS_FORMER');
  expect(readFileSync(path('compose/passwords.json'), 'utf8')).toBe(passwords);

  rmSync(path('secrets.json'));
  expect(await project.cli(['compose'])).toMatchObject({ code: 1, stderr: expect.stringContaining('not the one') });
});

test('a certificate that a database address names is copied to whoever has that address', async () => {
  using project = composeProject({
    '.env': `SQL_URL=postgres://u:p%40@db.example.com/app?sslmode=verify-full&sslrootcert=my%20certs/ca.pem&sslkey=key.pem
      SQL_URL_SHOP=mysql://db.example.com/shop?ssl-ca=shop.pem
      AUDIT_DATABASE_URL=postgres://db.example.com/audit?sslrootcert=audit.pem`,
    'opsgate.yaml': 'instances: { sql: [shop] }',
    ...Object.fromEntries(['my certs/ca.pem', 'key.pem', 'shop.pem', 'audit.pem'].map((file) => [file, file])),
  });
  expect(await project.cli(['compose'])).toMatchObject({ code: 0 });
  const { services } = await project.config();
  const mountOf = (name) => join(project.cwd, '.opsgate/compose', name);
  function named(service, variable, parameter) {
    const path = new URL(services[service].environment[variable]).searchParams.get(parameter);
    return readFileSync(path.replace(/^\/etc\/opsgate/, mountOf(service)), 'utf8');
  }
  expect(services.query.environment.SQL_URL).toContain('postgres://u:p%40@db.example.com/app?sslmode=verify-full&');
  expect([
    named('query', 'SQL_URL', 'sslrootcert'),
    named('query', 'SQL_URL', 'sslkey'),
    named('query', 'SQL_URL_SHOP', 'ssl-ca'),
    named('audit', 'AUDIT_DATABASE_URL', 'sslrootcert'),
  ]).toEqual(['my certs/ca.pem', 'key.pem', 'shop.pem', 'audit.pem']);
  expect(filesUnder(mountOf('ingest'))).toEqual(['opsgate.yaml']);

  rmSync(join(project.cwd, 'shop.pem'));
  expect((await project.cli(['compose'])).stderr).toMatch(/^shop.pem cannot be copied .* Check SQL_URL_SHOP/);
});

test('what cannot work in a container is refused at once, by name and without its value', async () => {
  const faults = {
    SQL_URL: 'postgres://reader:hunter2@LocalHost/app',
    LOKI_URL: 'http://[::1]:3100',
    NATS_URL: 'nats://a.example.com:4222,nats://127.0.0.2:4222',
    CLOUDFLARE_READ_TOKEN: 'a$hunter2',
    CLOUDFLARE_WRITE_TOKEN: '"a # ${hunter2"',
    SLACK_SIGNING_SECRET: 'a#hunter2',
    OPSGATE_HOST: 'localhost',
    OPSGATE_PORT: '0',
  };
  const fine = {
    GRAFANA_URL: 'http://localhost:3000',
    TEMPO_URL: 'http://localhost.example.com',
    TEMPO_TOKEN: '"a#$1"',
  };
  using project = composeProject({
    '.env': Object.entries({ ...faults, ...fine })
      .map((pair) => pair.join('='))
      .join('\n'),
    'opsgate.yaml': 'mcp: { servers: { game: { url: "http://127.0.0.1:9000/mcp" } } }',
  });
  const { code, stderr } = await project.cli(['compose']);
  const named = stderr
    .trim()
    .split('\n')
    .map((line) => /^(?:\.env:\d+: )?([\w.]+):/.exec(line)[1]);
  expect(named.sort()).toEqual([...Object.keys(faults), 'mcp.servers.game.url'].sort());
  expect(stderr).not.toContain('hunter2');
  expect([code, existsSync(join(project.cwd, '.opsgate'))]).toEqual([1, false]);
  await expect(project.config()).rejects.toThrow('.env');
});

describe('the image', () => {
  const dockerfile = readFileSync(shipped('Dockerfile'), 'utf8');
  const rules = readFileSync(shipped('.dockerignore'), 'utf8').match(/^[^#\s].*/gm);

  /** The last rule that matches a path, or a folder above it, decides. Docker's wildcards match a leading dot. */
  function isSent(path) {
    const plain = (text) => text.replaceAll('.', '_');
    const matches = (rule, each) =>
      each !== '.' && (matchesGlob(plain(each), plain(rule)) || matches(rule, dirname(each)));
    return rules.findLast((rule) => matches(rule.replace(/^!/, ''), path)).startsWith('!');
  }

  test("is built from files that exist and are sent, and runs the package's command without root", () => {
    const copied = [...dockerfile.matchAll(/^COPY ([^-.].*) \S+$/gm)].flatMap(([, sources]) => sources.split(' '));
    const { inputs } = JSON.parse(readFileSync(join(dirname(bundledMain()), 'meta.json'), 'utf8'));
    const sources = Object.keys(inputs).filter((path) => !/node_modules|generated|:/.test(path));
    expect(copied).toContain('package-lock.json');
    for (const path of [
      ...copied,
      ...sources,
      manifest.scripts.prepare,
      'console/main.tsx',
      'deploy/prometheus/alerts.yml',
    ])
      expect(existsSync(shipped(path)) && isSent(path), path).toBe(true);

    expect(dockerfile).toContain(`ENTRYPOINT ["node", "/opt/opsgate/${manifest.bin.opsgate}"]`);
    expect(dockerfile).toMatch(/^USER [1-9]/m);
    expect(dockerfile).not.toMatch(/^FROM \S*\//m);
  });

  test.each([
    '.env',
    '.env.production',
    'demo/.env',
    'opsgate.yaml',
    '.opsgate/secrets.json',
    '.git/config',
    'monday.backup',
    'team/a.md',
  ])('is never sent %s', (path) => expect(isSent(path)).toBe(false));
});
