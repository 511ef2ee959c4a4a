import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { createLogger, createSealer, deriveKey } from '#libs/base';
import {
  connectNats,
  connectRedis,
  createAuditClient,
  createEventBatcher,
  openBus,
  type AuditClient,
  type Bus,
} from '#libs/runtime';
import { openAuditWriter } from '../../services/audit/writer.ts';
import { locate, type Location } from '../../services/audit/storage/database.ts';
import { requestEvents, requestId } from './audit-events.ts';
import { check, elapsedMs, percentile, rounded } from './measure.ts';
import { withSystem } from './system.ts';

const DAY_MS = 86_400_000;
const EVENTS_PER_REQUEST = 5 + 2 / 7 + 4 / 50;
/** About as many as the audit service stores at once when its queue is full. */
const REQUESTS_PER_COMMIT = 1_000;
const BURST_REQUESTS = 20_000;
const ROUNDS = 15;

const log = createLogger('bench', 'error');
const iso = (millis: number): string => new Date(millis).toISOString();
const perSecond = (count: number, ms: number): number => Math.round(count / (ms / 1000));

type Figures = Record<string, { value: number; unit: string }>;

/** Fills 30 days with `events` events, then measures the real service on them. The full size needs 7 GB of disk. */
export function benchAudit(events = 10_000_000): Promise<Figures> {
  return withSystem(async (system) => {
    const location = locate({}, join(system.cwd, '.opsgate'));
    const requests = Math.ceil(events / EVENTS_PER_REQUEST);
    const now = Date.now();
    let filled = { stored: 0, ms: 0 };
    await system.restart(async () => {
      filled = await fill(location, deriveKey(system.env.OPSGATE_SECRET, 'chain'), requests, now);
    });

    const audit = createAuditClient({ url: system.auditUrl, key: system.adminKey });
    const redis = connectRedis(system.redis.url, log);
    const sealer = createSealer(deriveKey(system.env.OPSGATE_SECRET, 'bus'));
    const bus = openBus({ connection: await connectNats(system.env, 'setup'), sealer, redis, log });
    try {
      return {
        events: { value: filled.stored, unit: 'events' },
        disk: { value: rounded(statSync(location.address).size / 1e9), unit: 'GB' },
        'stored while filling': { value: perSecond(filled.stored, filled.ms), unit: 'events/s' },
        ...(await reads(audit, requests, now, filled.stored)),
        ...(await writes(audit, bus, requests, now)),
      };
    } finally {
      await bus.close();
      redis.disconnect();
    }
  });
}

async function fill(
  location: Location,
  key: Buffer,
  requests: number,
  now: number,
): Promise<{ stored: number; ms: number }> {
  const writer = await openAuditWriter({ location, keyring: [key], policy: {}, retentionDays: 400, log });
  const timeOf = (request: number): number => Math.floor(now - 1_000 - 29.99 * DAY_MS * (1 - request / requests));
  let [stored, ms] = [0, 0];
  for (let first = 0; first < requests; first += REQUESTS_PER_COMMIT) {
    const length = Math.min(REQUESTS_PER_COMMIT, requests - first);
    const batch = Array.from({ length }, (_, at) => requestEvents(first + at, timeOf(first + at))).flat();
    ms += await elapsedMs(() => writer.append(batch));
    stored += batch.length;
  }
  await writer.close();
  return { stored, ms };
}

async function medianMs(work: (round: number) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await elapsedMs(() => work(round)));
  return percentile(times, 0.5);
}

async function reads(audit: AuditClient, requests: number, now: number, stored: number): Promise<Figures> {
  const period = (days: number): { from: string; to: string } => ({ from: iso(now - days * DAY_MS), to: iso(now) });
  async function find(query: string, atLeast: number): Promise<void> {
    const found = await Array.fromAsync(audit.entries({ query, ...period(30), limit: 100 }));
    check(found.length >= atLeast, `${query} found ${found.length} events`);
  }
  /** As Grafana's Explore asks for it. */
  async function histogram(days: number, step: string): Promise<void> {
    const query = `sum by (level, detected_level) (count_over_time({app="opsgate", service!="audit"} | drop __error__[${step}]))`;
    const points = (await audit.range(query, period(days), step)).flatMap((series) => series.points);
    const counted = points.reduce((sum, { value }) => sum + value, 0);
    check(days === 30 ? counted === stored : counted >= stored / 31, `${days} days hold ${counted} events`);
  }
  const byId = (round: number): Promise<void> =>
    find(`{app="opsgate"} | request_id="${requestId(Math.floor((requests * round) / ROUNDS))}"`, 5);

  const unit = 'ms';
  return {
    'latest 100 by label': { value: await medianMs(() => find('{kind="call", level="error"}', 100)), unit },
    'latest 100 of many streams': { value: await medianMs(() => find('{level="info"}', 100)), unit },
    'a request by id': { value: await medianMs(byId), unit },
    'latest 100 that changed DNS': {
      value: await medianMs(() => find('{app="opsgate"} | changed_dns="true"', 100)),
      unit,
    },
    '24-hour histogram by 1m': { value: await medianMs(() => histogram(1, '1m')), unit },
    '30-day histogram by 1h': { value: await medianMs(() => histogram(30, '1h')), unit },
    '30-day histogram by 30m': { value: await medianMs(() => histogram(30, '30m')), unit },
  };
}

async function writes(audit: AuditClient, bus: Bus, first: number, now: number): Promise<Figures> {
  let [next, published] = [first, 0];
  const batchEvents = createEventBatcher(bus);
  async function publish(urgency: 'now' | 'soon'): Promise<void> {
    const events = requestEvents(next++, now + 1_000);
    published += events.length;
    await batchEvents(events, urgency);
  }
  async function allStored(): Promise<void> {
    const query = 'sum(count_over_time({app="opsgate", service!="audit"} | drop __error__ [1s]))';
    const sample = (): Promise<{ value: number }[]> => audit.instant(query, iso(now + 1_900));
    while (((await sample())[0]?.value ?? 0) < published) await sleep(Math.min(100, (next - first) / 20));
  }
  const oneWrite = (): Promise<void> => publish('now').then(allStored);

  const idle = await medianMs(oneWrite);
  let scanning = true;
  const scans = (async () => {
    const absent = { query: '{app="opsgate"} |~ "in (no|none) of them"', start: iso(now - 3 * DAY_MS) };
    while (scanning) await (await audit.get('query_range', absent)).text();
  })();
  const busy = await medianMs(oneWrite);
  scanning = false;
  await scans;

  const before = published;
  const burst = Array.from({ length: BURST_REQUESTS });
  const burstMs = await elapsedMs(() => pMap(burst, () => publish('soon'), { concurrency: 256 }).then(allStored));
  return {
    'publish to readable': { value: idle, unit: 'ms' },
    'publish to readable, during a long scan': { value: busy, unit: 'ms' },
    'stored from the bus': { value: perSecond(published - before, burstMs), unit: 'events/s' },
  };
}

if (import.meta.main) console.table(await benchAudit(Number(process.argv[2]) || undefined));
