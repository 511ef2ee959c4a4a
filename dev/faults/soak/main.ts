// `npm run soak`. Sends steady traffic with no faults, and samples memory, Redis and the streams as it goes. Exits 1 if
// any of them keeps growing, or if one of the fault run's checks fails.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { messageOf } from '#libs/base';
import { LONG } from '../run.ts';
import { startTestbed } from '../deployment/testbed.ts';
import { createTraffic } from '../traffic/traffic.ts';
import { watchWrites } from '../checks/records.ts';
import { awaitReport, printViolations, printReport } from '../checks/report.ts';
import { quarterFloors, GROWTH_CHECKS, findGrowthViolations } from './growth.ts';
import { PROBED } from './heap.ts';
import { measure, type Sample } from './sample.ts';

const SAMPLES = 40;
const SHARE_OF_CHANGES = 0.1;

const number = { type: 'string' } as const;
const positive = z.coerce.number().positive();
const { seed, minutes, rate } = z
  .object({ seed: positive.int().default(1), minutes: positive.default(20), rate: positive.default(5) })
  .parse(parseArgs({ options: { seed: number, minutes: number, rate: number } }).values);

const requests = Math.round(minutes * 60 * rate);
const changes = Math.round(requests * SHARE_OF_CHANGES);
await using testbed = await startTestbed({
  seed,
  questions: requests - changes,
  changes,
  ttlMs: LONG.ttlMs,
  nodeEnv: PROBED,
});
using traffic = await createTraffic(testbed.deployment.api, testbed.slack, LONG.redeliveriesMs);
const writes = watchWrites(testbed.deployment.cloudflare);

async function keepSampling(): Promise<Sample[]> {
  const samples: Sample[] = [];
  const startedAt = Date.now();
  for (let taken = 1; taken <= SAMPLES; taken++) {
    const due = (taken * minutes) / SAMPLES;
    await sleep(Math.max(0, startedAt + due * 60_000 - Date.now()));
    // On a busy machine a reading can time out, which should not end the run.
    const reading = await measure(testbed.deployment).catch((error: unknown) =>
      console.log(`No sample: ${messageOf(error)}`),
    );
    if (!reading) continue;
    const sample = { minutes: due, requests: traffic.transcripts.length, ...reading };
    samples.push(sample);
    console.log(`${due.toFixed(1)} min, ${sample.requests} requests, MB: ${Object.values(sample.megabytes).join(' ')}`);
  }
  return samples;
}

const measured = Object.keys((await measure(testbed.deployment)).megabytes);
console.log(`Memory of: ${measured.join('; ')}`);
const [samples] = await Promise.all([keepSampling(), traffic.send(testbed.scenarios, rate)]);

for (const [title, field] of [
  ['Resident MB', 'megabytes'],
  ['MB held after a full collection', 'held'],
] as const) {
  const names = Object.keys(samples.at(-1)?.[field] ?? {});
  console.log(`${title}, the least of each quarter`);
  console.table(
    Object.fromEntries(names.map((name) => [name, quarterFloors(samples, (sample) => sample[field][name])])),
  );
}
console.log('Redis at the end');
console.table(samples.at(-1)?.families);
console.log('Streams at the end');
console.table(samples.at(-1)?.queues);
printViolations(Object.keys(GROWTH_CHECKS), findGrowthViolations(samples));
printReport(await awaitReport(testbed, traffic, writes, LONG.settleMs));
