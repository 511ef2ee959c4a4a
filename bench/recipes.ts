import pMap from 'p-map';
import { check, msOf, percentile, rounded } from './measure.ts';
import { callDirectly, Result, withSystem, type System } from './system.ts';

const QUESTIONS = [
  'ssl mode example.com',
  'example.com 최근 6시간 캐시 절감율은?',
  'dns records for many-records.example',
];
const WARM_UP = 300;
const ROUNDS = 300;
const SUSTAINED = { questions: 4_000, atOnce: 32 };

async function ask(system: System, text: string): Promise<void> {
  const { status, evidence } = Result.parse(await system.ask(text));
  check(
    status === 'answered' && evidence.complete && evidence.modelCalls === 0,
    `"${text}" was not answered by a recipe`,
  );
}

/** A recipe's answer over HTTP through all the services, in turn with its own API calls made directly. In ms. */
export function benchRecipes(): Promise<Record<string, object>> {
  return withSystem(async (system) => {
    const figures: Record<string, object> = {};
    for (const question of QUESTIONS) {
      const [ours, direct]: [number[], number[]] = [[], []];
      for (let round = -WARM_UP; round < ROUNDS; round++) {
        const oursMs = await msOf(() => ask(system, question));
        const calls = system.cloudflare.requests.splice(0);
        const directMs = await msOf(() => callDirectly(system, calls));
        system.cloudflare.requests.length = 0;
        if (round < 0) continue;
        ours.push(oursMs);
        direct.push(directMs);
      }
      const extra = ours.map((ms, round) => ms - (direct[round] ?? 0));
      figures[question] = {
        ours: percentile(ours, 0.5),
        direct: percentile(direct, 0.5),
        extraP50: percentile(extra, 0.5),
        extraP99: percentile(extra, 0.99),
      };
    }
    return figures;
  });
}

/** The load generator and the simulated account share the machine with the services. */
export function benchThroughput(): Promise<Record<string, object>> {
  return withSystem(async (system) => {
    const burst = (length: number): Promise<number[]> =>
      pMap(Array.from({ length }), () => msOf(() => ask(system, 'ssl mode example.com')), {
        concurrency: SUSTAINED.atOnce,
      });
    await burst(WARM_UP * 3);
    let latencies: number[] = [];
    const ms = await msOf(async () => (latencies = await burst(SUSTAINED.questions)));
    return {
      answers: {
        perSecond: rounded(SUSTAINED.questions / (ms / 1000)),
        p50: percentile(latencies, 0.5),
        p99: percentile(latencies, 0.99),
      },
    };
  });
}
