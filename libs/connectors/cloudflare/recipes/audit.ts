import pMap from 'p-map';
import { z } from 'zod';
import { formatCount } from '#libs/answer';
import { counted } from '#libs/language';
import { defineRecipe } from '#libs/source';
import { resolveWindow, windowParams, type Window } from '#libs/time';
import type { Account, CloudflareApi, Query, Zone } from '../catalog/api.ts';
import { topParam } from './reading/groups.ts';
import { lenient, parse, Text } from './reading/parse.ts';
import { CONCURRENCY, orOn, scanAccounts } from './reading/scan.ts';
import { resolveScope, scopeParams, ZoneName } from './reading/scope.ts';
import { accountColumn, LABEL, listed, tablesOf } from './reading/wording.ts';

/** "Recent" means the newest few, however quiet the last day was; a period means all that happened in it. */
const RECENT = { hours: 30 * 24, entries: 20 };
const ENTRIES_OF_A_PERIOD = 1000;
/** The log can leave a zone out but not pick one, so this many of the newest entries are searched for it. */
const MAX_SEARCHED = 5000;

const Entry = z
  .object({
    action: lenient(z.object({ time: Text, type: Text, description: Text, result: Text })),
    actor: lenient(z.object({ email: Text, token_name: Text, type: Text })),
    resource: lenient(z.object({ product: Text, type: Text })),
    zone: lenient(z.object({ id: Text, name: lenient(ZoneName) })),
  })
  .transform(({ action, actor, resource, zone }) => ({
    at: action?.time ?? null,
    actor: actor?.email || actor?.token_name || actor?.type || null,
    action: action?.type ?? null,
    description: action?.description ?? null,
    result: action?.result ?? null,
    resource: resource?.type || resource?.product || null,
    zone: zone?.name ?? null,
    zone_id: zone?.id ?? null,
  }));
type Entry = z.infer<typeof Entry>;

/** An entry of the log's first version. */
const OldEntry = z
  .object({
    when: Text,
    action: lenient(z.object({ type: Text, info: Text, result: lenient(z.boolean()) })),
    actor: lenient(z.object({ email: Text, type: Text })),
    resource: lenient(z.object({ type: Text })),
    metadata: lenient(z.object({ zone_name: lenient(ZoneName), zone_tag: Text })),
  })
  .transform(({ when, action, actor, resource, metadata }): Entry => ({
    at: when,
    actor: actor?.email || actor?.type || null,
    action: action?.type ?? null,
    description: action?.info ?? null,
    result: typeof action?.result === 'boolean' ? (action.result ? 'success' : 'failure') : null,
    resource: resource?.type ?? null,
    zone: metadata?.zone_name ?? null,
    zone_id: metadata?.zone_tag ?? null,
  }));

interface Search {
  account: Account;
  query: Query;
  wanted: number;
  /** The account's zones that the question is about. Undefined for the whole account. */
  own: Zone[] | undefined;
}

/** At least `wanted` of the newest entries, if the window has them, from whichever version of the log there is. */
async function readEntries(
  api: CloudflareApi,
  account: Account,
  window: Window,
  wanted: number,
  zones?: Zone[],
): Promise<Entry[]> {
  const own = zones?.filter((zone) => zone.account.id === account.id);
  if (own?.length === 0) return [];
  const search = { account, wanted, own, query: { since: window.from, before: window.to, direction: 'desc' } };
  return orOn(['cloudflare_not_found'], searchLog(api, search), () => searchOldLog(api, search));
}

async function searchOldLog(api: CloudflareApi, { account, query, wanted, own }: Search): Promise<Entry[]> {
  const read = async (zone?: Zone): Promise<Entry[]> => {
    const options = { query: { ...query, 'zone.name': zone?.name }, limit: wanted };
    const entries = parse(z.array(OldEntry), await api.list(account, `/accounts/${account.id}/audit_logs`, options));
    return entries.map((entry) => ({ ...entry, zone: entry.zone ?? zone?.name ?? null }));
  };
  return own === undefined ? read() : (await pMap(own, read, { concurrency: CONCURRENCY })).flat();
}

