import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { KEY_PREFIX } from '#libs/messages';
import { connectRedis } from '#libs/runtime';
import { opsgate } from '#test/launcher';
import { silentLog, startRedis } from '#test/servers';
import { locate, openForWriting } from '../../../services/audit/storage/database.ts';

const SECRET = 'the-secret-of-this-backup';
const BYTES = randomBytes(300_000);
const cwd = mkdtempSync(join(tmpdir(), 'opsgate-backup-'));
let server, redis, made, backup, before;

/** An outside server, named as an operator would: by the set-up user, with no password. */
const cli = (args, env = {}) =>
  opsgate(args, { cwd, env: { OPSGATE_SECRET: SECRET, REDIS_URL: server.url.replace(/:\w+@/, '@'), ...env } });

function restore(bytes, env = {}) {
  writeFileSync(join(cwd, 'given.backup'), bytes);
  return cli(['restore', 'given.backup'], { OPSGATE_DATA_DIR: 'new', ...env });
}

const stateOf = async () => ({
  recipes: await redis.hgetallBuffer('team:saved'),
  budget: [await redis.hgetall('budget:today'), await redis.pexpiretime('budget:today')],
  turns: await redis.lrange('turns:대화\n*', 0, -1),
  changes: await redis.zrange('changes', 0, '-1', 'WITHSCORES'),
  members: (await redis.smembers('members')).sort(),
  cards: await redis.mget(Array.from({ length: 2_500 }, (_, index) => `card:${index}`)),
});

beforeAll(async () => {
  server = await startRedis(SECRET);
  redis = connectRedis(server.url, silentLog);
  await (await openForWriting(locate({}, join(cwd, '.opsgate')))).destroy();
  await Promise.all([
    redis.hset('team:saved', { large: BYTES, empty: '' }),
    redis.hset('budget:today', { spent: 1_234 }),
    redis.expire('budget:today', 3_600),
    redis.rpush('turns:대화\n*', 'b', 'a', 'b'),
    redis.zadd('changes', 1_798_892_592_297, 'late', 1_700_000_000.123456, 'early'),
    redis.sadd('members', 'a', 'b'),
    redis.mset(Object.fromEntries(Array.from({ length: 2_500 }, (_, index) => [`card:${index}`, index]))),
    redis.set('console:session:ended-since', 1),
    redis.mset({ 'snapshot:reply': 1, 'snapshot-mark:written:zone': 1 }),
    redis.hset('plan:altered', 'plan', 'not sealed'),
  ]);
  before = await stateOf();
  made = await cli(['backup', 'a.backup']);
  backup = readFileSync(join(cwd, 'a.backup'));
  await redis.flushall();
});
afterAll(async () => {
  redis.disconnect();
  await server.stop();
  rmSync(cwd, { recursive: true, force: true });
});

const flipped = (at) => backup.map((byte, index) => (index === at ? byte ^ 1 : byte));
const edited = (from, to) => Buffer.from(backup.toString('latin1').replace(from, to), 'latin1');

test.each([
  ['an empty file', () => '', 'not an opsgate backup'],
  ['another kind of file', () => '{"version":1}\n', 'not an opsgate backup'],
  ['a newer format', () => edited('"version":1', '"version":2'), 'format 2'],
  ['an edited header', () => edited('{', '{ '), 'damaged'],
  ['a header alone', () => backup.subarray(0, backup.indexOf('\n') + 1), 'damaged'],
  ['one flipped bit', () => flipped(backup.length - 100), 'damaged'],
  ['a missing last byte', () => backup.subarray(0, -1), 'damaged'],
  ['another secret', () => backup, 'another secret', { OPSGATE_SECRET: 'the-secret-of-another-system' }],
  ['another kind of audit database', () => backup, 'for SQLite', { AUDIT_DATABASE_URL: 'postgres://unused' }],
])('%s is refused before anything is written', async (_, bytes, reason, env) => {
  expect(await restore(bytes(), env)).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
  expect([await redis.dbsize(), readdirSync(join(cwd, 'new'))]).toEqual([0, ['up.lock']]);
});

test('an empty Redis that ingest still listens to is refused', async () => {
  const ingest = redis.duplicate();
  await ingest.subscribe(`${KEY_PREFIX}settled`);
  expect((await restore(backup)).stderr).toContain('is running');
  await ingest.quit();
});

test('a restore that fails at its last step leaves Redis empty', async () => {
  mkdirSync(join(cwd, 'broken'));
  writeFileSync(join(cwd, 'broken/audit.db'), 'This is not a database.');
  expect(await cli(['restore', 'a.backup', '--no-audit'], { OPSGATE_DATA_DIR: 'broken' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('audit database'),
  });
  expect(await redis.dbsize()).toBe(0);
});

test("every kind of record comes back exactly, with its expiry, beside another program's keys", async () => {
  await redis.eval(`redis.call('MSET', 'theirs', 1, 'opsgate:restoring:killed:frozen', 1)`, 0);
  expect(await restore(backup)).toMatchObject({ code: 0, stdout: expect.stringContaining('left out: altered') });
  expect(await stateOf()).toEqual(before);
  expect(await redis.ttl('team:saved')).toBe(-1);
  const others = (await redis.keys('*')).filter(
    (key) => !key.startsWith(KEY_PREFIX) || /console|plan|snapshot/.test(key),
  );
  expect(others).toEqual(['theirs']);
});

test('a secret that was given stays out of the backup', () => {
  expect(made.stderr).toContain('Keep OPSGATE_SECRET');
  expect(backup.includes(SECRET)).toBe(false);
});

test('--no-audit goes on with a log that survived', async () => {
  await redis.flushall();
  expect(await cli(['restore', 'a.backup', '--no-audit'])).toMatchObject({ code: 0 });
  expect(await redis.exists('frozen')).toBe(1);
});
