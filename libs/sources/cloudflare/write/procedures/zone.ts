import { z } from 'zod';
import type { Phrase } from '#libs/base';
import { createZone, setSslMode } from '../../catalog/actions/zone.ts';
import { DnsName, Id } from '../../catalog/names.ts';
import { ifPermitted, type LiveState } from '../live-state.ts';
import { defineProcedure, impossibleChange, type Resource, type Write } from '../procedure.ts';
import { notProxying } from '../zone-warnings.ts';

const ZoneRow = z.object({ id: Id, name: DnsName, type: z.string().default('full'), created_on: z.string().nullish() });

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
    if (existing) return { ...heading, inPlace: { ...existing.state, account }, result: existing.result };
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
});

const SettingRow = z.looseObject({
  value: z.string(),
  editable: z.boolean().nullish(),
  modified_on: z.string().nullish(),
});

const CONSEQUENCES: Record<z.infer<typeof setSslMode.args>['setting']['value'], Phrase> = {
  off: {
    en: 'Visitors lose HTTPS: all traffic travels unencrypted.',
    ko: 'HTTPS가 꺼져 모든 트래픽이 암호화되지 않은 채 전송됩니다.',
  },
  flexible: {
    en: 'Traffic to the origin travels unencrypted, and an origin that redirects to HTTPS will loop.',
    ko: '오리진 구간이 암호화되지 않으며, 오리진이 HTTPS로 리다이렉트하면 무한 반복됩니다.',
  },
  full: {
    en: 'The origin must serve HTTPS, and its certificate is not checked.',
    ko: '오리진이 HTTPS를 제공해야 하며, 오리진 인증서는 검증하지 않습니다.',
  },
  strict: {
    en: 'Every origin needs a valid certificate, or its visitors get error 526.',
    ko: '모든 오리진에 유효한 인증서가 있어야 하며, 없으면 방문자에게 526 오류가 표시됩니다.',
  },
};

const sslPath = (zoneId: string): string => `/zones/${zoneId}/settings/ssl`;

function settingResource(result: unknown, { zoneId }: { zoneId: string }): Resource {
  const { value, modified_on: writtenAt } = SettingRow.parse(result);
  return { path: sslPath(zoneId), state: { value }, writtenAt, result };
}

async function automaticMode(live: LiveState, zoneId: string): Promise<Phrase | false> {
  const setting = await ifPermitted(live.get(`/zones/${zoneId}/settings/ssl_automatic_mode`));
  return (
    SettingRow.safeParse(setting).data?.value === 'auto' && {
      en: 'Automatic SSL/TLS is on, so Cloudflare may raise the mode again. To keep it, choose Custom SSL/TLS in the dashboard.',
      ko: '자동 SSL/TLS가 켜져 있어 Cloudflare가 모드를 다시 높일 수 있습니다. 유지하려면 대시보드에서 사용자 지정 SSL/TLS를 선택해 주세요.',
    }
  );
}

export const changeSslMode = defineProcedure({
  action: setSslMode,
  async examine(live, args, earlier) {
    const { zoneId, setting: after } = args;
    const zone = await live.zone(zoneId);
    const { name } = zone;
    const heading = { title: { en: `Set the SSL mode of ${name}`, ko: `${name} SSL 모드 변경` }, zone: name };
    const row = SettingRow.parse(await live.get(sslPath(zoneId)));
    const before = earlier(setSslMode).findLast((step) => step.zoneId === zoneId)?.setting ?? { value: row.value };
    if (before.value === after.value) return { ...heading, inPlace: before, result: row };
    if (row.editable === false) {
      throw impossibleChange(
        `Cloudflare does not let the SSL mode of ${name} be changed.`,
        `Cloudflare가 ${name} 존의 SSL 모드 변경을 허용하지 않습니다.`,
      );
    }
    const patch = (body: Write['body']): Write => ({ method: 'patch', path: sslPath(zoneId), body });
    return {
      ...heading,
      before,
      after,
      warnings: [
        CONSEQUENCES[after.value],
        after.value !== 'strict' && (await automaticMode(live, zoneId)),
        notProxying(zone),
      ],
      write: patch(after),
      state: after,
      prior: { resource: settingResource(row, args), restore: patch(before) },
    };
  },
  locate: {
    fromReply: settingResource,
    find: async (live, args) => settingResource(await live.get(sslPath(args.zoneId)), args),
  },
});