async function searchLog(api: CloudflareApi, { account, query, wanted, own }: Search): Promise<Entry[]> {
  const rows = await api.list(account, `/accounts/${account.id}/logs/audit`, {
    query,
    limit: own ? MAX_SEARCHED : wanted,
  });
  const entries = parse(z.array(Entry), rows);
  if (own === undefined) return entries;

  const known = new Set<string | null>(own.flatMap(({ id, name }) => [id, name]));
  const found = entries.filter(({ zone, zone_id }) => known.has(zone_id) || known.has(zone));
  if (entries.length >= MAX_SEARCHED && found.length < wanted) {
    api.run.incomplete({
      en: `Only the account's newest ${formatCount(MAX_SEARCHED)} entries were searched. Name an earlier period to see older ones.`,
      ko: `계정의 최근 ${formatCount(MAX_SEARCHED)}건만 검색했습니다. 더 오래된 기록은 기간을 지정해 조회해 주세요.`,
    });
  }
  return found;
}

export const auditRecent = defineRecipe({
  name: 'audit.recent',
  topics: ['audit'],
  summary: {
    en: "Cloudflare's audit log, newest first: 20 entries, or up to 1000 of a window; whole account by default",
    ko: 'Cloudflare 최근 감사 로그',
  },
  example: { en: 'recent audit log', ko: '최근 감사 로그' },
  returns:
    "{zones:[those asked for],has_more,entries:[{account,at,actor,action:'create'|'update'|'delete'|'view',description,result:'success'|'failure',resource,zone|null,zone_id}]}",
  params: z.strictObject({ ...scopeParams, ...windowParams, ...topParam }),
  async run(api: CloudflareApi, { zone, zones, top, ...period }) {
    const isPeriod = period.hours !== undefined || period.from !== undefined;
    const window = resolveWindow(isPeriod ? period : { ...period, hours: RECENT.hours }, api.run);
    const shown = top ?? (isPeriod ? ENTRIES_OF_A_PERIOD : RECENT.entries);
    const isNarrowed = zone !== undefined || Array.isArray(zones);
    const asked = isNarrowed ? (await resolveScope(api, { zone, zones }, { hosts: 'decline' })).zones : undefined;

    const entries = await scanAccounts(api, (account) => readEntries(api, account, window, shown + 1, asked));
    entries.sort((a, b) => Date.parse(b.at ?? window.from) - Date.parse(a.at ?? window.from));
    const has_more = entries.length > shown;
    api.run.window(window);
    if (has_more && isPeriod && top === undefined) {
      api.run.incomplete({
        en: `The period has more than ${formatCount(shown)} entries. Ask for a shorter one to see the rest.`,
        ko: `이 기간의 기록이 ${formatCount(shown)}건을 넘습니다. 나머지는 기간을 줄여서 조회해 주세요.`,
      });
    }
    return { zones: asked?.map(({ name }) => name) ?? [], window, has_more, entries: entries.slice(0, shown) };
  },
  present({ zones, has_more, entries }, { language }) {
    const names = listed(zones);
    const about = zones.length === 0 ? names : { en: ` for ${names.en}`, ko: `${names.ko}의 ` };
    const amount = counted(entries.length, 'audit log entry', 'audit log entries');
    const headline =
      entries.length === 0
        ? { en: `No audit log entries${about.en} in this window.`, ko: `이 구간에는 ${about.ko}감사 로그가 없습니다.` }
        : has_more
          ? {
              en: `The newest ${amount}${about.en}; this window has more.`,
              ko: `${about.ko}최근 감사 로그 ${formatCount(entries.length)}건입니다. 이 구간에 기록이 더 있습니다.`,
            }
          : {
              en: `${amount}${about.en} in this window.`,
              ko: `이 구간에 ${about.ko}감사 로그는 ${formatCount(entries.length)}건입니다.`,
            };
    return {
      headline: headline[language],
      tables: tablesOf(
        entries,
        [
          [LABEL.time, ({ at }) => at, 'time'],
          [{ en: 'Actor', ko: '수행자' }, ({ actor }) => actor],
          [LABEL.action, ({ description, action }) => description || action],
          [{ en: 'Resource', ko: '대상' }, ({ resource }) => resource],
          [LABEL.zone, ({ zone }) => zone],
          [{ en: 'Result', ko: '결과' }, ({ result }) => result],
          ...accountColumn(entries),
        ],
        language,
      ),
    };
  },
});
