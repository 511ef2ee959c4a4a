// Load balancer pools, with what their monitors say of them.
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { parse, Text } from '../../kit/parse.ts';
import { ACCOUNT, among, CREATED, ENABLED, MODIFIED, NAME } from './fields.ts';
import { listOf, once, onlyNamed, readEachAccount, requiredValues, type Owned } from './reading.ts';
import { sayLength } from './wording.ts';
import { allOf, ATTACHED, DOWN, HEALTHY, HOLDS, UNHEALTHY } from './words.ts';

const Pool = z.object({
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
type Pool = Owned<z.infer<typeof Pool>>;

/** The pool as one data centre sees it. Each of `origins` maps an address to the result of its check. */
const Check = z.object({
  healthy: z.boolean(),
  origins: z
    .array(z.record(z.string(), z.object({ healthy: z.boolean().nullish(), failure_reason: Text })))
    .default([]),
});
const Checks = z.object({ pop_health: z.record(z.string(), Check).nullish() });

interface Health {
  status: 'healthy' | 'degraded' | 'down' | 'disabled' | 'unmonitored';
  /** Each failing origin, with the reason. */
  failing: string[];
}

async function readHealth(api: CloudflareApi, pool: Pool): Promise<Health> {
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
async function readMonitor(api: CloudflareApi, { owner, monitor, monitor_group }: Pool): Promise<string | null> {
  const { language } = api.run;
  if (!monitor) return monitor_group ? { en: 'a monitor group', ko: '모니터 그룹' }[language] : null;
  const reply = await api.get(owner, `/accounts/${owner.id}/load_balancers/monitors/${monitor}`);
  const { type, method, path, expected_codes, interval } = parse(Monitor, reply);
  const request = [type.toUpperCase(), method, path, expected_codes && `→ ${expected_codes}`].filter(Boolean).join(' ');
  const every = sayLength(interval);
  return { en: `${request}, every ${every.en}`, ko: `${request}, ${every.ko}마다` }[language];
}

export const pools = defineResource<CloudflareApi, Pool & { health(): Promise<Health> }>({
  name: 'pools',
  en: 'load balancer pools, (load balancer|load balancing|LB|origin|) pool',
  ko: '로드 밸런서 풀, (로드 밸런싱|LB|오리진|로드 발란서|서버|) 풀',
  topics: ['zone'],
  key: 'name',
  nameEndings: ['-pool'],
  fields: {
    name: NAME,
    health: {
      en: 'health, status, state, health check, health status',
      ko: '상태, 헬스, 헬스 체크',
      values: {
        healthy: HEALTHY,
        degraded: { en: 'degraded', ko: '일부 장애, 저하' },
        down: DOWN,
        disabled: { en: 'out of service', ko: '운영 중지' },
        unmonitored: { en: 'unmonitored', ko: '모니터 미설정' },
      },
      calls: true,
      read: async (pool) => (await pool.health()).status,
      isException: among('down', 'degraded'),
    },
    origin: {
      en: 'origins, origin, origin server, endpoint, backend, server, member, origin IP',
      ko: '오리진, 오리진 서버, 엔드포인트, 백엔드, 서버, 원본 (서버|), 오리진 (IP|아이피)',
      literals: ['ip'],
      read: ({ origins }) => origins.map(({ address }) => address),
    },
    weights: {
      en: 'origin weights, (endpoint|) weight, weighting',
      ko: '오리진 가중치, 가중치, (오리진|) 웨이트',
      read: ({ origins }) => origins.map(({ address, enabled, weight }) => `${address}: ${enabled ? weight : 0}`),
    },
    monitor: {
      en: 'monitor, health monitor, (health check|monitor) (path|interval|setting|config|URL|endpoint)',
      ko: '모니터, 헬스 모니터, (헬스 체크|모니터) (경로|주기|간격|설정|URL)',
      calls: true,
      read: (pool, api) => readMonitor(api, pool),
    },
    failing: {
      en: `failing origins, (unhealthy|dead|down) (origin|endpoint), failure reason,
        (origin|endpoint|server) (is|are) (unhealthy|down|failing|dead)`,
      ko: '장애 오리진, (비정상|죽은) 오리진, 실패 원인, (다운된|빠진|문제 있는|실패한) (오리진|서버), 죽은 서버',
      match: 'contains',
      calls: true,
      read: async (pool) => (await pool.health()).failing,
    },
    enabled: ENABLED,
    created: CREATED,
    modified: MODIFIED,
    account: ACCOUNT,
  },
  columns: ['name', 'health', 'origin', 'failing'],
  optionalColumns: ['account'],
  drillDowns: ['health'],
  names: [
    { en: '(load balancer|LB) (health|status)', ko: '(로드 밸런서|LB) (상태|헬스)', means: { show: ['health'] } },
  ],
  phrases: [
    {
      ...UNHEALTHY,
      means: { where: [{ field: 'health', op: 'is', values: ['down', 'degraded'] }] },
    },
  ],
  filler: allOf(HOLDS, ATTACHED),
  examples: [
    { en: 'load balancer pool health', ko: '로드밸런서 풀 상태' },
    { en: 'unhealthy pools', ko: '비정상 오리진 풀' },
    { en: 'pools with origin 192.0.2.21', ko: '오리진 192.0.2.21 로드밸런서 풀' },
    { en: 'pools by health', ko: '상태별 로드밸런서 풀' },
  ],
  async fetch(api, form) {
    const every = await readEachAccount(api, (account) => listOf(api, account, 'load_balancers/pools', Pool));
    const named = onlyNamed(every, requiredValues(form, 'name'), { en: 'pool', ko: '풀을' });
    return { things: named.map((pool) => ({ ...pool, health: once(() => readHealth(api, pool)) })) };
  },
});
