import { setTimeout as sleep } from 'node:timers/promises';
import Fastify, { type FastifyInstance } from 'fastify';
import { answerLoki, createMemoryStore, lokiApi, type LogStore } from '#libs/logql';
import { allActivities } from '../story/background.ts';
import { buildMetrics } from '../story/metrics.ts';
import { buildLogs, buildTraces, type LogLine } from '../story/logs-and-traces.ts';
import { TENANT, type Story } from '../story/story.ts';
import { servePrometheus } from './prometheus.ts';
import { serveTempo } from './tempo.ts';

const LOKI_MAX_RANGE_HOURS = 721;
const PAUSE_MS = 10;

/**
 * Yields to the event loop before running a slow build step. A question calls every source at once, and without the
 * pause a SQL client could time out while it waits to connect.
 */
const afterPause = <Value>(build: () => Value): Promise<Value> => sleep(PAUSE_MS).then(build);

/**
 * Serves Prometheus, Loki and Tempo under /prometheus, /logs and /tempo. A wrong tenant gets empty results, not an
 * error.
 */
export async function createTelemetry(story: Story, token: string, now: () => number): Promise<FastifyInstance> {
  const activities = await afterPause(() => allActivities(story));
  const series = await afterPause(() => buildMetrics(activities, story.generatedAt));
  const traces = await afterPause(() => buildTraces(activities));
  const logsUntil = await afterPause(() => growingStore(buildLogs(activities)));

  const app = Fastify();
  app.addHook('onRequest', async ({ url, headers }, reply) => {
    if (headers.authorization !== `Bearer ${token}`) return reply.code(401).send('Unauthorized\n');
    const needsTenant = !url.startsWith('/prometheus/');
    return needsTenant && !headers['x-scope-orgid'] ? reply.code(401).send('no org id\n') : undefined;
  });

  app.register(async (scope) => servePrometheus(scope, () => ({ series, now: now() })), { prefix: '/prometheus' });
  app.register(
    async (scope) =>
      serveTempo(scope, (tenant) => traces.filter(({ spans }) => tenant === TENANT && spans[0].start <= now())),
    { prefix: '/tempo' },
  );
  app.register(lokiApi, {
    prefix: '/logs',
    respond(call, { headers }) {
      const store = headers['x-scope-orgid'] === TENANT ? logsUntil(now()) : createMemoryStore();
      return answerLoki(store, call, { now, maxRangeHours: LOKI_MAX_RANGE_HOURS });
    },
  });
  await app.ready();
  return app;
}

/**
 * Makes a function that returns a store of the log lines up to a given time. The generated history includes future
 * lines, and each one is added to the store when its time comes.
 */
function growingStore(lines: LogLine[]): (time: number) => LogStore {
  const store = createMemoryStore();
  return (time) => {
    const due = lines.splice(0, lines.findLastIndex(({ at }) => at <= time) + 1);
    if (due.length > 0) store.add(due.map(({ at, ...line }) => ({ ...line, time: BigInt(at) * 1_000_000n })));
    return store;
  };
}
