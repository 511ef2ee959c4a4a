import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { startFakeSlack } from '#test/slack/server';
import { check, elapsedMs, percentile, rounded } from './measure.ts';
import { askByRecipe, withSystem } from './system.ts';

const QUESTION = 'ssl mode example.com';
const FLAT_OUT = { warmUp: 2_000, questions: 4_000, atOnce: 32 };
/** Slack itself takes about one post a second in a channel, so most of the load comes over HTTP. */
const PACED = { perSecond: 200, seconds: 15, slackEvery: 10 };

/**
 * Answers a second, and latencies in ms, at full load and at a fixed rate. The load generator, the simulated account
 * and the simulated Slack share the machine with the services.
 */
export async function benchThroughput(): Promise<Record<string, object>> {
  const slack = await startFakeSlack();
  const options = { env: slack.env('http'), policy: { slack: { channels: ['C0OPS'] } } };

  return withSystem(async (system) => {
    slack.sendEventsTo(system.url);
    const threads: Awaited<ReturnType<typeof slack.say>>[] = [];
    const overHttp = (): Promise<number> => elapsedMs(() => askByRecipe(system, QUESTION));
    const inSlack = (): Promise<number> => elapsedMs(async () => threads.push(await slack.say(`@opsgate ${QUESTION}`)));
    const flatOut = (length: number, ask: () => Promise<number>, concurrency = FLAT_OUT.atOnce): Promise<number[]> =>
      pMap(Array.from({ length }), ask, { concurrency });

    async function allAnsweredInSlack(): Promise<boolean> {
      for (let waited = 0; waited < 30 && threads.length > 0; waited++) {
        await sleep(1_000);
        const unanswered = threads.filter((thread) => !slack.texts(thread).join().includes('recipe ssl.mode'));
        threads.splice(0, Infinity, ...unanswered);
      }
      return threads.length === 0;
    }

    await flatOut(FLAT_OUT.warmUp / PACED.slackEvery, inSlack, 4);
    await allAnsweredInSlack();
    await flatOut(FLAT_OUT.warmUp, overHttp);
    let answers: number[] = [];
    const flatOutMs = await elapsedMs(async () => (answers = await flatOut(FLAT_OUT.questions, overHttp)));

    // Each is sent on time, whether or not those before it have been answered.
    const [http, acknowledged]: [Promise<number>[], Promise<number>[]] = [[], []];
    const total = PACED.perSecond * PACED.seconds;
    const pacedMs = await elapsedMs(async () => {
      const started = performance.now();
      for (let sent = 0; sent < total; sent++) {
        const earlyMs = started + (sent * 1_000) / PACED.perSecond - performance.now();
        if (earlyMs > 0) await sleep(earlyMs);
        if (sent % PACED.slackEvery === 0) acknowledged.push(inSlack());
        else http.push(overHttp());
      }
      await Promise.all([...http, ...acknowledged]);
    });
    check(await allAnsweredInSlack(), 'a question in Slack was not answered');

    return {
      'answers, flat out': row(FLAT_OUT.questions, flatOutMs, answers),
      'answers, paced': row(total, pacedMs, await Promise.all(http)),
      'Slack acknowledged, paced': row(acknowledged.length, pacedMs, await Promise.all(acknowledged)),
    };
  }, options).finally(() => slack.stop());
}

function row(count: number, ms: number, latencies: number[]): object {
  return { perSecond: rounded(count / (ms / 1000)), p50: percentile(latencies, 0.5), p99: percentile(latencies, 0.99) };
}
