// Runs a Compose project with no Docker engine, by starting each container's command as a local process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, cpSync, globSync, mkdirSync, mkdtempSync } from 'node:fs';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import { parse, stringify } from 'yaml';
import { shipped } from '#libs/base';
import { bundledMain } from '../bundle.ts';
import { PATH } from './project.ts';
import { NOBODY } from '../databases/servers.ts';

const HOST = '127.0.0.1';
const CHECK_EVERY_MS = 200;
const START_TIMEOUT_MS = 60_000;
/** Every port that some container listens on. */
const PORTS = ['4222', '8222', '6379', '5432', '8470', '8471', '9464', '9090'];
const ENTRYPOINT: string[] = JSON.parse(/^ENTRYPOINT (.*)/m.exec(readFileSync(shipped('Dockerfile'), 'utf8'))![1]!);
/** The shell stops the program when its input closes, so none outlives a test run that is killed. */
const SUPERVISOR = 'exec 3<&0; "$@" & program=$!; (read _ <&3; kill $program) >/dev/null 2>&1 & wait $program';

/**
 * Plays the Docker engine for a resolved configuration, with this machine's programs and empty volumes.
 * It changes host names, ports and mount paths, and nothing else. A name resolves only across a shared network.
 */
export async function composeStack({ services }, replicas: Record<string, number> = {}) {
  const root = mkdtempSync(join(tmpdir(), 'opsgate-stack-'));
  chmodSync(root, 0o755);
  const containers = await Promise.all(
    Object.entries(services).flatMap(([name, service]) =>
      Array.from({ length: replicas[name] ?? 1 }, async (_, index) => ({
        name,
        service,
        folder: join(root, `${name}-${index}`),
        ports: Object.fromEntries(await Promise.all(PORTS.map(async (port) => [port, await portFor(service, port)]))),
        log: '',
      })),
    ),
  );
  const named = (name: string) => containers.filter((container) => container.name === name);
  const started = new Map<string, Promise<unknown>>();
  const stops: (() => Promise<unknown>)[] = [];

  const mountOf = ({ folder }, { type, source }) =>
    type === 'volume' ? join(root, `volume-${source}`) : join(folder, 'mount');

  function addressesOf(from, name: string, port: string) {
    const isNear = Object.keys(services[name].networks).some((network) => network in from.service.networks);
    return isNear ? named(name).map(({ ports }) => `${HOST}:${ports[port]}`) : [`${HOST}:0`];
  }

  function translate(container, words: string) {
    const places = Object.fromEntries([
      ...container.service.volumes.map((volume) => [volume.target, mountOf(container, volume)]),
      ...(container.service.extra_hosts ?? []).map((entry) => [entry.split('=')[0], HOST]),
      ...Object.entries({ ...container.ports, '0.0.0.0': HOST, [ENTRYPOINT[1]!]: bundledMain() }),
    ]);
    const either = (keys: string[]) => keys.map((key) => RegExp.escape(key)).join('|');
    const pattern = String.raw`\b(${either(Object.keys(services))}):(\d{4})\b|(?<![\w.-])(?:${either(Object.keys(places))})(?![\w-])`;
    return words.replace(new RegExp(pattern, 'g'), (found, name, port) =>
      name ? addressesOf(container, name, port)[0] : places[found],
    );
  }

  /** In place of Compose's DNS, with the label that Prometheus would have taken from it, and scraped more often. */
  function withStaticTargets(container, file: string) {
    const config = parse(file);
    for (const job of config.scrape_configs) {
      job.static_configs = job.dns_sd_configs.flatMap(({ names, port }) =>
        names.map((name) => ({ targets: addressesOf(container, name, port), labels: { __meta_dns_name: name } })),
      );
      delete job.dns_sd_configs;
    }
    return stringify(config).replaceAll('15s', '1s');
  }

  function mount(container) {
    mkdirSync(container.folder, { recursive: true });
    for (const volume of container.service.volumes) {
      const path = mountOf(container, volume);
      mkdirSync(path, { recursive: true });
      if (volume.type === 'volume') continue;
      cpSync(volume.source, path, { recursive: true });
      for (const file of globSync(`${path}/**`).filter((each) => statSync(each).isFile())) {
        const map = file.endsWith('prometheus.yml') ? withStaticTargets : translate;
        writeFileSync(file, map(container, readFileSync(file, 'utf8')));
      }
    }
  }

  function spawnIn(container, command: string[], wrapper: string[] = []) {
    const { name, service, ports, folder } = container;
    const own = Object.entries(service.environment).map(([key, value]) => [key, translate(container, value)]);
    const postgres = name === 'postgres' && { PGDATA: postgresData(), PGPORT: ports[5432], LC_ALL: 'C' };
    const [program, ...args] = [...wrapper, ...command.map((word) => translate(container, word))];
    const env = { PATH, ...postgres, ...(postgres && { PGHOST: postgres.PGDATA }), ...Object.fromEntries(own) };
    return spawn(program!, args, { cwd: folder, env, ...(postgres && NOBODY) });
  }

  async function exec(container, command: string[], input: string | Buffer = '') {
    const child = spawnIn(container, command);
    child.stdin.on('error', () => {}).end(input);
    const [stdout, stderr, [code]] = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { code, stdout, stderr };
  }

  async function mustExec(container, command: string[], input?: string) {
    const { code, stderr } = await exec(container, command, input);
    if (code !== 0) throw new Error(`${container.name}: ${command[0]} failed:\n${stderr}`);
  }

  const postgresData = () => join(root, 'volume-postgres');

  /** What the entry point of PostgreSQL's image does with an empty volume. */
  async function initializePostgres(container) {
    const [data, password] = [postgresData(), join(container.folder, 'password')];
    if (NOBODY) chownSync(data, NOBODY.uid, NOBODY.gid);
    writeFileSync(password, container.service.environment.POSTGRES_PASSWORD);
    const access = ['--username=postgres', `--pwfile=${password}`, '--auth-local=trust', '--auth-host=scram-sha-256'];
    await mustExec(container, ['initdb', ...access, '--encoding=UTF8', '--no-sync']);
    writeFileSync(join(data, 'postgresql.auto.conf'), `unix_socket_directories = '${data}'\nfsync = off\n`);
    for (const script of globSync(translate(container, '/docker-entrypoint-initdb.d/*.sql')))
      await mustExec(
        container,
        ['postgres', '--single', '-c', 'exit_on_error=on', 'postgres'],
        readFileSync(script, 'utf8'),
      );
  }

  const commandOf = ({ service }, command = service.command) => [
    ...(service.image.startsWith('opsgate:') ? ENTRYPOINT : service.image.startsWith('prom/') ? ['prometheus'] : []),
    ...command,
  ];

  async function start(container) {
    const { name, service } = container;
    await up(...Object.keys(service.depends_on ?? {}));
    mount(container);
    if (name === 'postgres') await initializePostgres(container);
    if (service.restart === 'no') return mustExec(container, commandOf(container));

    const child = spawnIn(container, commandOf(container), ['sh', '-c', SUPERVISOR, 'sh']);
    const exited = once(child, 'exit');
    for (const output of [child.stdout, child.stderr]) output.on('data', (chunk) => (container.log += chunk));
    stops.push(() => (child.stdin.end(), exited));
    const deadline = Date.now() + START_TIMEOUT_MS;
    do {
      await sleep(CHECK_EVERY_MS);
      // Each check is a process, so the first waits for a sign of life.
      if (container.log && (await exec(container, service.healthcheck.test.slice(1))).code === 0) return;
    } while (child.exitCode === null && Date.now() < deadline);
    throw new Error(`${name} did not become healthy:\n${container.log}`);
  }

  /** Resolves once these services and all that they depend on are healthy, or have run to their end. */
  async function up(...names: string[]) {
    for (const name of names) if (!started.has(name)) started.set(name, Promise.all(named(name).map(start)));
    await Promise.all(names.map((name) => started.get(name)!));
  }

  return {
    up,
    /** `docker compose exec`. */
    exec: (name: string, command: string[], input?: Buffer) => exec(named(name)[0], command, input),
    /** `docker compose run`. */
    async run(name: string, args: string[], input?: Buffer) {
      const [container] = named(name);
      await up(...Object.keys(services[name].depends_on));
      mount(container);
      return exec(container, commandOf(container!, args), input);
    },
    /** The URL of a port in each replica. */
    urlsOf: (name: string, port: number) => named(name).map(({ ports }) => `http://${HOST}:${ports[port]}`),
    translate: (name: string, words: string) => translate(named(name)[0], words),
    async [Symbol.asyncDispose]() {
      for (const stop of stops.splice(0).reverse()) await stop();
      rmSync(root, { recursive: true, force: true });
    },
  };
}

/** A published port is the one that the host was promised. */
async function portFor(service, port: string) {
  return String(service.ports?.find(({ target }) => String(target) === port)?.published ?? (await getPort()));
}
