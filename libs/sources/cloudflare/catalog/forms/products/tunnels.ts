// Cloudflare Tunnels, which `cloudflared` runs.
import { z } from 'zod';
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { Text } from '../../kit/parse.ts';
import { ACCOUNT, among, CREATED, NAME } from './fields.ts';
import { listOf, once, onlyNamed, readEachAccount, requiredValues, type Owned } from './reading.ts';
import { allOf, ATTACHED, DOWN, HEALTHY, UNHEALTHY } from './words.ts';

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

type ListedTunnel = Owned<z.infer<typeof Tunnel>> & { connectors(): Promise<z.infer<typeof Connector>[]> };

export const tunnels = defineResource<CloudflareApi, ListedTunnel>({
  name: 'tunnels',
  en: 'tunnels, tunnel, (cloudflare|cloudflared|argo|CF) tunnel, cloudflared',
  ko: '터널, (클라우드플레어|클플) 터널',
  topics: ['zone'],
  key: 'name',
  nameEndings: ['-tunnel'],
  fields: {
    name: NAME,
    status: {
      en: 'status, state, health',
      ko: '상태, 헬스, 연결 상태',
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
      en: 'last status change, since when',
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
      en: 'connector version, cloudflared version, tunnel version',
      ko: '커넥터 버전, (cloudflared|터널) 버전',
      calls: true,
      read: async (tunnel) => [...new Set((await tunnel.connectors()).flatMap(({ version }) => version ?? []))],
    },
    id: { en: 'tunnel ID, UUID', ko: '터널 ID', literals: ['id'], read: ({ id }) => id },
    created: CREATED,
    account: ACCOUNT,
  },
  columns: ['name', 'status', 'since'],
  optionalColumns: ['account'],
  drillDowns: ['status'],
  phrases: [
    {
      ...UNHEALTHY,
      means: { where: [{ field: 'status', op: 'is', values: ['down', 'degraded'] }] },
    },
  ],
  filler: allOf(ATTACHED, { en: 'zero trust, run~, route~', ko: '제로 트러스트' }),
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
    }));
    return { things: things.toSorted((a, b) => Number(b.status === 'down') - Number(a.status === 'down')) };
  },
});
