import { z } from 'zod';
import { formatCount } from '#libs/answer';
import { counted } from '#libs/language';
import { defineRecipe } from '#libs/source';
import type { Account, CloudflareApi, Zone } from '../catalog/api.ts';
import { NO_ZONES } from '../catalog/caveats.ts';
import { lenient, parse, Text } from './reading/parse.ts';
import { isBulk, scanAccounts, scanZones } from './reading/scan.ts';
import { resolveScope, scopeParams, ZoneName } from './reading/scope.ts';
import { accountColumn, flatten, isSingle, LABEL, readableName } from './reading/wording.ts';
import { subjectOf, tablesOf, tally, zoneColumn, type Columns } from './reading/wording.ts';

const ZoneRow = z
  .object({
    id: z.string(),
    name: ZoneName,
    status: z.string(),
    paused: z.boolean().catch(false),
    plan: lenient(z.object({ legacy_id: Text })),
    name_servers: z.array(z.string()).catch([]),
    created_on: Text,
  })
  .transform(({ name, plan, ...rest }) => ({ zone: name, ...rest, plan: plan?.legacy_id ?? null }));
type ZoneRow = z.infer<typeof ZoneRow>;

const SettingId = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^\w{1,64}$/);
const Setting = z.object({ id: z.string(), value: z.unknown().default(null) });

const ZONES_PER_PAGE = 50;

const columns: Columns<ZoneRow> = [
  [LABEL.zone, ({ zone }) => readableName(zone)],
  [LABEL.status, stateOf],
  [LABEL.plan, ({ plan }) => plan],
];

/** A paused zone is still `active` to Cloudflare, though none of its traffic passes through. */
export function stateOf({ status, paused }: Pick<ZoneRow, 'status' | 'paused'>): string {
  return paused ? `${status} (paused)` : status;
}

export async function readZone(api: CloudflareApi, zone: Zone, options: { bulk: boolean }): Promise<ZoneRow> {
  return parse(ZoneRow, await api.get(zone.account, `/zones/${zone.id}`, options));
}

async function listZones(api: CloudflareApi, account: Account): Promise<ZoneRow[]> {
  const zones = parse(z.array(ZoneRow), await api.list(account, '/zones'));
  return zones.sort((a, b) => a.zone.localeCompare(b.zone));
}

export const zonesList = defineRecipe({
  name: 'zones.list',
  topics: ['zone'],
  summary: { en: 'Every zone', ko: '전체 존 목록' },
  example: { en: 'list zones', ko: '존 리스트' },
  returns: '{total,zones:[{account,zone,id,status,paused,plan,name_servers:[],created_on}]}',
  params: z.strictObject({}),
  async run(api: CloudflareApi) {
    const zones = await scanAccounts(api, (account) => listZones(api, account));
    return { total: zones.length, zones };
  },
  present({ total, zones }, { language }) {
    const states = tally(zones.map(stateOf));
    const headline = {
      en: `${counted(total, 'zone')}: ${states}.`,
      ko: `존은 모두 ${formatCount(total)}개입니다: ${states}`,
    };
    return {
      headline: (total === 0 ? NO_ZONES : headline)[language],
      tables: tablesOf(zones, [...columns, ...accountColumn(zones)], language),
    };
  },
});

export const zoneStatus = defineRecipe({
  name: 'zone.status',
  topics: ['zone'],
  summary: { en: 'Status and assigned name servers', ko: '존 상태와 할당된 네임서버' },
  example: { en: 'zone status example.com', ko: 'example.com 존 상태' },
  returns: '{zones:[{zone,id,status,paused,plan,name_servers:[],created_on}]}',
  params: z.strictObject(scopeParams),
  async run(api: CloudflareApi, params) {
    const asked = await resolveScope(api, params, { hosts: 'zone' });
    // For many zones, an account's list costs far fewer calls than a read of each.
    const lists = new Map<string, Promise<ZoneRow[]>>();
    const fromList = async ({ id, account }: Zone): Promise<ZoneRow | undefined> => {
      const list = lists.get(account.id) ?? listZones(api, account);
      lists.set(account.id, list);
      return (await list).find((row) => row.id === id);
    };
    const { scope, rows } = await scanZones(
      api,
      asked,
      async (zone, options) => [(isBulk(asked) && (await fromList(zone))) || (await readZone(api, zone, options))],
      () => 1 / ZONES_PER_PAGE,
    );
    return { scope, zones: rows };
  },
  present({ scope, zones }, { language }) {
    const subject = subjectOf(scope);
    const nameServers = { en: 'Assigned name servers', ko: '할당된 네임서버' };
    const [zone] = zones;
    if (zone === undefined || !isSingle(scope)) {
      return {
        headline: `${subject[language]}: ${tally(zones.map(stateOf))}`,
        tables: tablesOf(zones, [...columns, [nameServers, (row) => row.name_servers.join(', ')]], language),
      };
    }
    return {
      headline: {
        en: `${subject.en} is ${stateOf(zone)}.`,
        ko: `${subject.ko}의 상태는 ${stateOf(zone)}입니다.`,
      }[language],
      facts: [
        { label: nameServers[language], value: zone.name_servers.join(', ') || '–' },
        { label: LABEL.plan[language], value: zone.plan ?? '–' },
      ],
    };
  },
});

export const zoneSettings = defineRecipe({
  name: 'zone.settings',
  topics: ['zone'],
  summary: { en: 'Every zone setting, or the one named', ko: '존 설정 전체' },
  example: { en: 'example.com settings', ko: 'example.com 존 설정' },
  returns: '{settings:[{zone,id,value}]}',
  params: z.strictObject({ ...scopeParams, name: SettingId.optional() }),
  async run(api: CloudflareApi, { name, ...params }) {
    const asked = await resolveScope(api, params, { hosts: 'zone' });
    const { scope, rows } = await scanZones(api, asked, async (zone, options) => {
      const path = `/zones/${zone.id}/settings`;
      if (name === undefined) return parse(z.array(Setting), await api.get(zone.account, path, options));
      return [parse(Setting, await api.get(zone.account, `${path}/${name}`, options))];
    });
    return { scope, settings: rows };
  },
  present({ scope, settings }, { language }) {
    const subject = subjectOf(scope);
    return {
      headline: {
        en: `${counted(settings.length, 'setting')} of ${subject.en}.`,
        ko: `${subject.ko}의 설정 ${formatCount(settings.length)}개입니다.`,
      }[language],
      tables: tablesOf(
        settings,
        [...zoneColumn(scope), [{ en: 'Setting', ko: '설정' }, ({ id }) => id], [LABEL.value, (s) => flatten(s.value)]],
        language,
      ),
    };
  },
});
