import { elapsedMs, percentile } from './measure.ts';
import { askByRecipe, callDirectly, withSystem } from './system.ts';

const QUESTIONS = [
  'ssl mode example.com',
  'example.com 최근 6시간 캐시 절감율은?',
  'dns records for many-records.example',
];
const WARM_UP = 300;
const ROUNDS = 300;

/** Times a recipe's answer over HTTP through all the services, and its API calls made directly. In ms. */
export function benchRecipes(): Promise<Record<string, object>> {
  return withSystem(async (system) => {
    const figures: Record<string, object> = {};
    for (const question of QUESTIONS) {
      const [ours, direct]: [number[], number[]] = [[], []];
      for (let round = -WARM_UP; round < ROUNDS; round++) {
        const oursMs = await elapsedMs(() => askByRecipe(system, question));
        const calls = system.cloudflare.requests.splice(0);
        const directMs = await elapsedMs(() => callDirectly(system, calls));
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
