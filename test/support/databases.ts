import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import getPort from 'get-port';
import mysql from 'mysql2/promise';
import pg from 'pg';

export type DialectName = 'postgresql' | 'mysql';

/** A real, disposable server with an empty database `app`. */
export interface TestDatabase {
  /** Of an account that may do anything. */
  url: string;
  /** Runs statements as that account, and gives the rows of a single query. */
  admin(sql: string): Promise<Record<string, unknown>[]>;
  stop(): Promise<void>;
}

const HOST = '127.0.0.1';
const START_TIMEOUT_MS = 80_000;
/** PostgreSQL refuses to run as root. */
export const NOBODY = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
/** Where scripts/with-databases.sh installs the servers. */
export const PREFIXES = ['/var/cache/opsgate-databases', join(import.meta.dirname, '../../.tools/databases')];
const env = { PATH: [...PREFIXES.map((prefix) => `${prefix}/bin`), process.env.PATH].join(':'), LC_ALL: 'C' };

export const startDatabase = (dialect: DialectName) => (dialect === 'mysql' ? startMysql() : startPostgres());

export async function startPostgres(): Promise<TestDatabase> {
  const [directory, port] = await Promise.all([mkdtemp(join(tmpdir(), 'opsgate-postgres-')), getPort()]);
  if (NOBODY) await chown(directory, NOBODY.uid, NOBODY.gid);
  const options = { env, cwd: directory, ...NOBODY };
  await prepare('initdb', ['-D', directory, '-U', 'admin', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);

  const server = `postgres://admin@${HOST}:${port}`;
  async function run(database: string, sql: string) {
    const client = new pg.Client(`${server}/${database}`);
    await client.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  }
  const args = ['-D', directory, '-h', HOST, '-p', String(port), '-k', '', '-F', '-c', 'TimeZone=UTC'];
  const stop = await serve(['postgres', ...args], options, 'QUIT', () => run('postgres', 'CREATE DATABASE app'));
  return { url: `${server}/app`, admin: (sql) => run('app', sql), stop };
}

async function startMysql(): Promise<TestDatabase> {
  const [directory, port] = await Promise.all([mkdtemp(join(tmpdir(), 'opsgate-mysql-')), getPort()]);
  const options = { env, cwd: directory };
  const common = [
    '--no-defaults',
    ...(NOBODY ? ['--user=root'] : []),
    `--datadir=${directory}/data`,
    '--innodb-redo-log-capacity=8M',
    '--innodb-doublewrite=OFF',
    '--innodb-flush-method=nosync',
    '--performance-schema=OFF',
    '--skip-log-bin',
  ];
  await prepare('mysqld', [...common, '--initialize-insecure'], options);

  const server = `mysql://root@${HOST}:${port}`;
  async function run(database: string, sql: string) {
    const connection = await mysql.createConnection({ uri: `${server}/${database}`, multipleStatements: true });
    const [rows] = await connection.query<mysql.RowDataPacket[]>(sql).finally(() => connection.end());
    return rows;
  }
  const network = [`--bind-address=${HOST}`, `--port=${port}`, `--socket=${directory}/socket`, '--mysqlx=OFF'];
  const command = ['mysqld', ...common, ...network, '--default-time-zone=+00:00'];
  const stop = await serve(command, options, 'KILL', () => run('', 'CREATE DATABASE app'));
  return { url: `${server}/app`, admin: (sql) => run('app', sql), stop };
}

async function prepare(program: string, args: string[], options: object) {
  await promisify(execFile)(program, args, options).catch((cause) => {
    throw new Error(`${program} failed or is missing. scripts/with-databases.sh installs it.`, { cause });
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
