import { execFileSync } from 'node:child_process';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { NOBODY, SERVERS, startDatabase } from '#test/databases/servers';
import { sqlReader } from '#test/databases/game';

const directory = mkdtempSync(join(tmpdir(), 'opsgate-tls-'));
const ca = join(directory, 'ca.pem');
afterAll(() => rmSync(directory, { recursive: true }));

/** A private authority, or a certificate that it has signed. */
function certify(name, ...options) {
  const files = { cert: join(directory, `${name}.pem`), key: join(directory, `${name}.key`) };
  const made = ['-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', `/CN=${name}`, '-out', files.cert];
  execFileSync('openssl', ['req', ...made, '-keyout', files.key, ...options], { stdio: 'ignore' });
  if (NOBODY) for (const path of [directory, files.key]) chownSync(path, NOBODY.uid, NOBODY.gid);
  return files;
}
const authority = certify('ca');
const certificateFor = (name) =>
  certify(name.slice(0, 2), '-CA', ca, '-CAkey', authority.key, '-addext', `subjectAltName=${name}`);

async function reach(url, parameters, host = '127.0.0.1') {
  const { query } = sqlReader(`${url.replace('127.0.0.1', host)}?${parameters}`, { checkAtStart: false })();
  return query('SELECT 1').then(
    () => 'connected',
    ({ message }) => message,
  );
}

const POSTGRES = {
  pid: 'pg_backend_pid()',
  lock: 'BEGIN; LOCK TABLE held',
  waiting: 'SELECT 1 FROM pg_locks WHERE NOT granted',
};
const MYSQL = {
  pid: 'connection_id()',
  lock: 'LOCK TABLES held WRITE',
  waiting: `SELECT 1 FROM information_schema.processlist WHERE state LIKE 'Waiting for table%'`,
};

describe.each(SERVERS)('%s, with a certificate for localhost from a private authority', (server) => {
  const isPostgres = server === 'postgresql';
  const own = isPostgres ? POSTGRES : MYSQL;
  let url, database;
  beforeAll(async () => {
    database = await startDatabase(server, certificateFor('DNS:localhost'));
    url = database.url;
    if (isPostgres) return;
    await database.admin('CREATE USER secure REQUIRE SSL; GRANT SELECT ON app.* TO secure');
    url = url.replace('root@', 'secure@');
  });
  afterAll(() => database.stop());

  const spellings = isPostgres
    ? ['sslmode=require', 'sslmode=verify-full']
    : `ssl={} ssl=true ssl=1 ssl-mode=REQUIRED ssl_mode=VERIFY_CA sslMode=VERIFY_IDENTITY sslmode=require tls=true
       tls=skip-verify useSSL=true requireSSL=true sslaccept=strict ssl-verify-server-cert`.split(/\s+/);

  test.each(spellings)('%s checks the authority and the name', async (asked) => {
    const trusting = `${asked}&${isPostgres ? 'sslrootcert' : 'ssl-ca'}=${ca}`;
    expect(await reach(url, asked, 'localhost')).toContain('sslrootcert=/path/ca.pem');
    expect(await reach(url, trusting, 'localhost')).toBe('connected');
    expect(await reach(url, trusting)).toContain('Its certificate is for another name');
  });

  test('a query behind a lock says who holds it, and others go on', async () => {
    await database.admin('CREATE TABLE held (id int); CREATE VIEW over_held AS SELECT id FROM held');
    const policy = { tables: { held: {}, over_held: {} }, timeoutSeconds: 6 };
    const holder = await database.connect();
    onTestFinished(() => holder.close());
    const [{ pid }] = await holder.run(`SELECT ${own.pid} AS pid`);
    await holder.run(own.lock);

    const { query } = sqlReader(database.url, policy)();
    const failures = ['held', 'over_held'].map((table) =>
      query(`SELECT id FROM ${table} WHERE id = 1`).catch((error) => error),
    );
    expect((await query('SELECT 2 AS n')).rows).toEqual([{ n: 2 }]);
    const message = `The query gave up waiting for a lock. It is held by pid ${pid}. Ask again once the lock is released.`;
    for (const failure of await Promise.all(failures)) expect(failure).toMatchObject({ code: 'sql_locked', message });
  });

  test('a query in line behind a schema change names the transaction that holds up both', async () => {
    await database.admin('CREATE TABLE altered (id int)');
    const { query } = sqlReader(database.url, { tables: { altered: {} }, timeoutSeconds: 6 })();
    const [idle, migration] = await Promise.all([database.connect(), database.connect()]);
    const [[holder], [queued]] = await Promise.all([idle, migration].map(({ run }) => run(`SELECT ${own.pid} AS pid`)));
    await idle.run('BEGIN; SELECT id FROM altered');
    const altering = migration.run('ALTER TABLE altered ADD n int');
    onTestFinished(() =>
      idle
        .close()
        .then(() => altering)
        .then(() => migration.close()),
    );
    await expect.poll(() => database.admin(own.waiting)).toHaveLength(1);
    await expect(query('SELECT id FROM altered')).rejects.toThrow(
      `held by pid ${holder.pid}. The query is in line behind pid ${queued.pid}.`,
    );
  });

  test('the remedy works as it is given, and a wrong path is named', async () => {
    expect(await reach(url, `sslrootcert=${ca}`, 'localhost')).toBe('connected');
    expect(await reach(url, `sslrootcert=${ca}.missing`, 'localhost')).toMatch(/file that .* cannot be read/);
  });
});

test('a MySQL URL never falls back to plain text, and takes a certificate for an address', async () => {
  const [plain, byAddress] = await Promise.all([
    startDatabase('mariadb'),
    startDatabase('mariadb', certificateFor('IP:127.0.0.1')),
  ]);
  onTestFinished(() => Promise.all([plain.stop(), byAddress.stop()]));
  expect(await reach(plain.url, 'ssl-mode=PREFERRED')).toContain('which the server does not offer');
  expect(await reach(plain.url, 'ssl=Amazon RDS')).toContain('which the server does not offer');
  expect(await reach(plain.url, 'tlsVersions=TLSv1.3')).toContain('tlsVersions, which is not supported');
  expect(await reach(plain.url.replace('mysql:', 'mariadb:'), 'ssl-mode=DISABLED')).toBe('connected');
  expect(await reach(byAddress.url, `ssl-ca=${ca}`)).toBe('connected');
  expect(await reach(byAddress.url, `ssl-ca=${ca}`, 'localhost')).toContain('for another name');
});
