// What the tests of changes share: a system with no rate limit, and short programs that plan a change.
import type { Interceptor } from '#demo';
import { startSystem, type SystemOptions } from './system.ts';

/** Opens every test program: `add` asks for one A record, and `records` lists those of one name. */
const PRELUDE = `
const zoneIds = {};
const idOf = async (zone) => (zoneIds[zone] ??= (await cloudflare.zone(zone)).id);
const add = async (label, content = '192.0.2.1', zone = 'example.com') =>
  cloudflare.request({
    method: 'POST',
    path: '/zones/' + (await idOf(zone)) + '/dns_records',
    body: { type: 'A', name: label + '.' + zone, content },
  });
const records = async (label, zone = 'example.com') =>
  cloudflare.list('/zones/' + (await idOf(zone)) + '/dns_records', { name: label + '.' + zone });
const purge = async (...files) =>
  cloudflare.request({ method: 'POST', path: '/zones/' + (await idOf('example.com')) + '/purge_cache', body: { files } });
`;

/** A system for tests of changes, with no rate limit to wait for. `reset` forgets the requests and interceptors. */
export async function startChanging(policy: object = {}, env = {}, options: SystemOptions = {}) {
  const unlimited = { cloudflare: { requestsPer5Minutes: 1_000_000 } };
  const system = await startSystem({
    ...options,
    env,
    cloudflare: { rateLimits: false, ...options.cloudflare },
    policy: { ...unlimited, ...policy },
  });
  const removers: (() => void)[] = [];

  return Object.assign(system, {
    plan: (code: string, key?: string) => system.run(PRELUDE + code, {}, key),
    approve: async (result, key?: string) => (await system.decide(result, 'approve', key)).body,
    named: (label: string, zone = 'example.com') =>
      system.cloudflare.account.zone(zone).records.filter(({ name }) => name === `${label}.${zone}`),
    intercept: (interceptor: Interceptor) => void removers.push(system.cloudflare.intercept(interceptor)),
    setPolicy: (changed: object) => system.restart(() => system.writePolicy({ ...unlimited, ...changed })),
    reset() {
      for (const remove of removers.splice(0)) remove();
      system.cloudflare.requests.length = 0;
    },
  });
}

/** The state of every step of every plan, such as `applied failed not_sent`. */
export const statesOf = ({ plans }) => plans.flatMap(({ steps }) => steps.map(({ state }) => state)).join(' ');
