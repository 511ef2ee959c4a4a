// Real PostgreSQL, MySQL and MariaDB servers for the slow tests.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync } from 'node:fs';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import getPort from 'get-port';
import mysql from 'mysql2/promise';
import pg from 'pg';

export const SERVERS = ['postgresql', 'mysql', 'mariadb'] as const;
export type ServerName = (typeof SERVERS)[number];

/** The files of a server's certificate. */
interface Tls {
  cert: string;
  key: string;
}

/** A real, disposable server with an empty database `app`. */
export interface TestDatabase {
  /** Of an account that may do anything. */
  url: string;
  /** Runs statements as that account, and gives the rows of a single query. */
  admin(sql: string): Promise<Record<string, unknown>[]>;
  /** A session of that account that stays open, such as to hold a lock. */
  connect(): Promise<Session>;
  stop(): Promise<void>;
}

interface Session {
  run: (sql: string) => Promise<Record<string, unknown>[]>;
  close: () => Promise<void>;
}

const runOnce = ({ run, close }: Session, sql: string) => run(sql).finally(close);

const HOST = '127.0.0.1';
const START_TIMEOUT_MS = 80_000;
/** PostgreSQL refuses to run as root. */
export const NOBODY = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
/** Where dev/scripts/test-tools.sh installs the servers. */
export const PREFIXES = ['/var/cache/opsgate-databases', join(import.meta.dirname, '../../.tools/databases')];
const env = { PATH: [...PREFIXES.map((prefix) => `${prefix}/bin`), process.env.PATH].join(':'), LC_ALL: 'C' };

const MARIADB = join(import.meta.dirname, '../../../.tools/mariadb/usr');

export const startDatabase = (name: ServerName, tls?: Tls) =>
  name === 'postgresql' ? startPostgres(tls) : startMysql(name, tls);

export async function startPostgres(tls?: Tls): Promise<TestDatabase> {
  const [directory, port] = await Promise.all([mkdtemp(join(tmpdir(), 'opsgate-postgres-')), getPort()]);
  if (NOBODY) await chown(directory, NOBODY.uid, NOBODY.gid);
  const options = { env, cwd: directory, ...NOBODY };
  await prepare('initdb', ['-D', directory, '-U', 'admin', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);

  const server = `postgres://admin@${HOST}:${port}`;
  async function connect(database = 'app'): Promise<Session> {
    const client = new pg.Client(`${server}/${database}`);
    await client.connect();
    return { run: async (sql) => (await client.query(sql)).rows, close: () => client.end() };
  }
  const run = async (database: string, sql: string) => runOnce(await connect(database), sql);
  const args = ['-D', directory, '-h', HOST, '-p', String(port), '-k', '', '-F', '-c', 'TimeZone=UTC'];
  if (tls) args.push('-l', '-c', `ssl_cert_file=${tls.cert}`, '-c', `ssl_key_file=${tls.key}`);
  const stop = await serve(['postgres', ...args], options, 'QUIT', () => run('postgres', 'CREATE DATABASE app'));
  return { url: `${server}/app`, admin: (sql) => run('app', sql), connect, stop };
}

/** Each makes an empty data directory, and gives the command that serves it. */
const INSTALL = {
  async mysql(common: string[], cwd: string) {
    const args = [...common, '--innodb-redo-log-capacity=8M', '--performance-schema=OFF'];
    await prepare('mysqld', [...args, '--initialize-insecure'], { env, cwd });
    return { command: ['mysqld', ...args, '--mysqlx=OFF'], env };
  },
  async mariadb(common: string[], cwd: string) {
    const args = [...common, '--innodb-log-file-size=8M', ...(existsSync(MARIADB) ? [`--basedir=${MARIADB}`] : [])];
    const LD_LIBRARY_PATH = globSync(`${MARIADB}/lib/*-linux-*`).join(':');
    const own = { ...env, PATH: `${MARIADB}/bin:${MARIADB}/sbin:${env.PATH}`, LD_LIBRARY_PATH };
    const accounts = ['--auth-root-authentication-method=normal', '--skip-test-db', '--skip-name-resolve'];
    await prepare('mariadb-install-db', [...args, ...accounts], { env: own, cwd });
    const showLocks = '--performance-schema-instrument=wait/lock/metadata/sql/mdl=ON';
    return {
      command: ['mariadbd', ...args, showLocks, '--character-set-server=utf8mb4', '--max-allowed-packet=64M'],
      env: own,
    };
  },
};

async function startMysql(name: keyof typeof INSTALL, tls?: Tls): Promise<TestDatabase> {
  const [directory, port] = await Promise.all([mkdtemp(join(tmpdir(), 'opsgate-mysql-')), getPort()]);
  const common = [
    '--no-defaults',
    ...(NOBODY ? ['--user=root'] : []),
    `--datadir=${directory}/data`,
    // A starting MariaDB deletes every temporary table in its folder, another server's too.
    `--tmpdir=${directory}`,
    '--innodb-doublewrite=OFF',
    '--innodb-flush-method=nosync',
    '--skip-log-bin',
  ];
  const installed = await INSTALL[name](common, directory);

  const server = `mysql://root@${HOST}:${port}`;
  async function connect(database = 'app'): Promise<Session> {
    const connection = await mysql.createConnection({ uri: `${server}/${database}`, multipleStatements: true });
    return {
      run: async (sql) => (await connection.query<mysql.RowDataPacket[]>(sql))[0],
      close: () => connection.end(),
    };
  }
  const run = async (database: string, sql: string) => runOnce(await connect(database), sql);
  const network = [`--bind-address=${HOST}`, `--port=${port}`, `--socket=${directory}/socket`];
  if (tls) network.push(`--ssl-cert=${tls.cert}`, `--ssl-key=${tls.key}`);
  const command = [...installed.command, ...network, '--default-time-zone=+00:00', '--performance-schema=ON'];
  const options = { env: installed.env, cwd: directory };
  const stop = await serve(command, options, 'KILL', () => run('', 'CREATE DATABASE app'));
  return { url: `${server}/app`, admin: (sql) => run('app', sql), connect, stop };
}

async function prepare(program: string, args: string[], options: object) {
  await promisify(execFile)(program, args, options).catch((cause) => {
    throw new Error(`${program} failed or is missing. "npm run test:all" installs it.`, { cause });
  });
}

/** The shell stops the server when its input closes, so none outlives a test run that is killed. */
async function serve(command: string[], options: { cwd: string }, signal: string, greet: () => Promise<unknown>) {
  const script = `"$@" & read _; kill -${signal} $!; wait`;
  const shell = spawn('sh', ['-c', script, 'sh', ...command], { ...options, stdio: ['pipe', 'ignore', 'ignore'] });
  const exited = once(shell, 'exit');
  async function stop() {
    shell.stdin.end();
    await exited;
    await rm(options.cwd, { recursive: true, force: true });
  }

  for (const deadline = Date.now() + START_TIMEOUT_MS; ; await sleep(100)) {
    try {
      await greet();
      return stop;
    } catch (cause) {
      if (Date.now() < deadline) continue;
      await stop();
      throw new Error(`${command[0]} did not start`, { cause });
    }
  }
}
