import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { fastify } from 'fastify';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { createSealer } from '#libs/base';
import { replyTo } from '#libs/messages';
import { connectRedis } from '#libs/runtime';
import { cardOf, moved, replyWith } from '#test/slack/cards';
import { requestOf } from '#test/requests';
import { silentLog, startRedis } from '#test/servers';
import { watchConnections } from '../http/connections.ts';
import { whyMissing } from '../http/visibility.ts';
import { openResults } from './results.ts';

const SHARE = 250_000;
const sealer = createSealer(randomBytes(32));

let server, redis, results;
beforeAll(async () => {
  server = await startRedis();
  redis = connectRedis(server.url, silentLog);
  results = await openResults({ redis, sealer, log: silentLog, now: Date.now }, { shareBytes: SHARE, waitMs: 150 });
});
beforeEach(() => redis.flushall());
afterAll(() => {
  results.close();
  redis.disconnect();
  return server.stop();
});

const asked = (id, person = 'alice') =>
  requestOf(id, { asker: { id: `key:${person}-${id}`, sources: ['*'], person, memberships: [] } });
const answer = (id, chars, person?, more = {}) =>
  replyTo(asked(id, person), { status: 'answered', answer: { headline: id }, data: 'x'.repeat(chars), ...more });
const change = (id, chars) =>
  replyWith(asked(id), [moved(cardOf(), 'applied', 'applied')], {
    stage: { phase: 'settled', round: 1 },
    data: 'x'.repeat(chars),
  });
async function storeAll(...replies) {
  for (const reply of replies) await results.store(reply);
}
const lengths = (...ids) => Promise.all(ids.map(async (id) => (await results.read(id))?.data?.length));

describe("a person's share", () => {
  test('keeps their latest results, whichever key asked, and takes nothing from anyone else', async () => {
    await storeAll(answer('b', 100_000, 'bob'), ...['1', '2', '3'].map((id) => answer(id, 100_000)));
    expect(await lengths('b', '1', '2', '3')).toEqual([100_000, undefined, 100_000, 100_000]);
    expect(await whyMissing(results, '1')).toContain("the latest 128 MB of each person's results");
    expect(await whyMissing(results, 'never')).toContain('no such request');
    expect(await results.waitFor('1', new AbortController().signal)).toBeUndefined();
    expect(await results.store(answer('1', 10))).toBe(false);
  });

  test('counts many small results as it does a few large ones', async () => {
    const ids = Array.from({ length: 40 }, (_, n) => String(n).padStart(2, '0'));
    await storeAll(...ids.map((id) => answer(id, 20_000)));
    expect((await lengths(...ids)).map(Boolean)).toEqual(ids.map((_, n) => n >= 28));
  });

  test('counts a reply that replaces another once', async () => {
    await storeAll(answer('1', 100_000), answer('2', 100_000, 'alice', { stage: { phase: 'unanswered' } }));
    await storeAll(answer('2', 120_000));
    expect(await lengths('1', '2')).toEqual([100_000, 120_000]);
  });

  test('never takes a card, its outcome or a request under way', async () => {
    const [small, large] = [change('small', 10), change('large', 100_000)];
    const working = answer('working', 100_000, 'alice', { status: 'working' });
    await storeAll(small, large, working);
    expect(await results.read('large')).toEqual(large);
    await storeAll(answer('flood', 2 * SHARE));

    expect([await results.read('small'), await results.read('working')]).toEqual([small, working]);
    const left = await results.read('large');
    expect(left).toMatchObject({ status: 'applied', cards: large.cards, evidence: { complete: false } });
    expect([left.data, left.evidence.notices]).toEqual([undefined, [expect.stringContaining('128 MB')]]);
    expect(await lengths('flood')).toEqual([2 * SHARE]);
  });
});

test('the summary of a change has its cards and none of its large data', async () => {
  const large = change('large', 100_000);
  await results.store(large);
  const { cards, data } = await results.summary('large');
  expect([cards, data]).toEqual([large.cards, undefined]);
});

test('a result of version 1 opens whole, and a later reply replaces it', async () => {
  const old = replyWith(asked('old'), [cardOf()], { stage: { phase: 'pending', round: 1 }, data: 'x'.repeat(100_000) });
  await redis.hset('result:old', 'sequence', old.sequence, 'reply', sealer.seal(old, 'result:old'));
  expect([await results.read('old'), await results.summary('old')]).toEqual([old, old]);
  await results.store(change('old', 50_000));
  expect(await lengths('old')).toEqual([50_000]);
});

describe('reading', () => {
  function readAs(person, id) {
    const call = new AbortController();
    onTestFinished(() => call.abort());
    const reply = new Promise((resolve) =>
      results.readAs({ person, ended: call.signal }, () => resolve(results.read(id))),
    );
    return { reply, end: () => call.abort() };
  }

  test('waits while a share is on its way to that person, and holds up nothing else', async () => {
    await storeAll(answer('large', 100_000), answer('small', 10));
    const unread = [readAs('alice', 'large'), readAs('alice', 'large')];
    await Promise.all(unread.map(({ reply }) => reply));
    await expect(readAs('alice', 'large').reply).rejects.toMatchObject({ code: 'too_much_unread' });
    expect((await readAs('bob', 'large').reply).data).toHaveLength(100_000);
    expect((await readAs('alice', 'small').reply).data).toHaveLength(10);

    const next = readAs('alice', 'large');
    unread[0].end();
    expect((await next.reply).data).toHaveLength(100_000);
  });

  async function listen() {
    const http = fastify({ forceCloseConnections: true }).decorateRequest('key');
    onTestFinished(() => http.close());
    watchConnections(http, results, 50);
    http.addHook('onRequest', async (request) => request.setDecorator('key', { owner: 'alice' }));
    http.get('/large', async () => (await results.read('large')).data.repeat(200));
    http.get('/slow', () => new Promise((resolve) => setTimeout(resolve, 200, 'done')));
    const url = await http.listen({ host: '127.0.0.1', port: 0 });
    async function dial(sent) {
      const client = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => undefined);
      onTestFinished(() => void client.destroy());
      const [socket] = await once(http.server, 'connection');
      client.write(sent);
      return { closed: new Promise((resolve) => socket.once('close', resolve)) };
    }
    return { url, dial };
  }

  const GET = 'GET /large HTTP/1.1\r\nHost: opsgate\r\n\r\n';

  test.each([
    ['says nothing', ''],
    ['stops halfway', GET.slice(0, 20)],
    ['never reads', GET],
    ['asks twice and never reads', GET + GET],
  ])('a connection that %s is closed, and what it held is free again', async (_, sent) => {
    await storeAll(answer('large', 100_000));
    const { dial } = await listen();
    const { closed } = await dial(sent);
    await closed;
    const again = [readAs('alice', 'large'), readAs('alice', 'large')];
    for (const { reply } of again) expect((await reply).data).toHaveLength(100_000);
  });

  test('a connection that waits for opsgate stays open', async () => {
    const { url } = await listen();
    expect(await (await fetch(`${url}/slow`)).text()).toBe('done');
  });
});
