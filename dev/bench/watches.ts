import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import pMap from 'p-map';
import { KEY_PREFIX, type Schedule, type WatchDraft } from '#libs/messages';
import { withCredentials } from '#libs/runtime';
import { openWatches } from '#test/watches';
import { wakeAt } from '../../services/ingest/watches/runner.ts';
import { check, elapsedMs, percentile, rounded } from './measure.ts';
import { askByRecipe, withSystem, type System } from './system.ts';

const [THRESHOLDS, DAILY] = [100, 900];
const LATENCY_MS = 100;
const MINUTE_MS = 60_000;
const WINDOW_MS = 5 * MINUTE_MS;
const QUOTAS = { requestsPer5Minutes: 960, graphqlPer5Minutes: 240 };
const QUESTION = 'list DNS records of example.com';
const AT_ONCE = 10;

/**
 * Makes 1,000 watches under the default quotas, and lets all of them fall due in the same minute. For the five minutes
 * that follow, it counts their calls and times a question.
 */
export function benchWatches(): Promise<Record<string, object>> {
  return withSystem(
    async (system) => {
      const { account, requests } = system.cloudflare;
      await using stack = new AsyncDisposableStack();
      const watches = stack.adopt(await openWatches(system), (opened) => opened.stop());
      const zones = account.zones.filter(({ status, analyticsDenied }) => status === 'active' && !analyticsDenied);
      const drafts = draftsFor(zones.map(({ name }) => name));

      // People make watches over months. Here the quota is refilled instead, and each is paused until all are made.
      for (let first = 0; first < drafts.length; first += AT_ONCE) {
        await pMap(drafts.slice(first, first + AT_ONCE), async (draft) => {
          await watches.pause((await watches.make(draft)).watch.id, watches.by());
        });
        await refillQuotas(system);
      }
      const alone = await timeQuestions(system, MINUTE_MS / 2);
      const due = Math.ceil(Date.now() / MINUTE_MS + 0.25) * MINUTE_MS;
      for (const { id } of await watches.list()) {
        const stored = await watches.store.read(id);
        if (!stored) continue;
        const record = { ...stored.record, due, watch: { ...stored.record.watch, schedule: dailyAt(due) } };
        await watches.store.replace(stored, { record, wakeAt: wakeAt(record) });
      }
      await refillQuotas(system);
      await sleep(due - Date.now());

      requests.length = 0;
      const firstMinute = await timeQuestions(system, MINUTE_MS);
      const rest = await timeQuestions(system, due + WINDOW_MS - 5_000 - Date.now());
      const own = `/zones/${account.zone('example.com').id}/dns_records`;
      const calls = requests.filter(({ path }) => path !== own);
      const graphql = calls.filter(({ path }) => path.endsWith('/graphql')).length;
      const ran = (await watches.list()).filter(({ lastRunAt = '' }) => Date.parse(lastRunAt) === due);
      const judged = ran.filter(({ condition }) => condition !== 'failing');
      const thresholds = judged.filter(({ rule }) => rule.kind === 'threshold').length;
      check(thresholds === THRESHOLDS, `only ${thresholds} thresholds were judged in their five minutes`);
      check(
        calls.length <= QUOTAS.requestsPer5Minutes / 4 && graphql <= QUOTAS.graphqlPer5Minutes / 4,
        'watches took more than a quarter',
      );

      const times = (samples: number[]): object => ({
        medianMs: percentile(samples, 0.5),
        p95Ms: percentile(samples, 0.95),
      });
      return {
        'a question, with no watches': times(alone),
        'a question, in the first minute': times(firstMinute),
        'a question, over five minutes': times([...firstMinute, ...rest]),
        'API calls': { count: calls.length, percent: rounded((100 * calls.length) / QUOTAS.requestsPer5Minutes) },
        'GraphQL calls': { count: graphql, percent: rounded((100 * graphql) / QUOTAS.graphqlPer5Minutes) },
        'daily watches done': { count: judged.length - thresholds },
        'runs that failed': { count: ran.length - judged.length },
      };
    },
    { policy: { cloudflare: QUOTAS }, latencyMs: LATENCY_MS },
  );
}

function dailyAt(instant: number): Schedule {
  const time = new Date(instant);
  return { cron: `${time.getUTCMinutes()} ${time.getUTCHours()} * * *`, timezone: 'UTC' };
}

/** No two are alike. The first zone is left to the question. */
function draftsFor([, ...zones]: string[]): Pick<WatchDraft, 'read' | 'rule'>[] {
  const scope = (index: number): string[] => [zones[index % zones.length] ?? ''];
  const thresholds = Array.from({ length: THRESHOLDS }, (_, index) => ({
    read: { form: { of: 'traffic', scope: scope(index), show: ['errorRate'] } },
    rule: { kind: 'threshold', op: 'over', value: 50, forMs: 30 * MINUTE_MS } as const,
  }));
  const daily = Array.from({ length: DAILY }, (_, index) => {
    const round = Math.floor(index / zones.length);
    return index % 3 === 0
      ? { read: { form: { of: 'records', scope: scope(index), top: 900 + round } }, rule: { kind: 'change' } as const }
      : {
          read: { form: { of: 'traffic', scope: scope(index), window: `last ${24 - round} hours` } },
          rule: { kind: 'report' } as const,
        };
  });
  return [...thresholds, ...daily];
}

async function timeQuestions(system: System, forMs: number): Promise<number[]> {
  const times: number[] = [];
  for (const end = Date.now() + forMs; Date.now() < end; await sleep(1_000))
    times.push(await elapsedMs(() => askByRecipe(system, QUESTION)));
  return times;
}

async function refillQuotas({ env }: System): Promise<void> {
  const redis = new Redis(withCredentials(env.REDIS_URL, 'setup', env.OPSGATE_SECRET));
  const keys = await redis.keys(`${KEY_PREFIX}limiter:*`);
  if (keys.length > 0) await redis.del(keys);
  redis.disconnect();
}
