// Fetches the timeline that a form is about: Cloudflare's part of it, and that of every other granted source.
import { OpsError, type Window } from '#libs/base';
import type { Form } from '#libs/messages';
import type { Fetched, Others } from '#libs/sources/kit';
import { SOURCE, type CloudflareApi } from '../../../api.ts';
import { readOptionalPart } from '../../../kit/scan.ts';
import { resolveFormScope } from '../../scope.ts';
import { listNames } from '../lists.ts';
import { newestFirst, oncePerAccount, requiredValues } from '../reading.ts';
import type { Change } from './change.ts';
import { hidesAddresses } from './clues.ts';
import { readTimeline, type Depth } from './timeline.ts';

export type TimelineApi = CloudflareApi & { others: Others };

/** The most entries that are read for one account or zone. */
const MAX_ENTRIES = 1_000;
/** Here the timeline is the whole answer, so it may take more calls than in a report. */
const FOR_LIST: Depth = { entries: MAX_ENTRIES, deployments: 200, calls: { zone: 25, fleet: 60 } };
/** The fields that only an audit entry has a value for. */
const LOG_FIELDS = ['token', 'action', 'switched', 'recordType', 'family', 'approver', 'request'];

const HOST_CHANGES = {
  en: "Changes to the zone's settings and rules may affect the host too, and are included.",
  ko: '존의 설정과 규칙 변경도 이 호스트에 영향을 줄 수 있어 함께 표시했습니다.',
};

const HIDDEN_ADDRESSES = {
  en: 'Lists or IP access rules were changed too. Their addresses could not be searched.',
  ko: '목록이나 IP 액세스 규칙도 변경되었지만, 그 안의 주소는 검색하지 못했습니다.',
};

const LOGINS_OF_NO_ZONE = {
  en: 'These are logins to the Cloudflare dashboard, which belong to no zone. Ask without the zone, or for requests to the path of your own login, such as /login.',
  ko: 'Cloudflare 대시보드 로그인은 특정 존에 속하지 않습니다. 존을 빼고 물어보시거나, /login 같은 서비스의 로그인 경로 요청을 물어봐 주세요.',
};

export const HIDDEN_PEOPLE = {
  en: 'Who asked opsgate for a change, and who approved it, is shown only to those who are granted audit.',
  ko: 'opsgate로 한 변경의 요청자와 승인자는 audit 조회 권한이 있어야 표시됩니다.',
};

export async function fetchChanges(api: TimelineApi, form: Form, window: Window): Promise<Fetched<Change>> {
  const { by = [], where = [] } = form;
  const [actor, ...moreActors] = requiredValues(form, 'actor') ?? [];
  const email = moreActors.length === 0 && actor?.includes('@') ? actor.toLowerCase() : undefined;
  if (Array.isArray(form.scope) && requiredValues(form, 'action')?.join() === 'login')
    throw new OpsError(LOGINS_OF_NO_ZONE, { code: 'form_unanswerable', failure: 'clarify' });
  const { zones, scope = 'all' } = Array.isArray(form.scope) ? await resolveFormScope(api, form) : {};
  if (zones?.some(({ hosts }) => hosts.length > 0)) api.run.notice(HOST_CHANGES);

  const depth = mayBeDeployment(form) ? FOR_LIST : { ...FOR_LIST, deployments: 0 };
  const writes = await api.others.writes(SOURCE, window);
  const [{ things, accounts, ...looked }, elsewhere] = await Promise.all([
    readTimeline(api, { window, zones, writes, email }, depth),
    api.others.changes({ window, zones }, SOURCE),
  ]);

  const asksAbout = (name: string): boolean => where.some(({ field }) => field === name);
  if (asksAbout('difference') && things.some(({ logged }) => logged && hidesAddresses(logged))) {
    api.run.incomplete(HIDDEN_ADDRESSES);
  }
  if (things.some(({ request }) => request && !request.approver)) api.run.notice(HIDDEN_PEOPLE);
  const named = asksAbout('target') ? await withListNames(api, things) : things;
  return {
    ...looked,
    ...(!zones && by.includes('zone') && { coverage: await zonesOfAccounts(api, accounts) }),
    scope,
    things: newestFirst([...named, ...elsewhere.entries], ({ at }) => at),
  };
}

/** Deployments take calls and permissions of their own, so they are not read for a form that leaves them all out. */
function mayBeDeployment(form: Form): boolean {
  const kinds = requiredValues(form, 'kind');
  if (kinds && !kinds.includes('deployment') && !kinds.includes('worker')) return false;
  return !LOG_FIELDS.some((field) => requiredValues(form, field));
}

/** The log knows a list only by its id when its items change, but people ask for it by name. */
function withListNames(api: CloudflareApi, changes: Change[]): Promise<Change[]> {
  const namesIn = oncePerAccount((account) =>
    readOptionalPart(api, { en: 'the names of lists', ko: '목록 이름' }, () => listNames(api, account)),
  );
  async function withName(change: Change): Promise<Change> {
    const id = /\/rules\/lists\/(\w+)/.exec(change.logged?.uri ?? '')?.[1];
    if (!id) return change;
    const names = await Promise.all((await api.accounts()).map(namesIn));
    return { ...change, target: names.map((each) => each?.get(id)).find(Boolean) ?? change.target };
  }
  return Promise.all(changes.map(withName));
}

async function zonesOfAccounts(api: CloudflareApi, read: Set<string>): Promise<{ read: string[]; failed: string[] }> {
  const zones = await api.directory();
  const names = (wasRead: boolean): string[] =>
    zones.filter(({ account }) => read.has(account.id) === wasRead).map(({ name }) => name);
  return { read: names(true), failed: names(false) };
}
