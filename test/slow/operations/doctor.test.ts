import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { jetstreamManager } from '@nats-io/jetstream';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { GAME_POLICY, startCloudflare, startGame } from '#demo';
import { connectNats, prepareNats, provision, withCredentials } from '#libs/runtime';
import { startPostgres } from '#test/databases/servers';
import { doctor } from '#test/doctor';
import { startFakeGitHub } from '#test/fake-github';
import { startFakeModel } from '#test/fake-model';
import { startFakeSlack } from '#test/slack/server';
import { startUpstream, text } from '#test/mcp/upstream';
import { fromPath, startNats, startRedis } from '#test/servers';

const SECRET = 'the-secret-of-this-test';
const matching = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

let nats, redis, plainRedis, postgres, cloudflare, slack, github, model, upstream, game;
let env, policy;

beforeAll(async () => {
  [nats, redis, plainRedis, postgres, cloudflare, slack, github, model, upstream] = await Promise.all([
    startNats(SECRET),
    startRedis(SECRET),
    startRedis(),
    startPostgres(),
    startCloudflare({ zones: 12 }),
    startFakeSlack(),
    startFakeGitHub(),
    startFakeModel(({ model: name }) => (name === 'gone' ? { status: 404 } : 'OK')),
    startUpstream(2026, { look: () => text('seen'), end: () => text('ended') }),
  ]);
  game = await startGame({ streamsUrl: plainRedis.url });
  github.repository('acme/app');
  await postgres.admin(`CREATE TABLE users (id int, email text, token text); CREATE TABLE rooms (id int);
    CREATE ROLE reader LOGIN; GRANT SELECT (id, email) ON users TO reader`);
  const { MCP_READ_TOKEN_GAME: _, MCP_WRITE_TOKEN_GAME: __, ...ofGame } = game.variables;
  env = {
    ...ofGame,
    ...slack.env('socket'),
    ...github.env,
    OPSGATE_SECRET: SECRET,
    NATS_URL: nats.url,
    REDIS_URL: redis.url,
    AUDIT_DATABASE_URL: postgres.url,
    SQL_URL: postgres.url.replace('admin', 'reader'),
    LOKI_URL_EU: ofGame.LOKI_URL,
    LOKI_TOKEN_EU: ofGame.LOKI_TOKEN,
    LOKI_TENANT_EU: ofGame.LOKI_TENANT,
    CLOUDFLARE_BASE_URL: cloudflare.url,
    CLOUDFLARE_READ_TOKEN: cloudflare.readToken,
    CLOUDFLARE_WRITE_TOKEN: cloudflare.writeToken,
    LLM_BASE_URL: model.url,
    LLM_API_KEY: 'the-key-of-the-model',
    LLM_MODEL: 'large',
    MCP_WRITE_TOKEN_APP: 'the-write-token-of-app',
  };
  policy = {
    defaultZone: 'example.com',
    slack: { channels: ['C0OPS', 'C0PRIVATE'], approvers: ['U0ALICE', 'S0ONCALL'] },
    grants: Object.fromEntries(
      'sql prometheus loki tempo streams github docs mcp'.split(' ').map((name) => [name, ['C0OPS']]),
    ),
    instances: { loki: ['eu'] },
    sql: { tables: { users: { deny: ['token'] } } },
    streams: GAME_POLICY.streams,
    github: { repositories: ['acme/app'] },
    mcp: { servers: { app: { url: upstream.url, tools: { look: 'read', end: 'approval' } } } },
  };
});
afterAll(() =>
  Promise.all([
    ...[nats, redis, plainRedis, postgres, slack, github].map((server) => server.stop()),
    ...[cloudflare, model, upstream, game].map((server) => server.close()),
  ]),
);

function connect(url: string) {
  const client = new Redis(withCredentials(url, 'setup', SECRET));
  onTestFinished(() => client.disconnect());
  return client;
}

