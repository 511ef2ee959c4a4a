// Cloudflare Tunnels, which `cloudflared` runs.
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { parse, Text } from '../../kit/parse.ts';
import { ACCOUNT, among, CREATED, NAME } from './fields.ts';
import { reachesHost } from './mentions.ts';
import { listOf, once, onlyNamed, readEachAccount, requiredValues, type Owned } from './reading.ts';
import { allOf, ATTACHED, DOWN, HEALTHY, HOW_IS_IT, UNHEALTHY } from './words.ts';

const Tunnel = z
  .object({
    id: z.string(),
    name: z.string(),
    status: z.string(),
    created_at: Text,
    conns_active_at: Text,
    conns_inactive_at: Text,
  })
  .transform(({ created_at, ...tunnel }) => ({ ...tunnel, created_on: created_at }));

/** One running `cloudflared`. */
const Connector = z.object({ version: Text, conns: z.array(z.object({ colo_name: Text })).nullish() });

const Ingress = z.object({ hostname: Text, path: Text, service: z.string() });
const Configuration = z.object({ source: Text, config: z.object({ ingress: z.array(Ingress).nullish() }).nullish() });

type Tunnel = Owned<z.infer<typeof Tunnel>>;
type ListedTunnel = Tunnel & {
  connectors(): Promise<z.infer<typeof Connector>[]>;
  ingress(): Promise<z.infer<typeof Ingress>[]>;
};

/** The rules that send a host name to a service. The last rule takes whatever is left, and has no host name. */
async function readIngress(api: CloudflareApi, { owner, id }: Tunnel): Promise<z.infer<typeof Ingress>[]> {
  const reply = await api.get(owner, `/accounts/${owner.id}/cfd_tunnel/${id}/configurations`);
  const { source, config } = parse(Configuration, reply);
  if (source !== 'local') return config?.ingress?.filter(({ hostname }) => hostname) ?? [];
  throw new OpsError(
    {
      en: 'The tunnel is configured by a file on its own machine. Look there.',
      ko: '이 터널은 실행 중인 서버의 설정 파일로 관리됩니다. 그곳에서 확인해 주세요.',
    },
    { code: 'tunnel_local' },
  );
}

