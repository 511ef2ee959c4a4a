import pMap from 'p-map';
import { z } from 'zod';
import { counted } from '#libs/base';
import { formatCount } from '#libs/messages';
import { defineRecipe, type Match, type Recipe } from '#libs/sources/kit';
import type { CloudflareApi, Zone } from '../api.ts';
import { NO_ZONES } from '../caveats.ts';
import { readAllSettings, readSetting, type Setting } from '../forms/resources/fetch/settings.ts';
import type { Site } from '../forms/resources/site.ts';
import { settingFields, zones } from '../forms/resources/zones.ts';
import { collect, fallBackOn, scanZones, tryRead } from '../kit/scan.ts';
import { resolveScope, scopeOf, scopeParams } from '../kit/scope.ts';
import { flatten, LABEL, subjectName, toTables, zoneColumn } from '../kit/wording.ts';
import { defineListPreset, withoutUnread } from './list-preset.ts';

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

/** The row of each zone whose status could be read. */
function toRows(matches: Match<Site>[], withAccount = false): Promise<{ zone: string }[]> {
  const read = matches.filter(({ values }) => values.has('status'));
  return pMap(read, async ({ thing }) => {
    const { name, id, status, paused, plan, name_servers, created_on } = await thing.details();
    const owner = withAccount && { account: thing.zone.account.name };
    return { ...owner, zone: name, id, status, paused, plan, name_servers, created_on };
  });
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

const everyZone = defineListPreset({
  name: 'zones.list',
  topics: ['zone'],
  summary: { en: 'Every zone', ko: '전체 존 목록' },
  example: { en: 'list zones', ko: '존 리스트' },
  returns: '{total,zones:[{account,zone,id,status,paused,plan,name_servers:[],created_on}]}',
  params: z.strictObject({}),
  resource: zones,
  scope: { unnamed: 'all', hosts: 'zone' },
  asks: () => ({}),
  data: async (matches) => ({ total: matches.length, zones: await toRows(matches, true) }),
});

/** A form fails if the token sees no zones. For this recipe, that is an empty list. */
export const zonesList: Recipe<CloudflareApi> = {
  ...everyZone,
  answer: (api, params, locale) =>
    fallBackOn(['cloudflare_no_zones'], everyZone.answer(api, params, locale), async () => ({
      data: { total: 0, zones: [] },
      answer: { headline: NO_ZONES[locale.language] },
    })),
};

export const zoneStatus = defineListPreset({
  name: 'zone.status',
  topics: ['zone'],
  summary: { en: 'Status and assigned name servers', ko: '존 상태와 할당된 네임서버' },
  example: { en: 'zone status example.com', ko: 'example.com 존 상태' },
  returns: '{zones:[{zone,id,status,paused,plan,name_servers:[],created_on}]}',
  params: z.strictObject(scopeParams),
  resource: zones,
  scope: { hosts: 'zone' },
  asks: () => ({ show: ['status', 'nameServers', 'plan'] }),
  async data(matches, scope) {
    const rows = await toRows(matches);
    return { scope: withoutUnread(scope, rows), zones: rows };
  },
});

export const zoneSettings = defineRecipe({
  name: 'zone.settings',
  topics: ['zone'],
  summary: { en: 'Every zone setting, or the one named', ko: '존 설정 전체' },
  example: { en: 'example.com settings', ko: 'example.com 존 설정' },
  returns: '{settings:[{zone,id,value}]}',
  params: z.strictObject({ ...scopeParams, name: SettingId.optional() }),
  form({ name, ...params }) {
    const show = settingFields(name ? [name] : MAIN_SETTINGS);
    return show.length > 0 ? { of: zones.name, ...scopeOf(params), show } : undefined;
  },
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
