import { z } from 'zod';
import type { Phrase } from '#libs/base';
import { createZone } from '../../catalog/actions/zone.ts';
import { DnsName, Id } from '../../catalog/names.ts';
import type { LiveState } from '../live-state.ts';
import { defineProcedure, type Resource } from '../procedure.ts';

const ZoneRow = z.object({ id: Id, name: DnsName, type: z.string().default('full'), created_on: z.string().nullish() });

const NameServers = z.object({ name_servers: z.array(z.string()).min(1) });

function zoneResource(result: unknown): Resource {
  const { id, name, type, created_on: createdAt } = ZoneRow.parse(result);
  return { path: `/zones/${id}`, state: { name, type }, createdAt, result };
}

async function findZone(
  live: LiveState,
  { account, name }: z.infer<typeof createZone.args>,
): Promise<Resource | undefined> {
  const rows = await live.list('/zones', { query: { name, 'account.id': account.id } });
  return rows.map(zoneResource).find(({ state }) => state.name === name);
}

export const addZone = defineProcedure({
  action: createZone,
  async examine(live, args) {
    const { account, name, type } = args;
    await live.account(account.id);
    const heading = { title: { en: `Add the zone ${name}`, ko: `${name} 존 추가` }, zone: name };
    const existing = await findZone(live, args);
    if (existing) {
      const { result, state } = existing;
      return { ...heading, inPlace: { ...state, account, ...NameServers.safeParse(result).data }, result };
    }
    return {
      ...heading,
      before: null,
      after: { name, type, account },
      warnings: [
        type === 'full' && {
          en: "The zone starts with no records. Add them before you point the domain's name servers at Cloudflare.",
          ko: '새 존에는 레코드가 없습니다. 도메인의 네임서버를 Cloudflare로 바꾸기 전에 레코드를 추가해 주세요.',
        },
      ],
      irreversible: {
        en: 'opsgate never deletes a zone. Only the Cloudflare dashboard can remove it.',
        ko: 'opsgate는 존을 삭제하지 않습니다. Cloudflare 대시보드에서만 제거할 수 있습니다.',
      },
      write: { method: 'post', path: '/zones', body: args },
      state: { name },
    };
  },
  locate: { fromReply: zoneResource, find: findZone },
  afterwards(result, { name, type }): Phrase | undefined {
    const servers = NameServers.safeParse(result).data?.name_servers.join(', ');
    if (type !== 'full' || !servers) return undefined;
    return {
      en: `Once its records are in place, set the name servers of ${name} at its registrar to ${servers}.`,
      ko: `레코드를 추가한 뒤 등록 기관에서 ${name} 도메인의 네임서버를 다음으로 바꿔 주세요: ${servers}`,
    };
  },
});
