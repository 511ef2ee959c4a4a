// A zone's load balancers. Each is a host name that spreads its requests over pools of the account.
import { z } from 'zod';
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { matchesPattern } from '../../../expressions/comparison.ts';
import { lenient, parse, Text } from '../../../kit/parse.ts';
import { zoneField } from '../../resources/zone-field.ts';
import { readEachZone } from '../../scope.ts';
import { CREATED, ENABLED, MODIFIED } from '../fields.ts';
import { listPools } from './read.ts';
import { oncePerAccount } from '../reading.ts';
import { allOf, ATTACHED } from '../words.ts';

const PoolsByPlace = lenient(z.record(z.string(), z.array(z.string())));

const Balancer = z
  .object({
    name: z.string(),
    enabled: z.boolean().default(true),
    proxied: z.boolean().default(false),
    default_pools: z.array(z.string()),
    fallback_pool: Text,
    region_pools: PoolsByPlace,
    country_pools: PoolsByPlace,
    pop_pools: PoolsByPlace,
    steering_policy: Text,
    session_affinity: Text,
    created_on: Text,
    modified_on: Text,
  })
  .transform(({ region_pools, country_pools, pop_pools, steering_policy, ...balancer }) => {
    const placed = [region_pools, country_pools, pop_pools].flatMap((pools) => Object.values(pools ?? {}).flat());
    return {
      ...balancer,
      pools: [
        ...new Set([...balancer.default_pools, ...placed, ...(balancer.fallback_pool ? [balancer.fallback_pool] : [])]),
      ],
      // Without a policy, Cloudflare steers by place if any place has pools of its own.
      steering: steering_policy || (placed.length > 0 ? 'geo' : 'off'),
    };
  });

type ListedBalancer = z.infer<typeof Balancer> & { zone: string; poolNames(ids: string[]): Promise<string[]> };

export const loadBalancers = defineResource<CloudflareApi, ListedBalancer>({
  name: 'loadBalancers',
  en: 'load balancers, LB, load balancing, balancer',
  ko: '로드 밸런서, 로드 (발란서|밸런싱|벨런서|발랜서), 엘비, 부하 분산',
  topics: ['zone'],
  scope: 'zone',
  key: 'name',
  fields: {
    zone: zoneField,
    name: { en: 'name, host name', ko: '이름, 호스트 (이름|명)', literals: ['host'], read: ({ name }) => name },
    pools: {
      en: 'pools, (origin|default) pool, (pool|failover) order',
      ko: '풀, 오리진 풀, 풀 순서',
      literals: ['name'],
      verbs: { en: 'fail~ over to', ko: '풀 (을|) (쓰~|사용하~)' },
      calls: true,
      read: (balancer) => balancer.poolNames(balancer.pools),
    },
    fallback: {
      en: 'fallback, fallback pool',
      ko: '폴백, (폴백|fallback|대체|예비) 풀',
      calls: true,
      read: (balancer) => balancer.poolNames(balancer.fallback_pool ? [balancer.fallback_pool] : []),
    },
    steering: {
      en: `steering, (traffic|) steering (policy|method|mode), (balancing|routing) (method|algorithm|policy),
        algorithm`,
      ko: '분배 방식, (트래픽|) (분배|분산|스티어링|라우팅) (방식|정책), 스티어링, 알고리즘',
      values: {
        off: { en: 'failover', ko: '장애 조치, 페일오버' },
        geo: { en: 'geo, geo steering', ko: '지역 기반' },
        random: { en: 'random', ko: '무작위, 랜덤' },
        dynamic_latency: { en: 'dynamic, dynamic steering', ko: '지연 시간 기반' },
        proximity: { en: 'proximity', ko: '근접성 기반' },
        least_outstanding_requests: { en: 'least outstanding requests', ko: '최소 미처리 요청' },
        least_connections: { en: 'least connections', ko: '최소 연결' },
      },
      open: true,
      read: ({ steering }) => steering,
    },
    affinity: {
      en: 'affinity, session (affinity|stickiness), sticky (session|), stickiness',
      ko: '세션 고정, 세션 (어피니티|선호도|유지), 스티키 (세션|)',
      values: {
        off: { en: 'off', ko: '꺼짐' },
        cookie: { en: 'cookie', ko: '쿠키' },
        ip_cookie: { en: 'cookie and address', ko: '쿠키 IP 병용' },
        header: { en: 'header', ko: '헤더' },
      },
      valuesNeedName: true,
      read: ({ session_affinity: affinity }) => (!affinity || affinity === 'none' ? 'off' : affinity),
    },
    proxied: { en: 'proxy, proxied', ko: '프록시', type: 'flag', read: ({ proxied }) => proxied },
    enabled: ENABLED,
    created: CREATED,
    modified: MODIFIED,
  },
  columns: ['zone', 'name', 'pools', 'steering', 'enabled'],
  drillDowns: ['steering', 'zone'],
  names: [
    { en: 'fallback pool', ko: '(폴백|fallback) 풀', means: { show: ['fallback'] } },
    { en: 'steering policy, traffic steering', ko: '스티어링 (정책|방식)', means: { show: ['steering'] } },
    { en: 'session affinity, sticky session', ko: '세션 어피니티, 스티키 세션', means: { show: ['affinity'] } },
  ],
  filler: allOf(ATTACHED, { en: 'behind', ko: '뒤에' }),
  examples: [
    { en: 'load balancers on example.com', ko: 'example.com 로드밸런서 목록' },
    { en: 'steering policy of lb.example.com', ko: 'lb.example.com 로드밸런서 분배 방식' },
    { en: 'which load balancers use the eu-west pool?', ko: 'eu-west 풀 쓰는 로드밸런서' },
    { en: 'what is the fallback pool for lb.example.com?', ko: 'lb.example.com 폴백 풀 뭐야' },
  ],
  fetch(api, form) {
    const poolsOf = oncePerAccount((account) => listPools(api, account));
    return readEachZone(
      api,
      form,
      async ({ account, id, hosts }, options) => {
        async function poolNames(ids: string[]): Promise<string[]> {
          const pools = await poolsOf(account);
          return ids.map((wanted) => pools.find((pool) => pool.id === wanted)?.name ?? wanted);
        }
        return parse(z.array(Balancer), await api.list(account, `/zones/${id}/load_balancers`, options))
          .filter(({ name }) => hosts.length === 0 || hosts.some((host) => matchesPattern(name, host)))
          .map((balancer) => ({ ...balancer, poolNames }));
      },
      // A pool belongs to the account, so its balancers may be in any zone.
      { unnamed: form.where?.length ? 'all' : 'default' },
    );
  },
});
