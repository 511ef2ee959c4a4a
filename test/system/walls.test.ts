import { delimiter } from 'node:path';
import { jetstreamManager } from '@nats-io/jetstream';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { createSealer } from '#libs/base';
import { cardHash } from '#libs/changes';
import { Policy } from '#libs/config';
import { CONSUMER, replyTo, streamName, subjectName, topics } from '#libs/messages';
import { apiPrefixFor, connectNats, connectRedis, readKeyring, openBus, SERVICES, WALLS } from '#libs/runtime';
import { startChanging } from '#test/changes';
import { silentLog as log } from '#test/servers';
import { environmentFor } from '../../cli/launcher/service-environment.ts';

// The walls rest on Redis's access rules, which vary by version. Where the oldest supported one is at hand, it is used.
const { OPSGATE_OLDEST_REDIS: oldest, PATH } = process.env;
let ops, admin, manager, query;
const opened = [];

/** Just what the launcher gives the service. */
async function as(service) {
  const env = environmentFor(service, ops.env, ops.env.OPSGATE_SECRET, Policy.parse({}));
  const [nats, redis] = [await connectNats(env, service), connectRedis(env.REDIS_URL, log)];
  const sealer = createSealer(...readKeyring(env, 'bus'));
  opened.push({ nats, redis });
  return {
    env,
    nats,
    redis,
    sealer,
    bus: openBus({ connection: nats, apiPrefix: apiPrefixFor(env.NATS_URL), sealer, redis, log }),
  };
}

beforeAll(async () => {
  if (oldest) vi.stubEnv('PATH', oldest + delimiter + PATH);
  ops = await startChanging({}, {}, { separate: ['audit'] });
  admin = { nats: await connectNats(ops.env, 'setup'), redis: connectRedis(ops.redis.url, log) };
  opened.push(admin);
  manager = await jetstreamManager(admin.nats);
  query = await as('query');
});
beforeEach(() => ops.reset());
afterAll(async () => {
  for (const { nats, redis } of opened) await nats.close().then(() => redis.disconnect());
  await ops.stop();
  vi.unstubAllEnvs();
});

const DENIED = /Permissions Violation/i;
const stateOf = async (stream) => (await manager.streams.info(streamName(stream))).state;

test.each(SERVICES)('%s reaches only its own subjects and consumers', async (service) => {
  const { nats } = await as(service);
  const { publishes, consumes } = WALLS[service];
  for (const topic of Object.keys(topics)) {
    const consumer = `${streamName(topic)}.${CONSUMER}`;
    const forbidden = [
      `$JS.API.STREAM.MSG.GET.${streamName(topic)}`,
      `$JS.API.STREAM.DELETE.${streamName(topic)}`,
      `$JS.API.CONSUMER.DELETE.${consumer}`,
      `$JS.API.CONSUMER.MSG.NEXT.${consumer}`,
      `opsgate.api.CONSUMER.CREATE.${streamName(topic)}`,
      ...(publishes.includes(topic) ? [] : [subjectName(topic)]),
      ...(consumes.includes(topic)
        ? []
        : [`opsgate.api.CONSUMER.MSG.NEXT.${consumer}`, `$JS.ACK.${consumer}.1.1.1.1.0`]),
    ];
    for (const subject of forbidden) await expect(nats.request(subject), subject).rejects.toThrow(DENIED);
  }
  const others = SERVICES.filter((other) => other !== service).map((other) => `_INBOX.opsgate-${other}.>`);
  for (const subject of ['>', 'opsgate.>', '_INBOX.>', '_INBOX.opsgate-setup.>', ...others]) {
    expect(String(await nats.subscribe(subject).closed), subject).toMatch(DENIED);
  }
});

test.each(SERVICES)('%s cannot look around Redis, wipe it or widen its own rights', async (service) => {
  const { redis } = await as(service);
  const commands = ['keys *', 'scan 0', 'flushall', 'config get dir', 'acl list', 'monitor', 'psubscribe *', 'save'];
  for (const [name, ...args] of commands.map((command) => command.split(' '))) {
    await expect(redis.call(name, ...args), name).rejects.toThrow(/NOPERM/);
  }
});

test('nobody reaches Redis or NATS without a user', async () => {
  const anonymous = connectRedis(`redis://${new URL(ops.redis.url).host}`, log);
  await expect(anonymous.get('frozen')).rejects.toThrow(/NOAUTH|timed out|max retries/);
  anonymous.disconnect();
  const NATS_URL = `nats://${new URL(ops.nats.url).host}`;
  await expect(connectNats({ NATS_URL }, 'query')).rejects.toThrow(/Authorization Violation/);
});

