// `npm run faults`. Sends questions and changes to a real deployment while its processes are killed and the APIs that
// it calls fail, and then checks that every guarantee held. Exits 1 if one did not.
//   deployment/  starts the servers, the replicas and the fakes
//   traffic/     generates the requests from a seed, and plays the people who send them
//   injection/   kills processes and makes API calls fail
//   checks/      collects what happened, and tests each guarantee against it
//   timed/       then does the same with changes that have a time limit, and adds a freeze, an outage and a restore
//   watches/     and with watches that run every minute
//   soak/        runs the same traffic for long with no faults, to find leaks
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { LONG, runFaults, SHORT } from './run.ts';
import { printReport } from './checks/report.ts';
import { printTimedReport } from './timed/run.ts';
import { printWatchReport } from './watches/run.ts';

const [number, flag] = [{ type: 'string' }, { type: 'boolean', default: false }] as const;
const { values } = parseArgs({
  options: {
    seed: number,
    questions: number,
    changes: number,
    timed: number,
    watches: number,
    rate: number,
    kills: number,
    cluster: flag,
    short: flag,
  },
});
const form = values.short ? SHORT : LONG;
const count = z.coerce.number().int().nonnegative();
const { rate, ...given } = z
  .object({
    seed: count.default(1),
    questions: count.default(form.questions),
    changes: count.default(form.changes),
    timed: count.default(form.timed),
    watches: count.default(form.watches),
    rate: z.coerce.number().positive().default(form.perSecond),
    kills: count.default(form.kills),
    cluster: z.boolean(),
  })
  .parse(values);

const startedAt = Date.now();
await using run = await runFaults({ ...form, ...given, perSecond: rate });
const { kills, apiFaultCounts, records, violations, timed, watches, testbed } = run;

const killed = [...Map.groupBy(kills, ({ target }) => target)].map(([target, { length }]) => `${target} ${length}`);
console.log(
  `Seed ${given.seed}, ${Math.round((Date.now() - startedAt) / 1000)} s. Killed: ${killed.sort().join(', ')}.`,
);
if (!given.cluster && !testbed.deployment.disk)
  console.log('The disk was not filled: that needs the right to mount one.');
console.table(apiFaultCounts);
printReport(run);
if (watches) printWatchReport(watches);
if (timed) printTimedReport(timed);

if (Object.keys({ ...violations, ...timed?.violations, ...watches?.violations }).length > 0) {
  const directory = await mkdtemp(join(tmpdir(), 'opsgate-faults-'));
  const slackCalls = testbed.slack.calls.map(({ args, ...call }) => ({ ...call, ...args, blocks: undefined }));
  await writeFile(
    join(directory, 'records.json'),
    JSON.stringify({ violations, kills, ...records, timed, watches, slackCalls }),
  );
  for (const replica of testbed.deployment.replicas)
    await writeFile(join(directory, `${replica.name}.log`), replica.logs());
  console.log(`The records and logs are in ${directory}.`);
}
