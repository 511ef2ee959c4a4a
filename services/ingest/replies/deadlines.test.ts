import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createSealer } from '#libs/base';
import { replyTo } from '#libs/messages';
import { connectRedis } from '#libs/runtime';
import { cardOf, moved, replyWith } from '#test/slack/cards';
import { requestOf } from '#test/requests';
import { silentLog as log, startRedis } from '#test/servers';
import { openResults } from '../results/results.ts';
import { watchDeadlines } from './deadlines.ts';

let server, redis, results;
beforeAll(async () => {
  server = await startRedis();
  redis = connectRedis(server.url, log);
  results = await openResults({ redis, sealer: createSealer(randomBytes(32)), log, now: Date.now });
});
afterAll(() => {
  results.close();
  redis.disconnect();
  return server.stop();
});

const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();
const asked = (id, minutes) => requestOf(id, { asOf: ago(minutes) });
const working = (request) => replyTo(request, { status: 'working', answer: { headline: '…' } });
const applying = (request, minutes) =>
  replyWith(request, [{ ...moved(cardOf(), 'applying', 'waiting'), decidedAt: ago(minutes) }], {
    stage: { phase: 'applying', round: 1 },
  });

test('silence ends 20 minutes after the question or the approval, and a late answer still counts', async () => {
  const lost = asked('lost', 21);
  const replies = [
    working(lost),
    working(asked('slow', 15)),
    applying(asked('stuck', 30), 21),
    applying(asked('just-approved', 30), 1),
  ];
  for (const reply of replies) await results.store(reply);
  const statuses = () => Promise.all(replies.map(async ({ request }) => (await results.read(request.id)).status));

  let aheadMs = 0;
  const service = {
    log,
    bus: { isConnected: () => true },
    reply: (request, body) => results.store(replyTo(request, body)),
    now: () => Date.now() + aheadMs,
    timings: { ingest: { timersMs: 5, catchUpMs: 60_000 } },
  };
  onTestFinished(watchDeadlines(service, results));
  // Just after a start, the others are given time to catch up.
  await sleep(100);
  expect(await statuses()).toEqual(Array(4).fill('working'));
  aheadMs = 60_000;

  await expect.poll(statuses).toEqual(['failed', 'working', 'partly_applied', 'working']);
  await results.store(replyTo(lost, { status: 'answered', answer: { headline: '3 zones.' } }));
  expect((await results.read('lost')).status).toBe('answered');
});

test('an end that was told stands, unless it only said that the request is overdue', async () => {
  const failed = (request, stage) => replyTo(request, { status: 'failed', answer: { headline: 'No.' }, stage });
  const statusAfter = async (stage) => {
    const request = asked(`twice-${stage.phase}`, 0);
    await results.store(failed(request, stage));
    await results.store(replyWith(request, [cardOf()], { stage: { phase: 'pending', round: 1 } }));
    return (await results.read(request.id)).status;
  };
  expect(await statusAfter({ phase: 'answered' })).toBe('failed');
  expect(await statusAfter({ phase: 'refused', round: 1 })).toBe('failed');
  expect(await statusAfter({ phase: 'unanswered' })).toBe('awaiting_approval');
});
