import { afterEach } from 'vitest';
import { startCloudflare, trafficRows, type CloudflareOptions, type DemoCloudflare, type Zone } from '#demo';
import { Answer } from '#libs/messages';
import type { OwnWrite, Run } from '#libs/sources/kit';
import { createReader } from '../../../libs/sources/cloudflare/read/index.ts';
import { catalog } from '../../../libs/sources/cloudflare/catalog/index.ts';
import { openOthers } from '../../../services/query/context/others.ts';
import { timings, UNLIMITED, useRedis } from './reader.ts';
import { testRun } from '../gate.ts';
import { silentLog } from '../servers.ts';

export const AS_OF = '2026-11-03T09:20:00Z';
export const NOW = Date.parse(AS_OF);
export const HOUR = 3_600_000;

type Overrides = Parameters<typeof testRun>[0];

export const lastHours = (hours: number) => ({ since: NOW - hours * HOUR, until: NOW });

export const sum = <Row>(rows: readonly Row[], amount: (row: Row) => number) =>
  rows.reduce((total, row) => total + amount(row), 0);

/** The demo's raw rows for visitors, from which a test works out what a recipe should say. */
export const visitorRows = (zone: Zone, window = lastHours(24)) =>
  trafficRows(zone, window).filter(({ requestSource }) => requestSource === 'eyeball');

/** `[key, count]` pairs, most counted first. */
export function ranked<Row extends { count: number }>(rows: readonly Row[], key: (row: Row) => string | number) {
  return [...Map.groupBy(rows, key)]
    .map(([name, own]) => [name, sum(own, ({ count }) => count)] as const)
    .sort((a, b) => b[1] - a[1] || String(a[0]).localeCompare(String(b[0])));
}

/** Gives a test file a real Redis. Each call of the result starts fresh demo accounts and a reader over them. */
export function useDemoAccounts() {
  const currentRedis = useRedis();
  const running: DemoCloudflare[] = [];
  afterEach(() => Promise.all(running.splice(0).map((demo) => demo.close())));

  return async (first: CloudflareOptions & { token?: string } = {}, ...others: CloudflareOptions[]) => {
    const start = (options: CloudflareOptions) =>
      startCloudflare({ zones: 6, rateLimits: false, now: () => NOW, ...options });
    const demos = await Promise.all([first, ...others].map(start));
    running.push(...demos);
    const reader = createReader({
      instances: demos.map((demo, index) => ({
        name: `account-${index}`,
        variables: {
          CLOUDFLARE_READ_TOKEN: first.token ?? demo.readToken,
          CLOUDFLARE_ACCOUNT_ID: demo.accountId,
          CLOUDFLARE_BASE_URL: demo.url,
        },
      })),
      policy: UNLIMITED,
      redis: currentRedis(),
      timings,
      log: silentLog,
    });

    /** What opsgate itself has written. A test may add to it. */
    const writes: OwnWrite[] = [];
    const othersFor = (run: Run) => openOthers([{ catalog, reader }], async () => writes, run);

    async function ask(name: string, params: object = {}, overrides: Overrides = {}) {
      const { run, evidence, progress } = testRun({ asOf: AS_OF, ...overrides });
      const { data, answer } = await reader.open(run).runRecipe(name, params);
      return { data: JSON.parse(JSON.stringify(data)), answer: Answer.parse(answer), progress, ...evidence() };
    }
    async function read(given: object, overrides: Overrides = {}) {
      const { run, evidence, progress } = testRun({ asOf: AS_OF, ...overrides });
      const { data, answer, form } = await reader.open(run).readForm!(given, othersFor(run));
      return { data: JSON.parse(JSON.stringify(data)), answer: Answer.parse(answer), form, progress, ...evidence() };
    }
    return { demo: demos[0]!, demos, reader, writes, othersFor, ask, read };
  };
}
