import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import Fastify from 'fastify';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { answerLoki } from './api/answer.ts';
import { lokiApi } from './api/plugin.ts';
import { createMemoryStore } from './memory-store.ts';

const reference = process.env.OPSGATE_REFERENCE_DATA;
const T = 1798873500;

const line = (seconds, level, text, metadata) => ({
  time: BigInt(T + seconds) * 1_000_000_000n,
  labels: { app: 'audit', level },
  line: text,
  metadata,
});

/** Leaves out what is Loki's own business: timings, the wording of errors, and the order of a hash map. */
function comparable(body) {
  const reply = JSON.parse(body, (key, value) => (key === 'stats' || key === '__error_details__' ? undefined : value));
  reply.fields?.sort((a, b) => a.label.localeCompare(b.label));
  return reply;
}

describe.skipIf(!reference)('against recordings of Loki 3.4.6', () => {
  const recordings = reference ? JSON.parse(readFileSync(`${reference}/observability/loki.json`, 'utf8')) : [];
  const app = Fastify();

  beforeAll(async () => {
    const store = createMemoryStore([
      line(0, 'info', '{"tool":"sql_query","duration_ms":12,"actor":{"id":"u1"}}', { request_id: 'r1' }),
      line(10, 'warn', '{"tool":"sql_query","outcome":"refused"}', { request_id: 'r2' }),
      line(30, 'info', '{"tool":"loki_logs","duration_ms":250}', { request_id: 'r1' }),
      line(60, 'info', 'not json'),
    ]);
    const options = { now: () => 1798873844686, maxRangeHours: 721 };
    await app.register(lokiApi, { respond: (call) => answerLoki(store, call, options) }).ready();
  });
  afterAll(() => app.close());

  const send = ({ path, params, headers }) => app.inject({ url: `${path}?${new URLSearchParams(params)}`, headers });
  const recorded = (name) => recordings.find((recording) => recording.name === name);
  // Tenants are the host's concern, and Loki's sizes are those of its chunks.
  const apart = ['no-tenant', 'other-tenant', 'index-stats', 'volume', 'tail-frame'];
  const plain = recordings.filter(({ name }) => !apart.includes(name));

  test.each(plain.filter(({ status }) => status === 200))('$name is answered alike', async ({ request, body }) => {
    expect(comparable((await send(request)).body)).toEqual(comparable(body));
  });

  test.each(plain.filter(({ status }) => status !== 200))('$name is refused alike', async ({ request, status }) => {
    const reply = await send(request);
    expect([reply.statusCode, reply.headers['content-type']]).toEqual([status, 'text/plain; charset=utf-8']);
  });

  test.each(['index-stats', 'volume'])('%s has the same shape', async (name) => {
    const shape = (body) => JSON.stringify(comparable(body)).replace(/\b\d{1,3}\b/g, '0');
    expect(shape((await send(recorded(name).request)).body)).toBe(shape(recorded(name).body));
  });

  test('a tail sends the same frame', async () => {
    const { request, body } = recorded('tail-frame');
    const address = await app.listen({ host: '127.0.0.1', port: 0 });
    const socket = new WebSocket(`${address}${request.path}?${new URLSearchParams(request.params)}`);
    const [frame] = await once(socket, 'message');
    socket.terminate();
    expect(JSON.parse(frame)).toEqual(JSON.parse(body));
  });
});