test("query's credentials do not read or alter a plan, lift a freeze or mint a key, by command or by script", async () => {
  const waiting = await ops.plan("await add('walled')");
  const plan = `plan:${waiting.approval.id}`;
  const before = await admin.redis.hgetallBuffer(plan);
  expect(Object.keys(before)).toEqual(['plan']);

  for (const key of [plan, 'plans:open', 'frozen', 'api-keys', `result:${waiting.id}`, 'team:saved', 'allowance:x']) {
    await expect(query.redis.hset(key, 'verdict', 'x'), key).rejects.toThrow(/NOPERM/);
    await expect(query.redis.unlink(key), key).rejects.toThrow(/NOPERM/);
    await expect(query.redis.eval("redis.call('UNLINK', KEYS[1])", 1, key), key).rejects.toThrow(/access|permission/i);
  }
  await expect(query.redis.hgetall(plan)).rejects.toThrow(/NOPERM/);
  expect(await admin.redis.hgetallBuffer(plan)).toEqual(before);
  expect(JSON.stringify(query.env)).not.toContain(ops.cloudflare.writeToken);
  expect(JSON.stringify(query.env)).not.toContain(ops.env.OPSGATE_SECRET);
  expect((await ops.approve(waiting)).status).toBe('applied');
});

test("query's credentials get no decision accepted, sent straight or steered by a reply subject", async () => {
  const waiting = await ops.plan("await add('steered')");
  const decision = {
    id: 'forged',
    planId: waiting.approval.id,
    hash: cardHash(waiting.plans[0]),
    verdict: 'approve',
    decider: { id: 'key:admin', person: 'admin', sources: ['*'], memberships: ['role:approve'] },
    expiresAt: new Date(Date.now() + 60_000).toISOString(),
    signature: '',
  };
  await expect(query.bus.publish('decided', decision.id, decision)).rejects.toThrow(DENIED);

  // Its own consumer is asked to deliver, to the decisions' subject, what it put in its own queue.
  const { last_seq } = await stateOf('decided');
  const next = `opsgate.api.CONSUMER.MSG.NEXT.${streamName('programs')}.${CONSUMER}`;
  query.nats.publish(next, JSON.stringify({ batch: 20, expires: 2e9 }), { reply: subjectName('decided') });
  for (let sent = 0; sent < 20; sent++) {
    query.nats.publish(subjectName('programs'), query.sealer.seal(decision, 'decided'), {
      reply: subjectName('decided'),
    });
  }
  await expect.poll(async () => (await stateOf('dead')).messages).toBe(20);
  expect((await stateOf('decided')).last_seq).toBe(last_seq);
  expect((await ops.current(waiting)).status).toBe('awaiting_approval');
  expect(ops.writes()).toEqual([]);
});

test("a reply subject does not turn the server's own answer against another service's queue", async () => {
  process.kill(ops.pidOf('audit'), 'SIGSTOP');
  try {
    await ops.ask('ssl mode example.com');
    await expect.poll(async () => (await stateOf('events')).messages).toBeGreaterThan(0);
    const { first_seq } = await stateOf('events');
    const verbs = ['PURGE', 'DELETE', 'MSG.DELETE'];
    for (const api of verbs.flatMap((verb) => [`$JS.API.STREAM.${verb}`, `opsgate.api.STREAM.${verb}`])) {
      const reply = `${api}.${streamName('events')}`;
      query.nats.publish(subjectName('events'), query.sealer.seal([], 'events'), { reply });
      query.nats.publish(`opsgate.api.CONSUMER.MSG.NEXT.${streamName('applied')}.${CONSUMER}`, '{"no_wait":true}', {
        reply,
      });
    }
    await query.bus.publish('events', 'after', []);
    await ops.ask('ssl mode example.org');
    expect((await stateOf('events')).first_seq).toBe(first_seq);
  } finally {
    process.kill(ops.pidOf('audit'), 'SIGCONT');
  }
});

test('a reply to a request that ingest did not sign is shown to nobody', async () => {
  const asked = await ops.ask('ssl mode example.com');
  const request = {
    id: asked.id,
    asOf: new Date().toISOString(),
    asker: { id: 'key:admin', person: 'admin', sources: ['*'], memberships: [] },
    origin: { surface: 'http' },
    conversation: 'key:admin:x',
    language: 'en',
    timezone: 'UTC',
    input: { text: 'x' },
    signature: '',
  };
  const forged = replyTo(request, {
    status: 'answered',
    answer: { headline: 'Forged.' },
    stage: { phase: 'settled', round: 1 },
  });
  await query.bus.publish('replies', 'forged', forged);
  const deadLetters = async () => JSON.parse((await ops.cli(['dead-letters', 'list', '--json'])).stdout);
  await expect.poll(deadLetters).toContainEqual(expect.objectContaining({ cause: 'reply_unsigned', about: asked.id }));
  expect((await ops.current(asked)).text).toBe(asked.text);
});

test('with its users on, Redis replays transactions and scripts after a crash', async () => {
  expect(await admin.redis.info('server')).toContain(`redis_version:${oldest ? '7.0.' : ''}`);
  const [kept, revoked] = [await ops.createKey('kept'), await ops.createKey('revoked')];
  expect(await ops.cli(['keys', 'revoke', 'revoked'])).toMatchObject({ code: 0, stderr: '' });
  const waiting = await ops.plan("await add('replayed')");

  await ops.redis.kill();
  await ops.redis.revive();
  const statusWith = async (key) => (await ops.http('POST', '/v1/requests', { text: 'help' }, key)).status;
  await expect.poll(() => statusWith(kept)).toBe(200);
  expect(await statusWith(revoked)).toBe(401);
  expect((await ops.approve(waiting)).status).toBe('applied');
  expect(ops.logs()).not.toContain('NOPERM');
});
