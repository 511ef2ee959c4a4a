// `node evals/incidents/scenarios.ts <first seed> <last seed> [--quiet] [--misses]`. Plants one random scenario after
// another in a simulated zone, and scores the first look at each. `--quiet` draws only zones that have no incident.
import { parseArgs } from 'node:util';
import { applyScenario, drawScenario, seededRandom } from '#demo';
import { startAccount } from './account.ts';
import { grade } from './grade.ts';

const START = Date.parse('2026-11-02T00:00:00Z');
const WEEK_SECONDS = 7 * 86_400;

// Misses are shown only on request, so that fresh seeds can be scored without anyone tuning to them.
const options = { quiet: { type: 'boolean' }, misses: { type: 'boolean' } } as const;
const { values, positionals } = parseArgs({ allowPositionals: true, options });
const [first = 0, last = first + 99] = positionals.map(Number);

await using account = await startAccount();
const results = new Map<string, boolean[]>();
const record = (name: string, result: boolean): unknown => results.set(name, [...(results.get(name) ?? []), result]);
const calls: number[] = [];

for (let seed = first; seed <= last; seed++) {
  const now = START + Math.floor(seededRandom('now', seed)() * WEEK_SECONDS) * 1000;
  const scenario = drawScenario(seed, now, values.quiet ? { symptom: 'none' } : {});
  applyScenario(account.demo.account, scenario);
  const look = await account.look({ scope: [scenario.zone] }, now);
  calls.push(look.calls);

  const { truth } = scenario;
  const marks = truth && grade(look, truth, account.demo.account.zone(scenario.zone), now);
  for (const [name, isRight] of Object.entries(marks ?? {})) record(`right ${name}`, isRight);
  if (truth) record('ended before the window, and so missed', (truth.end ?? now) <= Date.parse(look.window.from));
  if (marks) record(`right slice, of ${truth.symptom}`, marks.slice);
  else record('false alarms', look.verdict === 'abnormal');
  if (!marks) record('quiet zones called unknown', look.verdict === 'unknown');

  const isMiss = marks ? Object.values(marks).includes(false) : look.verdict === 'abnormal';
  if (!values.misses || !isMiss) continue;
  const ago = (time?: number | string | null): number | undefined =>
    time ? Math.round((now - new Date(time).getTime()) / 60_000) : undefined;
  const planted = truth && [
    truth.symptom,
    truth.slice,
    ago(truth.onset),
    ago(truth.end),
    scenario.episodes.at(-1)?.effect,
  ];
  console.log(`seed ${seed}, planted: ${JSON.stringify(planted ?? scenario.lookalike ?? 'nothing')}`);
  for (const { symptom, where, onset, end, figure, usual } of look.findings)
    console.log(
      `  found: ${JSON.stringify([symptom, where, ago(onset), ago(end)])} ${figure.toFixed(1)}, usually ${usual.toFixed(1)}`,
    );
}

for (const [name, all] of [...results].sort(([a], [b]) => a.localeCompare(b))) {
  const count = all.filter(Boolean).length;
  console.log(`${name}: ${count}/${all.length} (${((100 * count) / all.length).toFixed(1)}%)`);
}
const mean = calls.reduce((sum, each) => sum + each, 0) / calls.length;
console.log(`calls a look: mean ${mean.toFixed(1)}, most ${Math.max(...calls)}`);
