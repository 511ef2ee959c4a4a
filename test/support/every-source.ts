// The demo's sources that have recipes, and the fields of a recipe's data.
import { shipped } from '#libs/base';
import { startFakeGitHub } from './fake-github.ts';
import { startTestGame } from './game.ts';

/** Give `env`, `policy` and `cloudflare` to `startSystem`. */
export async function startEverySource() {
  const [game, github] = await Promise.all([startTestGame(), startFakeGitHub()]);
  github.repository('acme/app').add({ title: 'Dark mode', labels: ['bug'] });
  return {
    env: { ...game.env, ...github.env, RUNBOOKS_DIR: shipped('demo/runbooks') },
    policy: {
      ...game.policy,
      defaultZone: 'example.com',
      github: { repositories: ['acme/app'] },
      cloudflare: { requestsPer5Minutes: 1_000_000, graphqlPer5Minutes: 1_000_000 },
    },
    cloudflare: { zones: 60, rateLimits: false, keepRequests: false },
    stop: () => Promise.all([game.stop(), github.stop()]),
  };
}

/** Lists each path in the data with its type, as in `zones[].plan: string`. */
export function fieldsOf(data: unknown, path = ''): string[] {
  const type = data === null ? 'null' : Array.isArray(data) ? 'array' : typeof data;
  const inner = Array.isArray(data)
    ? data.flatMap((item) => fieldsOf(item, `${path}[]`))
    : Object.entries(type === 'object' ? data! : {}).flatMap(([key, value]) => fieldsOf(value, `${path}.${key}`));
  return [...new Set([`${path}: ${type}`, ...inner])];
}
