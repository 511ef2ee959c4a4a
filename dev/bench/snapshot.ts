import { deepStrictEqual } from 'node:assert';
import { randomBytes, randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { startCloudflare, type DemoCloudflare } from '#demo';
import { createSealer, deriveKey } from '#libs/base';
import { connectRedis } from '#libs/runtime';
import { testRun } from '#test/gate';
import { silentLog, startRedis } from '#test/servers';
import { startSystem } from '#test/system';
import { createReader } from '../../libs/sources/cloudflare/read/index.ts';
import { openOthers } from '../../services/query/context/others.ts';
import { check } from './measure.ts';
import type { System } from './system.ts';

const AUDIT_LAG_MS = 2_000;
const LARGE_FLEET = 3_000;
const RECORDS_PER_ZONE = 100;
const UNLIMITED = { requestsPer5Minutes: 1_000_000 };

const Answered = z.object({ data: z.unknown(), evidence: z.object({ complete: z.literal(true) }) });
const Proposed = z.object({ approval: z.object({ id: z.string() }) });

type Figures = Record<string, { calls: number; ms: number }>;

/** Counts the API calls of one fleet question after another, through the real services. Each must equal a live read. */
export async function benchSecondQuestion(): Promise<Figures> {
  const system = await startSystem({
    cloudflare: { zones: 300, latencyMs: 100, rateLimits: false, auditLagMs: AUDIT_LAG_MS },
    // With no account id, finding the account takes a call too.
    env: { OPSGATE_LOG_LEVEL: 'warn', CLOUDFLARE_ACCOUNT_ID: '' },
    policy: { cloudflare: UNLIMITED, actions: { 'ssl:setMode': 'approval' } },
  });
  const figures: Figures = {};
  async function measure(name: string, question: string): Promise<unknown> {
    const [before, start] = [system.cloudflare.requests.length, performance.now()];
    const { data } = Answered.parse(await system.ask(question));
    figures[name] = { calls: system.cloudflare.requests.length - before, ms: Math.round(performance.now() - start) };
    deepStrictEqual(data, Answered.parse(await system.ask(`${question}, fresh`)).data);
    return data;
  }
  try {
    const modes = 'ssl mode for all zones';
    const first = await measure('first question', modes);
    await measure('another setting', 'zones with minimum TLS below 1.2');
    await turnSslOffDirectly(system, 'example.com');
    await sleep(AUDIT_LAG_MS);
    const second = await measure("after someone else's change", modes);
    // From here on the log is of no help, so only the writer's mark can show the change.
    system.cloudflare.account.auditLagMs = 600_000;
    await turnSslOffByApproval(system, 'example.org');
    const third = await measure("after opsgate's change", modes);
    check(new Set([first, second, third].map((data) => JSON.stringify(data))).size === 3, 'A change did not show');
    return figures;
  } finally {
    await system.stop();
  }
}

const sslPath = ({ cloudflare }: System, zone: string): string =>
  `/zones/${cloudflare.account.zone(zone).id}/settings/ssl`;

async function turnSslOffDirectly(system: System, zone: string): Promise<void> {
  const { url, writeToken } = system.cloudflare;
  const headers = { authorization: `Bearer ${writeToken}` };
  await fetch(url + sslPath(system, zone), { method: 'PATCH', headers, body: JSON.stringify({ value: 'off' }) });
}

async function turnSslOffByApproval(system: System, zone: string): Promise<void> {
  const call = { method: 'PATCH', path: sslPath(system, zone), body: { value: 'off' } };
  const proposed = Proposed.parse(await system.run(`await cloudflare.request(${JSON.stringify(call)})`));
  await system.decide(proposed, 'approve', await system.createKey('approver', { roles: ['approve'] }));
}

/** Measures the Redis memory that holds the settings, DNSSEC, certificates and DNS records of a large fleet. */
export async function benchSnapshotSize(): Promise<{ zones: number; records: number; megabytes: number }> {
  const [server, demo] = await Promise.all([startRedis(), startCloudflare({ zones: LARGE_FLEET, rateLimits: false })]);
  const redis = connectRedis(server.url, silentLog);
  const usedBytes = async (): Promise<number> => Number(/used_memory:(\d+)/.exec(await redis.info('memory'))?.[1]);
  try {
    const variables = { CLOUDFLARE_READ_TOKEN: demo.readToken, CLOUDFLARE_BASE_URL: demo.url };
    const reader = createReader({
      instances: [{ name: 'default', variables }],
      policy: UNLIMITED,
      redis,
      log: silentLog,
      snapshot: { sealer: createSealer(deriveKey('bench', 'snapshot')), now: Date.now },
    });
    const readAll = async (): Promise<void> => {
      for (const form of [{ of: 'zones', show: ['sslMode', 'dnssec', 'spf'] }, { of: 'certificates' }]) {
        const { run } = testRun();
        const others = openOthers([], async () => [], run);
        await reader.open(run, undefined, 'reuse').readForm?.({ ...form, scope: 'all' }, others);
      }
    };
    for (const zone of demo.account.zones) addRecords(zone);
    const empty = await usedBytes();
    await readAll();
    const megabytes = ((await usedBytes()) - empty) / 1e6;
    const before = demo.requests.length;
    await readAll();
    check(!demo.requests.slice(before).some(({ path }) => path.startsWith('/zones/')), 'A reply was not kept');
    const records = demo.account.zones.reduce((sum, zone) => sum + zone.records.length, 0);
    return { zones: LARGE_FLEET, records, megabytes };
  } finally {
    redis.disconnect();
    await Promise.all([demo.close(), server.stop()]);
  }
}

/** Most of the demo's zones have only a few records. The added ones are random, so that they compress badly. */
function addRecords({ name, records }: DemoCloudflare['account']['zones'][number]): void {
  const [like] = records;
  if (!like) return;
  const someTime = (): string => new Date(randomInt(Date.now())).toISOString();
  while (records.length < RECORDS_PER_ZONE) {
    records.push({
      ...like,
      id: randomBytes(16).toString('hex'),
      type: 'A',
      name: `${randomBytes(4).toString('hex')}.${name}`,
      content: `198.51.100.${randomInt(256)}`,
      created_on: someTime(),
      modified_on: someTime(),
    });
  }
}
