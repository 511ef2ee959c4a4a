import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pMap from 'p-map';
import type { Zone } from '#demo';
import { shipped } from '#libs/base';
import { startFakeSlack, type FakeSlack } from '#test/slack/server';
import { startScriptedModel } from '#test/scripted-model';
import { startSystem } from '#test/system';
import { check } from './measure.ts';
import { Result, type System } from './system.ts';

export const LARGE_ZONE = 'many-records.example';
const USUAL = { zones: 300, records: 600, runbooks: 1_000, threadMessages: 20, pastChanges: 30 };
const UNLIMITED = 1_000_000;

/** A running system with its fakes, and with zones, records, runbooks and past changes in the amounts of `size`. */
export interface Fixture extends AsyncDisposable {
  size: typeof USUAL;
  system: System;
  slack: FakeSlack;
  model: Awaited<ReturnType<typeof startScriptedModel>>;
}

export async function startFixture(times: number): Promise<Fixture> {
  await using stack = new AsyncDisposableStack();
  const size = Object.fromEntries(Object.entries(USUAL).map(([name, count]) => [name, count * times])) as typeof USUAL;
  const folder = stack.adopt(await mkdtemp(join(tmpdir(), 'opsgate-bench-')), (path) => rm(path, { recursive: true }));
  await writeRunbooks(folder, size.runbooks);
  const slack = stack.adopt(await startFakeSlack(), (started) => started.stop());
  const model = stack.adopt(await startScriptedModel(), (started) => started.close());

  const system = await startSystem({
    realUp: true,
    env: { OPSGATE_LOG_LEVEL: 'warn', RUNBOOKS_DIR: folder, ...slack.env('socket'), ...model.env },
    cloudflare: { zones: size.zones, rateLimits: false, keepRequests: false },
    policy: {
      defaultZone: LARGE_ZONE,
      slack: { channels: ['C0OPS'], approvers: ['U0ALICE'] },
      grants: { docs: ['C0OPS'] },
      agents: { callsPerMinute: UNLIMITED },
      budget: { dailyTokens: UNLIMITED, percentPerPerson: 100 },
      cloudflare: { requestsPer5Minutes: UNLIMITED, graphqlPer5Minutes: UNLIMITED },
    },
  });
  stack.defer(() => system.stop());
  fillZone(system.cloudflare.account.zone(LARGE_ZONE), size.records);
  await rejectChanges(system, size.pastChanges);

  const owned = stack.move();
  return { size, system, slack, model, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

/** Copies of the demo's pages, each with a code of its own to be found by. */
async function writeRunbooks(folder: string, count: number): Promise<void> {
  const source = shipped('demo/runbooks');
  const names = (await readdir(source, { recursive: true })).filter((name) => name.endsWith('.md'));
  const pages = await Promise.all(names.map((name) => readFile(join(source, name), 'utf8')));
  async function write(n: number): Promise<void> {
    const team = join(folder, `team-${n % 50}`);
    await mkdir(team, { recursive: true });
    await writeFile(join(team, `page-${n}.md`), `${pages[n % pages.length]}\nThe alert is ${alertCode(n)}.\n`);
  }
  await pMap(Array.from({ length: count }).keys(), write, { concurrency: 16 });
}

export const alertCode = (page: number): string => `E${100_000 + page}`;

function fillZone({ records }: Zone, count: number): void {
  const hosts = records.filter(({ name }) => name.startsWith('host-'));
  for (let n = records.length; n < count; n++) {
    const model = hosts[n % hosts.length];
    if (model) records.push({ ...model, id: n.toString(16).padStart(32, '0'), name: `host-${n}.${LARGE_ZONE}` });
  }
}

async function rejectChanges(system: System, count: number): Promise<void> {
  async function reject(n: number): Promise<void> {
    const planned = Result.parse(await system.ask(`purge https://example.com/${n}.css`));
    check(Result.parse((await system.decide(planned, 'reject')).body).status === 'rejected', 'a plan was not rejected');
  }
  await pMap(Array.from({ length: count }).keys(), reject, { concurrency: 8 });
}
