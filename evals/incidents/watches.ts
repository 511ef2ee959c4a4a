// `node evals/incidents/watches.ts <first seed> [--zones 20] [--days 7] [--incidents] [--misses]`. Scores anomaly watches
// on simulated zones, one for each seed. `--incidents` looks only at the quarter hour after each onset, which is quick.
import { parseArgs } from 'node:util';
import { applyScenario, type Scenario } from '#demo';
import type { Form } from '#libs/messages';
import { anomalyJudge } from '../../services/ingest/watches/judging/anomaly.ts';
import type { Occasion } from '../../services/ingest/watches/judging/judge.ts';
import { iso, MINUTE_MS } from '../../services/ingest/watches/judging/time.ts';
import { startAccount } from './account.ts';
import { drawZone, EVERY_MS, looksAt, realLook, START, type TimedLook } from './week.ts';

const IN_TIME_MS = 15 * MINUTE_MS;
/** The window that a watch reads every five minutes. */
const WINDOW_MS = 30 * MINUTE_MS;

const [number, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
const options = { zones: number, days: number, incidents: flag, misses: flag };
const { values, positionals } = parseArgs({ allowPositionals: true, options });
const [first, zones, days] = [Number(positionals[0] ?? 0), Number(values.zones ?? 20), Number(values.days ?? 7)];

await using account = await startAccount();
const totals = { looks: 0, incidents: 0, inTime: 0, late: 0, toldTwice: 0, ended: 0, falseAlarms: 0 };
const callsAt = new Map<number, number>();

async function* afterOnset(scenario: Scenario, form: Form): AsyncGenerator<TimedLook> {
  applyScenario(account.demo.account, scenario);
  const onset = scenario.truth?.onset ?? Infinity;
  for (let at = Math.floor(onset / EVERY_MS + 1) * EVERY_MS; at <= onset + IN_TIME_MS; at += EVERY_MS)
    yield realLook(account, form, at);
}

for (let seed = first; seed < first + zones; seed++) {
  const scenario = drawZone(seed, days);
  const { truth, zone } = scenario;
  if (values.incidents && !truth) continue;
  const read = { form: { of: 'firstLook', scope: [zone] } };
  const watch = { read, rule: { kind: 'anomaly' }, language: 'en', timezone: 'UTC' } as const;
  const occasion: Occasion = { watch, reading: zone, memory: {}, at: START, sinceMs: EVERY_MS, isFresh: false };
  const { form } = anomalyJudge.read(occasion) as { form: Form };
  const alarms: number[] = [];

  for await (const look of values.incidents
    ? afterOnset(scenario, form)
    : looksAt(account, scenario, days, form, WINDOW_MS)) {
    const { at } = look;
    const { news, memory = {} } = anomalyJudge.judge({ ...occasion, at }, look);
    occasion.memory = memory;
    totals.looks++;
    callsAt.set(at, (callsAt.get(at) ?? 0) + look.calls);
    const isReal = !!truth && at > truth.onset && at <= (truth.end ?? at) + IN_TIME_MS;
    for (const { tone, answer } of news) {
      if (tone === 'over') totals.ended += Number(alarms.length > 0 && at - (truth?.end ?? 0) <= 3 * IN_TIME_MS);
      else if (isReal) alarms.push(at);
      else totals.falseAlarms++;
      if (values.misses && tone === 'trouble' && !isReal)
        console.log(`seed ${seed}, false at ${iso(at)}: ${answer.headline}`);
    }
  }
  if (!truth) continue;
  const delayMs = (alarms[0] ?? Infinity) - truth.onset;
  totals.incidents++;
  totals.inTime += Number(delayMs <= IN_TIME_MS);
  totals.late += Number(delayMs > IN_TIME_MS && alarms.length > 0);
  totals.toldTwice += Number(alarms.length > 1);
  if (values.misses && delayMs > IN_TIME_MS)
    console.log(`seed ${seed}, missed: ${JSON.stringify(scenario.episodes.at(-1))}`);
}

const calls = [...callsAt.values()];
const quota = { meanCalls: calls.reduce((sum, each) => sum + each, 0) / calls.length, mostCalls: Math.max(...calls) };
console.table(values.incidents ? { incidents: totals.incidents, inTime: totals.inTime } : { ...totals, ...quota });
