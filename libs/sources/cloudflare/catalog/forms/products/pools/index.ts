// Load balancer pools, with what their monitors say of them.
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { has, meaning } from '../../datasets/declaration.ts';
import { ACCOUNT, among, CREATED, ENABLED, MODIFIED, NAME } from '../fields.ts';
import { reachesHost } from '../mentions.ts';
import { once, onlyNamed, readEachAccount, requiredValues } from '../reading.ts';
import { allOf, ATTACHED, DOWN, HEALTHY, HOLDS, HOW_IS_IT, UNHEALTHY } from '../words.ts';
import { listPools, readBalancers, readHealth, readMonitor, type Health, type Pool } from './read.ts';

export const pools = defineResource<CloudflareApi, Pool & { health(): Promise<Health> }>({
  name: 'pools',
  en: 'load balancer pools, (load balancer|load balancing|LB|origin|) pool',
  ko: '로드 밸런서 풀, (로드 밸런싱|LB|오리진|로드 발란서|서버|) 풀',
  topics: ['zone'],
  key: 'name',
  keyNames: ['pool'],
  nameEndings: ['-pool'],
  fields: {
    name: NAME,
    health: {
      ...allOf({ en: 'health, status, state, health status', ko: '상태, 헬스' }, HOW_IS_IT),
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
      en: 'origins, origin, origin server, endpoint, backend, origin IP',
      ko: '오리진, 오리진 서버, 엔드포인트, 백엔드, 원본 (서버|), 오리진 (IP|아이피)',
      literals: ['ip'],
      read: ({ origins }) => origins.map(({ address }) => address),
    },
    disabledOrigins: {
      en: 'disabled origins, (drained|inactive) (origin|endpoint), disabled endpoint',
      ko: '비활성 오리진, (비활성화된|비활성화한|비활성화 해 놓은|꺼진|꺼 둔|꺼 놓은|빼 놓은|빼 둔) 오리진',
      read: ({ origins }) => origins.filter(({ enabled }) => !enabled).map(({ address }) => address),
    },
    balancers: {
      en: 'balanced hosts',
      ko: '분산 대상 호스트',
      literals: ['host'],
      calls: true,
      read: (pool, api) => readBalancers(api, pool),
      // A bare host may also be meant as one of the origins.
      alsoIs: ({ origins }, wanted, hosts) =>
        reachesHost(hosts, wanted) || origins.some(({ address }) => address === wanted),
    },
    weights: {
      en: 'origin weights, (endpoint|) weight, weighting',
      ko: '오리진 가중치, 가중치, (오리진|) 웨이트',
      read: ({ origins }) => origins.map(({ address, enabled, weight }) => `${address}: ${enabled ? weight : 0}`),
    },
    monitor: {
      en: `monitor, health monitor, (health check|monitor) (path|interval|setting|config|URL|endpoint),
        (check|) interval, health check`,
      ko: '모니터, 헬스 모니터, (헬스 체크|모니터) (경로|주기|간격|설정|URL), 주기, 간격, 헬스 체크',
      calls: true,
      read: (pool, api) => readMonitor(api, pool),
    },
    failing: {
      en: `failing origins, (unhealthy|dead|down) (origin|endpoint), failure reason,
        (origin|origins|endpoint|endpoints) (is|are|) (unhealthy|down|failing|dead)`,
      ko: `장애 오리진, (비정상|죽은) 오리진, 실패 원인, (다운된|빠진|문제 있는|실패한) 오리진,
        오리진 (이|) (죽~|다운되~|다운|내려가~)`,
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
    {
      en: 'any (origins|endpoints) (down|unhealthy|failing), any (unhealthy|failing|dead) (origins|endpoints)',
      ko: '오리진 죽은 (거|것|게), 죽은 오리진 있~',
      means: { show: ['failing'] },
    },
    {
      en: '(load balancer|LB) (health|status|healthy|up|ok), are (the|our|all|all the) pools (healthy|up)',
      ko: '(로드 밸런서|LB) (상태|헬스|정상|살아 있~|괜찮~)',
      means: { show: ['health'] },
    },
  ],
  phrases: [
    meaning(
      'unused, orphaned, not (attached to|used by|in) (a|any) (load balancer|LB)',
      '미사용, 안 쓰는, (LB|로드 밸런서) 에 안 (붙은|붙어 있는|물린|연결된)',
      { ...has('balancers'), not: true },
    ),
    {
      ...UNHEALTHY,
      means: { where: [{ field: 'health', op: 'is', values: ['down', 'degraded'] }] },
    },
  ],
  filler: allOf(HOLDS, ATTACHED, { en: 'behind, ^LB', ko: '뒤에' }),
  unanswered: {
    en: '(connection|thread|DB|database|worker|node) pool',
    ko: '(SSL|모드|커넥션|스레드|DB|디비|노드) (가|는|) 풀, 풀 스트릭트',
  },
  examples: [
    { en: 'load balancer pool health', ko: '로드밸런서 풀 상태' },
    { en: 'unhealthy pools', ko: '비정상 오리진 풀' },
    { en: 'pools with origin 192.0.2.21', ko: '오리진 192.0.2.21 로드밸런서 풀' },
    { en: 'pools by health', ko: '상태별 로드밸런서 풀' },
  ],
  async fetch(api, form) {
    const every = await readEachAccount(api, (account) => listPools(api, account));
    const named = onlyNamed(every, requiredValues(form, 'name'), { en: 'pool', ko: '풀을' });
    return { things: named.map((pool) => ({ ...pool, health: once(() => readHealth(api, pool)) })) };
  },
});
