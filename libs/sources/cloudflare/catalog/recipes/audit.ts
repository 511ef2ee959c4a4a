import pMap from 'p-map';
import { z } from 'zod';
import { counted, resolveWindow, windowParams } from '#libs/base';
import { formatCount } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi, Zone } from '../api.ts';
import { topParam } from '../analytics/question.ts';
import { entryDetail, type Entry } from '../forms/products/changes/entry.ts';
import { readEntries, type Search } from '../forms/products/changes/log.ts';
import { labelIn, sayAction, sayActor, sayDifference } from '../forms/products/changes/say.ts';
import { RESULTS } from '../forms/products/changes/words.ts';
import { periodFrom } from '../kit/period.ts';
import { CONCURRENCY, scanAccounts } from '../kit/scan.ts';
import { resolveScope, scopeOf, scopeParams } from '../kit/scope.ts';
import { accountColumn, LABEL, listed, toTables } from '../kit/wording.ts';

/**
 * The limits for a question with no period. "Recent" means the newest few entries, even if the last day was quiet. A
 * question with a period asks for every entry in that period.
 */
const RECENT = { hours: 30 * 24, entries: 20 };
const ENTRIES_OF_A_PERIOD = 1000;

/** Reads the newest entries of the whole account, or of those of the given zones that are in it. */
async function readAccount(api: CloudflareApi, search: Search, zones: Zone[] | undefined): Promise<Entry[]> {
  const own = zones?.filter((zone) => zone.account.id === search.account.id) ?? [undefined];
  const bulk = own.length > CONCURRENCY;
  return (await pMap(own, (zone) => readEntries(api, { ...search, zone, bulk }), { concurrency: CONCURRENCY })).flat();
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
    "{zones:[those asked for],has_more,entries:[{account,at,actor,actor_email,action:'create'|'update'|'delete'|'view',description,result:'success'|'failure',resource,target,before,after (each null, or some of type,name,content,priority,proxied,ttl,value,description,expression,enabled,files),zone|null,zone_id}]}",
  params: z.strictObject({ ...scopeParams, ...windowParams, ...topParam }),
  form({ top, ...params }) {
    const isPeriod = params.hours !== undefined || params.from !== undefined;
    const window = periodFrom(params, RECENT.hours);
    const shown = top ?? (isPeriod ? undefined : RECENT.entries);
    return window
      ? { of: 'changes', scope: 'all', ...scopeOf(params), window, ...(shown && { top: shown }) }
      : undefined;
  },
  async run(api: CloudflareApi, { zone, zones, top, ...period }) {
    const isPeriod = period.hours !== undefined || period.from !== undefined;
    const window = resolveWindow(isPeriod ? period : { ...period, hours: RECENT.hours }, api.run);
    const shown = top ?? (isPeriod ? ENTRIES_OF_A_PERIOD : RECENT.entries);
    const isNarrowed = zone !== undefined || Array.isArray(zones);
    const asked = isNarrowed ? (await resolveScope(api, { zone, zones }, { hosts: 'decline' })).zones : undefined;

    const entries = await scanAccounts(api, (account) =>
      readAccount(api, { account, window, wanted: shown + 1 }, asked),
    );
    entries.sort((a, b) => Date.parse(b.at ?? window.from) - Date.parse(a.at ?? window.from));
    const has_more = entries.length > shown;
    api.run.window(window);
    if (has_more && isPeriod && top === undefined) {
      api.run.incomplete({
        en: `The period has more than ${formatCount(shown)} entries. Ask for a shorter one to see the rest.`,
        ko: `이 기간의 기록이 ${formatCount(shown)}건을 넘습니다. 나머지는 기간을 줄여서 조회해 주세요.`,
      });
    }
    const newest = entries.slice(0, shown).map((entry) => {
      const { account, at, actor, actor_email, action, description, result, resource, zone, zone_id } = entry;
      return {
        account,
        at,
        actor,
        actor_email,
        action,
        description,
        result,
        resource,
        ...entryDetail(entry),
        zone,
        zone_id,
      };
    });
    return { zones: asked?.map(({ name }) => name) ?? [], window, has_more, entries: newest };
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
      tables: toTables(
        entries,
        [
          [LABEL.time, ({ at }) => at, 'time'],
          [{ en: 'Actor', ko: '수행자' }, sayActor],
          [LABEL.action, (row) => sayAction(row, language)],
          [{ en: 'Target', ko: '대상' }, ({ target }) => target],
          [{ en: 'Change', ko: '변경 내용' }, (row) => sayDifference(row, language)],
          [LABEL.zone, ({ zone }) => zone],
          [{ en: 'Result', ko: '결과' }, ({ result }) => labelIn(RESULTS, result, language) ?? result],
          ...accountColumn(entries),
        ],
        language,
      ),
    };
  },
});
