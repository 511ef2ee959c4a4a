import pMap from 'p-map';
import { startFakeModel } from '#test/fake-model';
import { js } from '#test/scripted-model';
import { startDeployment } from '../faults/deployment/deployment.ts';
import { check, elapsedMs, rounded } from './measure.ts';

const MODEL_MS = 1_000;
const CONCURRENCY = 4;
/** How many questions each slot takes, one after another. */
const TURNS = { warmUp: 3, measured: 20 };
const QUESTION = { text: 'why does example.com have so many DNS records?' };
const PROGRAM = js(
  `return { headline: 'There are ' + (await recipes.dns.count({ zone: 'example.com' })).total + '.' };`,
);

/** Answers a second on the model route, with one query replica and with four. */
export async function benchScaling(): Promise<Record<string, object>> {
  const [one, four] = [await measureThroughput(1), await measureThroughput(4)];
  return {
    '1 replica': { perSecond: rounded(one), times: 1 },
    '4 replicas': { perSecond: rounded(four), times: rounded(four / one) },
  };
}

async function measureThroughput(replicas: number): Promise<number> {
  await using stack = new AsyncDisposableStack();
  const model = stack.adopt(await startFakeModel(() => ({ text: PROGRAM, delayMs: MODEL_MS })), (fake) => fake.close());
  await using deployment = await startDeployment({
    replicas: (service) => (service === 'query' ? replicas : 1),
    env: {
      LLM_BASE_URL: model.url,
      LLM_API_KEY: 'the-key-of-the-model',
      LLM_MODEL: 'writer',
      OPSGATE_MODEL_CONCURRENCY: String(CONCURRENCY),
    },
  });
  const right = `There are ${deployment.cloudflare.account.zone('example.com').records.length}.`;
  const slots = replicas * CONCURRENCY;

  async function ask(): Promise<void> {
    const result = await deployment.api.submit(QUESTION);
    check(result?.status === 'answered' && result.text.startsWith(right), 'a question was not answered rightly');
  }
  // Twice as many callers as slots, so that a slot never waits for work.
  const burst = (turns: number): Promise<unknown> =>
    pMap(Array.from({ length: slots * turns }), ask, { concurrency: slots * 2 });

  await burst(TURNS.warmUp);
  const ms = await elapsedMs(() => burst(TURNS.measured));
  check(model.requests.length === slots * (TURNS.warmUp + TURNS.measured), 'not every question took one model call');
  return (slots * TURNS.measured) / (ms / 1000);
}
