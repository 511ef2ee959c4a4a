// Reads pools, what their monitors say of them, and which load balancers use them.
import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Account, CloudflareApi } from '../../../api.ts';
import { parse, Text } from '../../../kit/parse.ts';
import { listOf, type Owned } from '../reading.ts';
import { sayLength } from '../wording.ts';

const ListedPool = z.object({
  id: z.string(),
  name: z.string(),
  enabled: z.boolean().default(true),
  monitor: Text,
  monitor_group: Text,
  origins: z
    .array(z.object({ address: z.string(), enabled: z.boolean().default(true), weight: z.number().default(1) }))
    .default([]),
  created_on: Text,
  modified_on: Text,
});
export type Pool = Owned<z.infer<typeof ListedPool>>;

export function listPools(api: CloudflareApi, account: Account): Promise<z.infer<typeof ListedPool>[]> {
  return listOf(api, account, 'load_balancers/pools', ListedPool);
}

/** The pool as one data centre sees it. Each of `origins` maps an address to the result of its check. */
const Check = z.object({
  healthy: z.boolean(),
  origins: z
    .array(z.record(z.string(), z.object({ healthy: z.boolean().nullish(), failure_reason: Text })))
    .default([]),
});
const Checks = z.object({ pop_health: z.record(z.string(), Check).nullish() });

export interface Health {
  status: 'healthy' | 'degraded' | 'down' | 'disabled' | 'unmonitored';
  /** Each failing origin, with the reason. */
  failing: string[];
}

export async function readHealth(api: CloudflareApi, pool: Pool): Promise<Health> {
  if (!pool.enabled) return { status: 'disabled', failing: [] };
  if (!pool.monitor && !pool.monitor_group) return { status: 'unmonitored', failing: [] };
  const reply = await api.get(pool.owner, `/accounts/${pool.owner.id}/load_balancers/pools/${pool.id}/health`);
  const checks = Object.values(parse(Checks, reply).pop_health ?? {});
  if (checks.length === 0) {
    const reason = { en: 'The monitor has no results yet.', ko: '모니터의 검사 결과가 아직 없습니다.' };
    throw new OpsError(reason, { code: 'cloudflare_not_found' });
  }
  const disabled = new Set(pool.origins.filter(({ enabled }) => !enabled).map(({ address }) => address));
  const failures = checks
    .flatMap(({ origins }) => origins.flatMap((origin) => Object.entries(origin)))
    .filter(([address, { healthy }]) => healthy === false && !disabled.has(address))
    .map(([address, { failure_reason }]) => (failure_reason ? `${address} (${failure_reason})` : address));
  const failing = [...new Set(failures)];
  if (checks.every(({ healthy }) => !healthy)) return { status: 'down', failing };
  return { status: failing.length > 0 || checks.some(({ healthy }) => !healthy) ? 'degraded' : 'healthy', failing };
}

const Monitor = z.object({ type: z.string(), method: Text, path: Text, expected_codes: Text, interval: z.number() });

/** Says a monitor as "HTTPS GET /health → 200, every 1 minute". Its headers may hold a secret, and are left out. */
export async function readMonitor(api: CloudflareApi, { owner, monitor, monitor_group }: Pool): Promise<string | null> {
  const { language } = api.run;
  if (!monitor) return monitor_group ? { en: 'a monitor group', ko: '모니터 그룹' }[language] : null;
  const reply = await api.get(owner, `/accounts/${owner.id}/load_balancers/monitors/${monitor}`);
  const { type, method, path, expected_codes, interval } = parse(Monitor, reply);
  const request = [type.toUpperCase(), method, path, expected_codes && `→ ${expected_codes}`].filter(Boolean).join(' ');
  const every = sayLength(interval);
  return { en: `${request}, every ${every.en}`, ko: `${request}, ${every.ko}마다` }[language];
}

const Reference = z.object({ resource_type: Text, resource_name: Text });

/** The host names of the load balancers that use a pool. */
export async function readBalancers(api: CloudflareApi, { owner, id }: Pool): Promise<string[]> {
  const references = await listOf(api, owner, `load_balancers/pools/${id}/references`, Reference);
  return references.flatMap(({ resource_type: type, resource_name: name }) => (type === 'load_balancer' && name) || []);
}
