import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createSealer } from '#libs/base';
import { replyTo, SEQUENCE, sequenceOf } from '#libs/messages';
import { connectRedis, type Service } from '#libs/runtime';
import { cardOf, moved, replyWith } from '#test/fake-slack-cards';
import { requestOf } from '#test/requests';
import { silentLog as log, startRedis } from '#test/servers';
import { openResults } from './results.ts';
import { watchDeadlines } from './watchdog.ts';

let server, redis, results;
beforeAll(async () => {
  server = await startRedis();
  redis = connectRedis(server.url, log);
  results = await openResults(redis, createSealer(randomBytes(32)), log);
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
    sequence: sequenceOf(1, 'applying'),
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

  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  const bus = { isConnected: () => true };
  const service = { log, bus, reply: (request, body) => results.store(replyTo(request, body)) } as Service;
  const stop = watchDeadlines(service, results);
  vi.advanceTimersToNextTimer();
  // Just after a start, the others are given time to catch up.
  for (let look = 0; look < 5; look++) expect(await statuses()).toEqual(Array(4).fill('working'));
  vi.advanceTimersByTime(60_000);
  stop();
  onTestFinished(() => void vi.useRealTimers());

  await expect.poll(statuses).toEqual(['failed', 'working', 'partly_applied', 'working']);
  await results.store(replyTo(lost, { status: 'answered', answer: { headline: '3 zones.' } }));
  expect((await results.read('lost')).status).toBe('answered');
});

test('an end that was told stands, unless it only said that the request is overdue', async () => {
  const failed = (request, sequence) => replyTo(request, { status: 'failed', answer: { headline: 'No.' }, sequence });
  const statusAfter = async (sequence) => {
    const request = asked(`twice-${sequence}`, 0);
    await results.store(failed(request, sequence));
    await results.store(replyWith(request, [cardOf()], { sequence: sequenceOf(1, 'pending') }));
    return (await results.read(request.id)).status;
  };
  expect(await statusAfter(SEQUENCE.final)).toBe('failed');
  expect(await statusAfter(sequenceOf(1, 'refused'))).toBe('failed');
  expect(await statusAfter(SEQUENCE.final - 1)).toBe('awaiting_approval');
});
