import pMap from 'p-map';
import { z } from 'zod';
import { counted } from '#libs/base';
import { formatCount } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi, Zone } from '../api.ts';
import { NO_ZONES } from '../caveats.ts';
import { readAllSettings, readSetting, type Setting } from '../forms/resources/fetch/settings.ts';
import { listZones, readFromLists, readZone, type ZoneDetails } from '../forms/resources/fetch/zones.ts';
import { collect, isBulk, scanZones, tryRead } from '../kit/scan.ts';
import { resolveScope, scopeParams } from '../kit/scope.ts';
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

const SettingId = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^\w{1,64}$/);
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

type ZoneRow = Pick<ZoneDetails, 'id' | 'status' | 'paused' | 'plan' | 'name_servers' | 'created_on'> & {
  zone: string;
};

function toRow({ name, id, status, paused, plan, name_servers, created_on }: ZoneDetails): ZoneRow {
  return { zone: name, id, status, paused, plan, name_servers, created_on };
}

async function readSettings(api: CloudflareApi, zone: Zone, options: object): Promise<Setting[]> {
  const all = await readAllSettings(api, zone, options);
  if (all) return all;
  const results = await pMap(MAIN_SETTINGS, (name) =>
    tryRead(api, { name }, async () => [await readSetting(api, zone, name, options)]),
  );
  const { rows } = collect(api, results);
  api.run.incomplete({
    en: 'Cloudflare gave no list of all settings, so these are the main ones. Ask for any other by name.',
    ko: 'Cloudflare가 전체 설정 목록을 제공하지 않아 주요 설정만 조회했습니다. 다른 설정은 이름을 지정해 물어봐 주세요.',
  });
  return rows;
}

export const zonesList = defineRecipe({
  name: 'zones.list',
  topics: ['zone'],
  summary: { en: 'Every zone', ko: '전체 존 목록' },
  example: { en: 'list zones', ko: '존 리스트' },
  returns: '{total,zones:[{account,zone,id,status,paused,plan,name_servers:[],created_on}]}',
  params: z.strictObject({}),
  async run(api: CloudflareApi) {
    const zones = (await listZones(api)).map(({ zone, details }) => ({
      account: zone.account.name,
      ...toRow(details),
    }));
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
    const fromLists = readFromLists(api);
    const { scope, rows } = await scanZones(
      api,
      asked,
      async (zone, options) => [toRow(await (isBulk(asked) ? fromLists(zone) : readZone(api, zone, options)))],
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
    const { scope, rows } = await scanZones(api, asked, async (zone, options) =>
      name === undefined ? readSettings(api, zone, options) : [await readSetting(api, zone, name, options)],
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