export const tunnels = defineResource<CloudflareApi, ListedTunnel>({
  name: 'tunnels',
  en: 'tunnels, tunnel, (cloudflare|cloudflared|argo|CF) tunnel, cloudflared',
  ko: '터널, (클라우드플레어|클플) 터널',
  topics: ['zone'],
  key: 'name',
  keyNames: ['tunnel'],
  nameEndings: ['-tunnel'],
  fields: {
    name: NAME,
    status: {
      ...allOf({ en: 'status, state, health', ko: '상태, 헬스, 연결 상태' }, HOW_IS_IT),
      values: {
        healthy: HEALTHY,
        degraded: { en: 'degraded, flapping, unstable', ko: '성능 저하, 저하, 불안정, 불안정하~' },
        down: DOWN,
        inactive: { en: 'never run, inactive', ko: '실행된 적 없음, 비활성' },
      },
      open: true,
      read: ({ status }) => status,
      isException: among('down', 'degraded'),
    },
    since: {
      en: 'last status change, since when, last (connected|reconnect|reconnected), down since',
      ko: '상태 시작 시각, 언제부터',
      type: 'time',
      read: (tunnel) => (tunnel.status === 'down' ? tunnel.conns_inactive_at : tunnel.conns_active_at),
    },
    connections: {
      en: 'connections, connection count',
      ko: '연결 수, 커넥션 (수|), 연결 개수',
      type: 'number',
      calls: true,
      read: async (tunnel) => (await tunnel.connectors()).flatMap(({ conns }) => conns ?? []).length,
    },
    connectors: {
      en: 'connectors, replicas, cloudflared instances',
      ko: '커넥터 수, 커넥터, 레플리카',
      type: 'number',
      calls: true,
      read: async (tunnel) => (await tunnel.connectors()).length,
    },
    version: {
      en: 'connector version, cloudflared version, tunnel version, version',
      ko: '커넥터 버전, (cloudflared|터널) 버전, 버전',
      calls: true,
      read: async (tunnel) => [...new Set((await tunnel.connectors()).flatMap(({ version }) => version ?? []))],
    },
    hosts: {
      en: 'public host names, (public|) (host name|host), domain, URL, published (application|app)',
      ko: '공개 호스트, 호스트, 호스트 (이름|명|네임), 퍼블릭 호스트 (네임|), 도메인',
      literals: ['host'],
      calls: true,
      read: async (tunnel) => [...new Set((await tunnel.ingress()).flatMap(({ hostname }) => hostname ?? []))],
      alsoIs: (_, wanted, hosts) => reachesHost(hosts, wanted),
    },
    ingress: {
      en: 'ingress rules, ingress, service, (origin|local|backend) service, route, tunnel (config|configuration)',
      ko: '인그레스 규칙, 인그레스, 서비스, ingress (룰|규칙|설정), 터널 설정, 라우트, 내부 (주소|서비스)',
      match: 'contains',
      calls: true,
      read: async (tunnel) =>
        (await tunnel.ingress()).map(({ hostname, path, service }) =>
          [hostname, path, '→', service].filter(Boolean).join(' '),
        ),
    },
    networks: {
      en: 'private networks, private (network|IP|) (route|range), CIDR (route|), subnet',
      ko: `사설 대역, (사설|내부|프라이빗) (망|네트워크|IP|) (대역|라우트), 사설망, 프라이빗 네트워크,
        사설 대역 라우팅`,
      literals: ['ip'],
      calls: true,
      async read({ owner, id }, api) {
        const query = { tunnel_id: id, is_deleted: false };
        const routes = await listOf(api, owner, 'teamnet/routes', z.object({ network: z.string() }), { query });
        return routes.map(({ network }) => network);
      },
    },
    id: { en: 'tunnel ID, UUID', ko: '터널 ID', literals: ['id'], read: ({ id }) => id },
    created: CREATED,
    account: ACCOUNT,
  },
  columns: ['name', 'status', 'since'],
  optionalColumns: ['account'],
  drillDowns: ['status'],
  names: [
    {
      en: 'are (the|our|all|all the) tunnels (healthy|up)',
      ko: '터널 (다|전부|모두) 정상',
      means: { show: ['status'] },
    },
  ],
  phrases: [
    {
      ...UNHEALTHY,
      means: { where: [{ field: 'status', op: 'is', values: ['down', 'degraded'] }] },
    },
  ],
  filler: allOf(ATTACHED, {
    en: 'zero trust, run~, routed, (go|goes|going) through, serve~, behind (each|it|them|), expose~, map~ to',
    ko: '제로 트러스트, 타~, 거치~, 통하~, 뒤에',
  }),
  examples: [
    { en: 'which tunnels are down?', ko: '터널 죽은 거 있어?' },
    { en: 'tunnel status', ko: '터널 상태' },
    { en: 'connections of the tunnel build-farm', ko: 'build-farm 터널 연결 수' },
    { en: 'tunnels by status', ko: '상태별 터널' },
  ],
  async fetch(api, form) {
    // Cloudflare lists deleted tunnels too, unless it is told not to.
    const query = { is_deleted: false };
    const every = await readEachAccount(api, (account) => listOf(api, account, 'cfd_tunnel', Tunnel, { query }));
    const things = onlyNamed(every, requiredValues(form, 'name'), { en: 'tunnel', ko: '터널을' }).map((tunnel) => ({
      ...tunnel,
      connectors: once(() => listOf(api, tunnel.owner, `cfd_tunnel/${tunnel.id}/connections`, Connector)),
      ingress: once(() => readIngress(api, tunnel)),
    }));
    return { things: things.toSorted((a, b) => Number(b.status === 'down') - Number(a.status === 'down')) };
  },
});