test('a sound set-up passes in every part, with no write sent and no secret shown', async () => {
  await using connection = await connectNats({ NATS_URL: withCredentials(nats.url, 'setup', SECRET) }, 'setup');
  await provision(connection, { replicas: 1 });
  const manager = await jetstreamManager(connection);
  const redises = [connect(redis.url), connect(plainRedis.url)];
  const state = async () => ({
    redis: await Promise.all(
      redises.map(async (each) => /rdb_changes_since_last_save:\d+/.exec(await each.info())![0]),
    ),
    nats: (await Array.fromAsync(manager.streams.list())).map(({ config, state }) => [config, state]),
    // A transaction gets an id only when it writes.
    postgres: await postgres.admin('SELECT pg_snapshot_xmax(pg_current_snapshot())::text'),
  });
  const before = await state();

  const { code, stdout, names, found } = await doctor(env, policy);
  expect([...found('fault'), ...found('warning')]).toEqual([]);
  expect(code).toBe(0);
  expect(names.join()).toBe(
    'Configuration,NATS,Redis,Audit database,Slack,Model,Cloudflare,SQL,Prometheus,Loki,Loki (eu),Tempo,Redis Streams,GitHub,Runbooks,MCP (app)',
  );
  for (const name of names) expect(found('ok', name), name).not.toEqual([]);
  expect(found('unproven')).toEqual(
    matching(/READ_TOKEN cannot write/, /DNS Write.* only a write/, /Cache Purge/, /^GitHub/, /^MCP/),
  );

  expect(await state()).toEqual(before);
  const posts = cloudflare.requests.filter(({ method }) => method !== 'GET');
  expect(posts.map(({ token, path, body }) => `${token} ${path} ${body.query}`)).toEqual(
    matching(/^read \/graphql { viewer/, /^read \/graphql { viewer/, /^write \(dry run\) .*\/rulesets/),
  );
  expect(new Set(slack.calls.map(({ method }) => method))).toEqual(
    new Set(['auth.test', 'apps.connections.open', 'users.info', 'conversations.info', 'usergroups.users.list']),
  );
  expect([github.writes(), upstream.calls]).toEqual([[], []]);
  expect(model.requests).toMatchObject([{ max_tokens: 16 }]);
  expect(Object.keys(env).filter((name) => /TOKEN|SECRET|KEY/.test(name) && stdout.includes(env[name]))).toEqual([]);
});

test('each fault of each part is named with its fix, in one run', async () => {
  slack.scopes.delete('files:write');
  slack.workspace.channels.set('C0LEFT', { isLeft: true });
  await connect(redis.url).config(
    'SET',
    'maxmemory-policy',
    'allkeys-lru',
    'maxmemory',
    '1gb',
    'appendfsync',
    'everysec',
  );
  await connect(redis.url).acl('DELUSER', 'opsgate-audit');
  await connect(redis.url).acl('SETUSER', 'opsgate-query', 'allkeys');
  github.fail({ method: 'GET', status: 403, message: `${env.GITHUB_READ_TOKEN} may not` });

  const { code, stdout, found } = await doctor(
    {
      ...env,
      NATS_REPLICAS: 3,
      AUDIT_DATABASE_URL: env.SQL_URL,
      LLM_FALLBACK_MODEL: 'gone',
      LOKI_TOKEN_EU: 'not-the-token',
      TEMPO_URL: 'tempo',
      GITHUB_WRITE_TOKEN: env.GITHUB_READ_TOKEN,
      RUNBOOKS_DIR: 'nowhere',
    },
    {
      ...policy,
      slack: { channels: ['C0LEFT', 'C0NONE', 'C0SHARED'], approvers: ['U0GUEST', 'U0NOBODY', 'S0NONE'] },
      sql: { tables: { users: { pii: ['emial'] }, rooms: {} } },
      streams: { keys: ['gaem:*'] },
      mcp: { servers: { app: { url: upstream.url, tools: { lok: 'read' } } } },
    },
  );
  expect(code).toBe(1);
  expect(found('fault')).toEqual(
    matching(
      /^NATS: NATS_REPLICAS is 3.* no cluster/,
      /^Redis: maxmemory-policy is allkeys-lru.*noeviction/,
      /^Redis: .* refuses opsgate-audit\..*opsgate walls redis/,
      /^Redis: .* does not limit opsgate-query\./,
      /^Audit database: .* may not create tables/,
      /^Slack: .* lacks the scope files:write.*reinstall/,
      /^Slack: C0LEFT \(slack.channels\).*\/invite @opsgate/,
      /^Slack: C0NONE .*channel_not_found/,
      /^Slack: C0SHARED .*another organization/,
      /^Slack: U0GUEST \(slack.approvers\) is a guest/,
      /^Slack: U0NOBODY .*Copy member ID/,
      /^Slack: S0NONE .*no_such_subteam/,
      /^Fallback model: .*"gone" was not found/,
      /^SQL: users is closed.*emial/,
      /^SQL: .* GRANT SELECT \(id\) ON rooms/,
      /^Loki \(eu\): .*LOKI_TOKEN/,
      /^Tempo: TEMPO_URL/,
      /^GitHub: GITHUB_WRITE_TOKEN is the same as GITHUB_READ_TOKEN/,
      /^GitHub: .*\[SECRET\] may not.*Issues: read on acme\/app/,
      /^Runbooks: .*RUNBOOKS_DIR/,
      /^MCP \(app\): It offers no tool lok/,
    ),
  );
  expect(found('warning')).toEqual(
    matching(/^Redis: appendfsync is everysec/, /^Redis Streams: No stream matches gaem/),
  );
  expect(stdout).not.toContain(env.GITHUB_READ_TOKEN);
});

test('a shared user, a wrong secret and refused tokens are told apart', async () => {
  const { found } = await doctor({
    ...slack.env('socket'),
    SLACK_BOT_TOKEN: 'xoxb-revoked',
    SLACK_APP_TOKEN: 'xapp-revoked',
    OPSGATE_SECRET: 'another-secret-altogether',
    NATS_URL: nats.url,
    REDIS_URL: plainRedis.url,
  });
  expect(found('fault')).toEqual(
    matching(
      /^NATS: .*Authorization Violation/,
      /refuses SLACK_BOT_TOKEN \(invalid_auth/,
      /refuses SLACK_APP_TOKEN/,
      /No source is set/,
    ),
  );
  expect(found('warning', 'Redis')).toEqual(matching(/share one user.*opsgate walls redis/));
});

test('parts that hang run out of time', async () => {
  onTestFinished(cloudflare.intercept(({ path }) => (path === '/graphql' ? 'hang' : undefined)));
  const silent = await startFakeModel(() => new Promise(() => {}));
  onTestFinished(() => silent.close());
  const { CLOUDFLARE_BASE_URL, CLOUDFLARE_READ_TOKEN } = env;
  const { code, found } = await doctor(
    { CLOUDFLARE_BASE_URL, CLOUDFLARE_READ_TOKEN, LLM_BASE_URL: silent.url, LLM_MODEL: 'm' },
    {},
    ['--timeout', '4'],
  );
  expect(code).toBe(1);
  expect(found('fault')).toEqual(expect.arrayContaining(matching(/^Model: .*within 4 s/, /^Cloudflare: .*within 4 s/)));
});

test('a NATS that does not sync, and a Redis that keeps no file and hides its settings, are named', async () => {
  const unsynced = await fromPath(async (directory) => {
    const server = await prepareNats(directory, SECRET);
    const file = join(directory, 'server.conf');
    await writeFile(file, (await readFile(file, 'utf8')).replace(', sync_interval: always', ''));
    return server;
  });
  const managed = await startRedis();
  onTestFinished(() => Promise.all([unsynced.stop(), managed.stop()]));
  await connect(managed.url).config('SET', 'appendonly', 'no');
  await connect(managed.url).acl('SETUSER', 'default', '-config');
  const { found } = await doctor({ OPSGATE_SECRET: SECRET, NATS_URL: unsynced.url, REDIS_URL: managed.url });
  expect(found('warning', 'NATS')).toContainEqual(expect.stringMatching(/power cut.*sync_interval: always/));
  expect(found('fault', 'Redis')).toEqual(matching(/appendonly is off.*ElastiCache/));
});
