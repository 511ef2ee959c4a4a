import pMap from 'p-map';
import { z } from 'zod';
import { counted } from '#libs/base';
import { formatCount } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import { PlanTier, type Account, type CloudflareApi, type Zone } from '../api.ts';
import { NO_ZONES } from '../caveats.ts';
import { lenient, parse, Text } from '../kit/parse.ts';
import { collect, fallBackOn, isBulk, nameAccounts, scanZones, tryRead } from '../kit/scan.ts';
import { resolveScope, scopeParams, ZoneName } from '../kit/scope.ts';
import {
  accountColumn,
  flatten,
  isSingle,
  LABEL,
  readableName,
  subjectName,
  tally,
  toTables,
  zoneColumn,
  type Columns,
} from '../kit/wording.ts';

const ZoneRow = z
  .object({
    id: z.string(),
    name: ZoneName,
    status: z.string(),
    paused: z.boolean().catch(false),
    plan: PlanTier,
    name_servers: z.array(z.string()).catch([]),
    created_on: Text,
  })
  .transform(({ name, ...rest }) => ({ zone: name, ...rest }));
type ZoneRow = z.infer<typeof ZoneRow>;

const Owned = z.object({ account: lenient(z.object({ name: Text })) });

const SettingId = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^\w{1,64}$/);
const Setting = z.object({ id: z.string(), value: z.unknown().default(null) });
type Setting = z.infer<typeof Setting>;

/** The settings to read one by one if Cloudflare has withdrawn its deprecated route that lists all settings. */
const MAIN_SETTINGS = [
  'always_online',
  'always_use_https',
  'automatic_https_rewrites',
  'browser_cache_ttl',
  'cache_level',
  'development_mode',
  'http3',
  'ipv6',
  'min_tls_version',
  'security_header',
  'security_level',
  'ssl',
  'tls_1_3',
  'websockets',
];

/** The errors that may mean the list of all settings is withdrawn. Cloudflare has not said which error it will give. */
const WITHDRAWN = ['cloudflare_not_found', 'cloudflare_retired', 'cloudflare_rejected'];

const ZONES_PER_PAGE = 50;

const columns: Columns<ZoneRow> = [
  [LABEL.zone, ({ zone }) => readableName(zone)],
  [LABEL.status, statusText],
  [LABEL.plan, ({ plan }) => plan],
];

/** Formats a zone's status. Cloudflare calls a paused zone `active`, though none of its traffic passes through. */
export function statusText({ status, paused }: Pick<ZoneRow, 'status' | 'paused'>): string {
  return paused ? `${status} (paused)` : status;
}

export async function readZone(api: CloudflareApi, zone: Zone, options: { bulk: boolean }): Promise<ZoneRow> {
  return parse(ZoneRow, await api.get(zone.account, `/zones/${zone.id}`, options));
}

/** Every zone that this account's token reaches. Some may be in accounts that the token cannot list. */
async function listZones(api: CloudflareApi, through: Account): Promise<{ account: string; row: ZoneRow }[]> {
  return (await api.list(through, '/zones')).map((zone) => ({
    account: parse(Owned, zone).account?.name ?? through.name,
    row: parse(ZoneRow, zone),
  }));
}

async function readSetting(api: CloudflareApi, zone: Zone, name: string, options: object): Promise<Setting[]> {
  return [parse(Setting, await api.get(zone.account, `/zones/${zone.id}/settings/${name}`, options))];
}

async function readSettings(api: CloudflareApi, zone: Zone, options: object): Promise<Setting[]> {
  const all = api.get(zone.account, `/zones/${zone.id}/settings`, options);
  return fallBackOn(
    WITHDRAWN,
    all.then((rows) => parse(z.array(Setting), rows)),
    async () => {
      const results = await pMap(MAIN_SETTINGS, (name) =>
        tryRead(api, { name }, () => readSetting(api, zone, name, options)),
      );
      const { rows } = collect(api, results);
      api.run.incomplete({
        en: 'Cloudflare gave no list of all settings, so these are the main ones. Ask for any other by name.',
        ko: 'Cloudflare가 전체 설정 목록을 제공하지 않아 주요 설정만 조회했습니다. 다른 설정은 이름을 지정해 물어봐 주세요.',
      });
      return rows;
    },
  );
}

export const zonesList = defineRecipe({
  name: 'zones.list',
  topics: ['zone'],
  summary: { en: 'Every zone', ko: '전체 존 목록' },
  example: { en: 'list zones', ko: '존 리스트' },
  returns: '{total,zones:[{account,zone,id,status,paused,plan,name_servers:[],created_on}]}',
  params: z.strictObject({}),
  async run(api: CloudflareApi) {
    const results = await pMap(await api.tokens(), (account) => tryRead(api, account, () => listZones(api, account)));
    const byId = new Map(collect(api, results).rows.map(({ account, row }) => [row.id, { account, ...row }]));
    const zones = [...byId.values()].sort((a, b) => a.account.localeCompare(b.account) || a.zone.localeCompare(b.zone));
    const owners = [...new Set(zones.map(({ account }) => account))].map((name) => ({ name }));
    if (owners.length > 1) nameAccounts(api, owners);
    return { total: zones.length, zones };
  },
  present({ total, zones }, { language }) {
    const states = tally(zones.map(statusText));
    const headline = {
      en: `${counted(total, 'zone')}: ${states}.`,
      ko: `존은 모두 ${formatCount(total)}개입니다: ${states}`,
    };
    return {
      headline: (total === 0 ? NO_ZONES : headline)[language],
      tables: toTables(zones, [...columns, ...accountColumn(zones)], language),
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
    // For many zones, listing all of a token's zones costs far fewer calls than reading each zone.
    const lists = new Map<string, ReturnType<typeof listZones>>();
    const fromList = async ({ id, account }: Zone): Promise<ZoneRow | undefined> => {
      const list = lists.get(account.instance) ?? listZones(api, account);
      lists.set(account.instance, list);
      return (await list).find(({ row }) => row.id === id)?.row;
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
    const subject = subjectName(scope);
    const nameServers = { en: 'Assigned name servers', ko: '할당된 네임서버' };
    const [zone] = zones;
    if (zone === undefined || !isSingle(scope)) {
      return {
        headline: `${subject[language]}: ${tally(zones.map(statusText))}`,
        tables: toTables(zones, [...columns, [nameServers, (row) => row.name_servers.join(', ')]], language),
      };
    }
    return {
      headline: {
        en: `${subject.en} is ${statusText(zone)}.`,
        ko: `${subject.ko}의 상태는 ${statusText(zone)}입니다.`,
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
    const { scope, rows } = await scanZones(api, asked, (zone, options) =>
      name === undefined ? readSettings(api, zone, options) : readSetting(api, zone, name, options),
    );
    return { scope, settings: rows };
  },
  present({ scope, settings }, { language }) {
    const subject = subjectName(scope);
    return {
      headline: {
        en: `${counted(settings.length, 'setting')} of ${subject.en}.`,
        ko: `${subject.ko}의 설정 ${formatCount(settings.length)}개입니다.`,
      }[language],
      tables: toTables(
        settings,
        [...zoneColumn(scope), [{ en: 'Setting', ko: '설정' }, ({ id }) => id], [LABEL.value, (s) => flatten(s.value)]],
        language,
      ),
    };
  },
});
