import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { createSealer } from '#libs/base';
import { createSigner, publicKeyOf, replyTo } from '#libs/messages';
import { connectRedis } from '#libs/runtime';
import { silentLog as log, startRedis } from '#test/servers';
import { watchDeadlines } from '../replies/deadlines.ts';
import { relayReplies } from '../replies/relay.ts';
import { openResults } from '../results/results.ts';
import { createUnattended } from './unattended.ts';

test('a handler gets one outcome for each request: its answer, or a failure if that comes too late', async () => {
  const server = await startRedis();
  const redis = connectRedis(server.url, log);
  const seed = randomBytes(32);
  const results = await openResults({ redis, sealer: createSealer(seed), log, now: Date.now });
  const [workers, queued, handed] = [{}, [], []];
  const service = {
    log,
    results,
    env: {},
    now: Date.now,
    sign: createSigner(seed),
    keyring: () => [publicKeyOf(seed)],
    changeIndex: { record: async () => {} },
    trail: () => ({ add() {}, flush: async () => {} }),
    bus: { isConnected: () => true, consume: (topic, worker) => (workers[topic] = worker) },
    enqueue: async (_, { request }) => void queued.push(request),
    reply: (request, body) => workers.replies.handle(replyTo(request, body)),
    timings: { ingest: { timersMs: 5, catchUpMs: 0 } },
  };
  const unattended = createUnattended(service);
  unattended.onReply('watch', async ({ request, status }, { of }) => void handed.push(`${of} ${request.id} ${status}`));
  relayReplies({ ...service, handOver: unattended.handOver }, undefined);
  const stopWatching = watchDeadlines(service, results);
  onTestFinished(async () => {
    stopWatching();
    results.close();
    await redis.quit();
    await server.stop();
  });

  // Both are a day late, as after an outage, which must not by itself make them overdue.
  const asOf = new Date(Date.now() - 86_400_000).toISOString();
  const asker = { id: 'key:dana', person: 'dana', sources: ['cloudflare'], memberships: [] };
  const run = { kind: 'watch', of: 'w1', asker, asOf, place: { kind: 'console' }, language: 'en', timezone: 'UTC' };
  await unattended.ask({ ...run, id: 'prompt', read: { code: '1' } });
  await unattended.ask({ ...run, id: 'prompt', read: { code: '1' } });
  await unattended.ask({ ...run, id: 'late', read: { code: '1' }, withinMs: 0 });
  await expect.poll(() => handed).toContain('w1 late failed');
  for (const request of queued) await service.reply(request, { status: 'answered', answer: { headline: '1' } });

  expect(queued).toHaveLength(2);
  expect([...new Set(handed)]).toEqual(['w1 late failed', 'w1 prompt answered']);
  expect(await results.history('watch:w1')).toEqual([]);
});
